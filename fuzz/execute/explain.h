// A failure in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "execute/failure.h"
#include "script/text.h"

namespace objcfuzz {

struct Fact {
  std::string label;
  std::string text;
};

// The rule and its sentence, the step, and the expected and actual values.
std::vector<Fact> Explain(const Failure& failure, const Script& script,
                          const VariableNames& names = {});

// One a line, with the texts aligned.
std::string PrintFacts(const std::vector<Fact>& facts);

// Puts `prefix` before each line, and ends the last one.
std::string Indent(std::string_view text, std::string_view prefix);

// The pieces between separators. A separator at the very end starts no piece.
std::vector<std::string_view> Split(std::string_view text, char separator);

// As one word of a shell command.
std::string ShellQuote(std::string_view word);

}  // namespace objcfuzz
