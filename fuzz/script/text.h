// The text form of a script.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "script/operations.h"
#include "script/script.h"

namespace objcfuzz {

// The names that a text gave its variables. Others print as o1, o2 and A, B.
using VariableNames = std::map<Ref, std::string>;

struct ParsedScript {
  Script script;
  VariableNames names;
  // The line of each step; empty for a binary input.
  std::vector<uint32_t> lines;
};

// what() gives the cause and, for a mistyped word, the nearest valid one.
class ScriptError : public std::runtime_error {
 public:
  ScriptError(uint32_t line, const std::string& cause) : runtime_error(cause), line_(line) {}
  // 0 when the cause is the input as a whole.
  uint32_t line() const { return line_; }

 private:
  uint32_t line_;
};

// These throw ScriptError.
void RefuseNewerVersion(uint32_t version, uint32_t line);
void RefuseOversize(size_t bytes);
ParsedScript ParseText(std::string_view text);

std::string PrintRef(Ref ref, const VariableNames& names = {});
// One step, without its block.
std::string PrintStep(const Step& step, const VariableNames& names = {});
// The steps, one a line.
std::string PrintSteps(const Script& script, const VariableNames& names = {});
// What is saved: the version line, then the steps.
std::string PrintText(const Script& script, const VariableNames& names = {});
// For example "set OWNER KEY VALUE [POLICY]".
std::string PrintSyntax(const Operation& operation);

}  // namespace objcfuzz
