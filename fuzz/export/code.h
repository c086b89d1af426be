// Lines of C.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "script/spelling.h"

namespace objcfuzz::exporting {

using Lines = std::vector<std::string>;

void Append(Lines& lines, const Lines& more);
Lines Indented(const Lines& lines);
Lines SplitLines(std::string_view text);

// A string literal.
std::string Quote(std::string_view text);
std::string CallOf(std::string_view function, const Lines& arguments = {});
// The same as a statement.
inline std::string Do(std::string_view function, const Lines& arguments = {}) {
  return CallOf(function, arguments) + ";";
}
// The line stays only if the program needs what `condition` names: see prelude.h.
std::string If(std::string_view condition, std::string_view line);
// On one line if the body is one short line.
Lines FunctionOf(const std::string& heading, const Lines& body);

// Replaces each run of statements that differ only in steadily changing numbers with a loop.
Lines FoldIntoLoops(const Lines& lines);

// The identifiers outside comments and literals, other than members.
std::vector<std::string_view> IdentifiersIn(std::string_view line);

}  // namespace objcfuzz::exporting
