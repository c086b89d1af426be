// Numbers in words, and text made safe for wherever it goes.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "script/spelling.h"

namespace objcfuzz {

// Ends the command with a message for the user, and exit status 2.
template <typename... Values>
[[noreturn]] void Fail(fmt::format_string<Values...> format, Values&&... values) {
  throw std::runtime_error(fmt::format(format, std::forward<Values>(values)...));
}

// "1,234,567".
std::string Grouped(uint64_t number);
// "1 script", "2 scripts".
std::string Counted(uint64_t number, std::string_view noun);
// In hexadecimal.
std::string Sha1(std::string_view bytes);

using Table = std::vector<std::vector<std::string>>;
std::string AlignColumns(const Table& rows, std::string_view indent = "");
// Breaks at spaces, and puts `indent` before each line.
std::string Wrap(std::string_view text, std::string_view indent = "");

// Replaces control characters other than tab and newline, and whatever is not UTF-8.
std::string Printable(std::string_view text);
// For HTML too, in text or in a quoted attribute.
std::string EscapeXml(std::string_view text);
// One line of plain text, fit for a table's cell.
std::string EscapeMarkdown(std::string_view text);
std::string MarkdownBlock(std::string_view text);
// The first row is the heading. The cells are already Markdown.
std::string MarkdownTable(const Table& rows);

}  // namespace objcfuzz
