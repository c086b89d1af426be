// Output: colour and a live status line for a terminal, plain lines for a log. Main thread only.
#pragma once

#include <string_view>

namespace objcfuzz {

enum class Color { kNone, kRed, kGreen, kYellow };

// "auto", "always" or "never".
void ChooseColor(std::string_view when);

// To standard output. No control character in `text` reaches the terminal.
void Print(std::string_view text, Color color = Color::kNone);
// One line to standard error, after the program's name.
void Complain(std::string_view message);

// Whether standard error is a terminal that can show a line in place.
bool HasLiveStatus();
// Replaces the last status, or else adds a line. Any other output clears a live status first.
void ShowStatus(std::string_view line);

}  // namespace objcfuzz
