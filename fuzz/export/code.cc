#include "export/code.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace objcfuzz::exporting {
namespace {

constexpr size_t kLongestLoopBody = 24;
constexpr size_t kFewestRounds = 5;

bool IsWordLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Words, literals, a comment, and single other characters.
std::vector<std::string_view> Tokens(std::string_view line) {
  std::vector<std::string_view> tokens;
  while (!line.empty()) {
    size_t length = 1;
    if (line.starts_with("//")) {
      length = line.size();
    } else if (line[0] == '"' || line[0] == '\'') {
      while (length < line.size() && line[length] != line[0])
        length += line[length] == '\\' ? 2 : 1;
      length = std::min(length + 1, line.size());
    } else if (IsWordLetter(line[0])) {
      while (length < line.size() && IsWordLetter(line[length])) ++length;
    }
    tokens.push_back(line.substr(0, length));
    line.remove_prefix(length);
  }
  return tokens;
}

// A line as its decimal numbers and the text around them.
struct Shape {
  Lines texts = {""};
  std::vector<long> numbers;
};

Shape ShapeOf(std::string_view line) {
  Shape shape;
  for (const std::string_view token : Tokens(line)) {
    if (token.find_first_not_of("0123456789") != std::string_view::npos) {
      shape.texts.back() += token;
      continue;
    }
    shape.numbers.push_back(std::stol(std::string(token)));
    shape.texts.emplace_back();
  }
  return shape;
}

// How many lines from the start of `shapes` repeat with this period.
size_t RepeatingLines(std::span<const Shape> shapes, size_t period) {
  size_t end = period;
  for (; end < shapes.size() && shapes[end].texts == shapes[end - period].texts; ++end) {
    if (end < 2 * period) continue;
    const auto& numbers = shapes[end].numbers;
    for (size_t i = 0; i < numbers.size(); ++i) {
      const long before = shapes[end - period].numbers[i];
      if (numbers[i] - before != before - shapes[end - 2 * period].numbers[i]) return end;
    }
  }
  return end;
}

std::string LoopLine(const Shape& first, const Shape& second) {
  std::string line = first.texts[0];
  for (size_t i = 0; i < first.numbers.size(); ++i) {
    const long step = second.numbers[i] - first.numbers[i];
    line += std::to_string(first.numbers[i]);
    if (step != 0) line += step > 0 ? " + " : " - ";
    if (std::abs(step) > 1) line += std::to_string(std::abs(step)) + " * ";
    line += (step != 0 ? "i" : "") + first.texts[i + 1];
  }
  return line;
}

// Returns how many lines it has taken.
size_t AppendLoop(Lines& lines, std::span<const Shape> shapes) {
  for (size_t period = 1; period <= kLongestLoopBody; ++period) {
    const size_t rounds = RepeatingLines(shapes, period) / period;
    if (rounds < kFewestRounds) continue;
    Lines body;
    for (size_t i = 0; i < period; ++i) body.push_back(LoopLine(shapes[i], shapes[i + period]));
    Append(lines, FunctionOf("for (int i = 0; i < " + std::to_string(rounds) + "; i++)", body));
    return rounds * period;
  }
  return 0;
}

}  // namespace

void Append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines Indented(const Lines& lines) {
  Lines indented;
  for (const std::string& line : lines) indented.push_back(line.empty() ? "" : "  " + line);
  return indented;
}

Lines SplitLines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return lines;
}

std::string Quote(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

std::string CallOf(std::string_view function, const Lines& arguments) {
  return std::string(function) + "(" + Join(arguments, ", ") + ")";
}

std::string If(std::string_view condition, std::string_view line) {
  return std::string(line) + " //? " + std::string(condition);
}

Lines FunctionOf(const std::string& heading, const Lines& body) {
  constexpr size_t kColumns = 110;
  if (body.empty()) return {heading + " {}"};
  if (body.size() == 1 && heading.size() + body[0].size() < kColumns) {
    return {heading + " { " + body[0] + " }"};
  }
  Lines lines = {heading + " {"};
  Append(lines, Indented(body));
  lines.emplace_back("}");
  return lines;
}

Lines FoldIntoLoops(const Lines& lines) {
  std::vector<Shape> shapes;
  shapes.reserve(lines.size());
  for (const std::string& line : lines) shapes.push_back(ShapeOf(line));
  Lines folded;
  for (size_t next = 0; next < lines.size();) {
    const size_t taken = AppendLoop(folded, std::span(shapes).subspan(next));
    if (taken == 0) folded.push_back(lines[next]);
    next += std::max<size_t>(taken, 1);
  }
  return folded;
}

std::vector<std::string_view> IdentifiersIn(std::string_view line) {
  std::vector<std::string_view> identifiers;
  for (const std::string_view token : Tokens(line)) {
    const std::string_view before = line.substr(0, token.begin() - line.begin());
    if (IsWordLetter(token[0]) && !before.ends_with('.') && !before.ends_with("->")) {
      identifiers.push_back(token);
    }
  }
  return identifiers;
}

}  // namespace objcfuzz::exporting
