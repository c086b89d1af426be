#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "cli/strings.h"
#include "execute/posix.h"

namespace objcfuzz {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

bool use_color = false;
bool status_showing = false;

bool IsCapableTerminal(int descriptor) {
  return isatty(descriptor) != 0 && Environment("TERM") != "dumb";
}

void Write(const std::string& text, FILE* stream) {
  if (std::exchange(status_showing, false)) std::fputs(kEraseLine, stderr);
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

}  // namespace

void ChooseColor(std::string_view when) {
  use_color = when == "always" || (when == "auto" && IsCapableTerminal(STDOUT_FILENO) &&
                                   Environment("NO_COLOR").empty());
}

void Print(std::string_view text, Color color) {
  const std::string clean = Printable(text);
  const bool plain = !use_color || color == Color::kNone;
  Write(plain ? clean : fmt::format("\033[1;3{}m{}\033[0m", static_cast<int>(color), clean),
        stdout);
}

void Complain(std::string_view message) {
  Write(fmt::format("objcfuzz: {}\n", Printable(message)), stderr);
}

bool HasLiveStatus() { return IsCapableTerminal(STDERR_FILENO); }

void ShowStatus(std::string_view line) {
  if (!HasLiveStatus()) return Write(Printable(line) + "\n", stderr);
  // A line that wraps cannot be erased.
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line = line.substr(0, size.ws_col - 1);
  }
  Write(Printable(line), stderr);
  status_showing = true;
}

}  // namespace objcfuzz
