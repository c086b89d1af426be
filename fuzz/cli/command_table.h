// The one table of commands and options. Parsing, help, the man page and completion follow from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cli/options.h"

namespace objcfuzz {

struct Option {
  using Field = std::variant<bool Options::*, std::string Options::*,
                             std::optional<uint64_t> Options::*, std::optional<double> Options::*>;

  std::string_view name;
  // What the value is called. Empty for a flag.
  std::string_view value;
  Field field;
  std::string_view help;
  // The only values that it takes, if it is a choice.
  std::vector<std::string> choices;
  // The range, if it is a number.
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
};

struct Example {
  std::string_view line;
  std::string_view purpose;
};

struct Command {
  static constexpr size_t kAny = SIZE_MAX;

  std::string_view name;
  ExitStatus (*run)(const Options&);
  std::string_view operands;
  size_t least_operands;
  size_t most_operands;
  std::string_view summary;
  std::string_view details;
  // Beyond the common ones.
  std::vector<std::string_view> options;
  std::vector<Example> examples;
  // Words that completion offers as operands, besides file names.
  std::vector<std::string> words;
};

inline constexpr std::string_view kVersion = OBJCFUZZ_VERSION;
inline constexpr std::string_view kCommonOptions[] = {"--runtime", "--family", "--strict",
                                                      "--color"};

std::span<const Command> Commands();
// Throws, with the nearest name, if there is none.
const Command& CommandNamed(std::string_view name);
const Option& OptionNamed(std::string_view name);
// Its own, then the common ones.
std::vector<const Option*> OptionsOf(const Command& command);

std::vector<std::string> TargetNames();
// Throws unless `word` is one of `valid`. `what` is a noun such as "target".
void RequireOneOf(std::string_view what, std::string_view word, std::span<const std::string> valid);

}  // namespace objcfuzz
