#include "cli/strings.h"

#include <algorithm>
#include <boost/uuid/detail/sha1.hpp>
#include <cctype>

#include "execute/explain.h"

namespace objcfuzz {
namespace {

constexpr size_t kLineWidth = 96;

// The length of the printable character that starts `text`, or 0.
size_t PrintableLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead < 0x80) return (lead >= ' ' && lead != 0x7f) || lead == '\t' || lead == '\n' ? 1 : 0;
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  // Below these lie overlong forms and the second range of control characters.
  constexpr uint32_t kLeast[] = {0, 0, 0xa0, 0x800, 0x10000};
  const bool is_character = (code < 0xd800 || code > 0xdfff) && (code | 1) != 0xffff;
  return code >= kLeast[length] && code <= 0x10ffff && is_character ? length : 0;
}

}  // namespace

std::string Grouped(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", Grouped(number / 1000), number % 1000);
}

std::string Counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(number), noun, number == 1 ? "" : "s");
}

std::string Sha1(std::string_view bytes) {
  boost::uuids::detail::sha1 hash;
  hash.process_bytes(bytes.data(), bytes.size());
  boost::uuids::detail::sha1::digest_type digest;
  hash.get_digest(digest);
  std::string text;
  for (const auto part : digest) text += fmt::format("{:0{}x}", part, 2 * sizeof part);
  return text;
}

std::string AlignColumns(const Table& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:{}}", row[column], widths[column] + 2);
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string Wrap(std::string_view text, std::string_view indent) {
  std::string wrapped;
  size_t column = 0;
  for (const std::string_view word : Split(text, ' ')) {
    const bool fits = column != 0 && indent.size() + column + word.size() <= kLineWidth;
    if (column != 0) wrapped += fits ? ' ' : '\n';
    column = (fits ? column : 0) + word.size() + 1;
    wrapped += word;
  }
  return Indent(wrapped, indent);
}

std::string Printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    clean += length != 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return clean;
}

std::string EscapeXml(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (std::string_view("\\`*_[]<>&|~#$@!").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

std::string MarkdownBlock(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}text\n{1}{0}\n\n", fence, Indent(Printable(text), ""));
}

std::string MarkdownTable(const Table& rows) {
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("| {} |\n", Join(row, " | "));
    if (&row != rows.data()) continue;
    text += fmt::format("|{}|\n", Join(std::vector<std::string>(row.size(), "---"), "|"));
  }
  return text + "\n";
}

}  // namespace objcfuzz
