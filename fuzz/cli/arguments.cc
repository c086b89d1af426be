#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "cli/strings.h"

namespace objcfuzz {
namespace {

void Store(const Option& /*option*/, const std::string& /*text*/, bool& flag) { flag = true; }

void Store(const Option& option, const std::string& text, std::string& value) {
  if (text.empty()) Fail("{} needs a value", option.name);
  if (!option.choices.empty()) {
    RequireOneOf(fmt::format("{} value", option.name), text, option.choices);
  }
  value = text;
}

void Store(const Option& option, const std::string& text, std::optional<uint64_t>& value) {
  errno = 0;
  value = std::strtoull(text.c_str(), nullptr, 10);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos || errno != 0 ||
      *value < option.least || *value > option.most) {
    Fail("{} takes a whole number from {} to {}, not '{}'", option.name, option.least, option.most,
         text);
  }
}

void Store(const Option& option, const std::string& text, std::optional<double>& value) {
  char* end = nullptr;
  value = std::strtod(text.c_str(), &end);
  const bool in_range =
      *value > static_cast<double>(option.least) && *value <= static_cast<double>(option.most);
  if (*end != '\0' || !in_range) {
    Fail("{} takes a number above {} and at most {}, not '{}'", option.name, option.least,
         option.most, text);
  }
}

void Declare(const Option& option, Options& options, CLI::App& parser) {
  const auto store = [&option, &options](const std::string& text) {
    std::visit([&](auto field) { Store(option, text, options.*field); }, option.field);
  };
  const std::string name(option.name);
  if (option.value.empty()) {
    parser.add_flag_callback(name, [store] { store(""); });
  } else {
    parser.add_option_function<std::string>(name, store)->take_last();
  }
}

// The first word that is neither an option nor a common option's value.
std::vector<std::string>::iterator FindCommandWord(std::vector<std::string>& words) {
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-')) {
    const bool takes_value =
        std::ranges::count(kCommonOptions, *word) != 0 && !OptionNamed(*word).value.empty();
    word += takes_value && word + 1 != words.end() ? 2 : 1;
  }
  return word;
}

Options ParseOptions(const Command& command, std::vector<std::string> words) {
  Options options;
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<std::string> names;
  for (const Option* option : OptionsOf(command)) {
    Declare(*option, options, parser);
    names.emplace_back(option->name);
  }
  const auto end_of_options = std::ranges::find(words, "--");
  parser.parse(std::vector<std::string>(std::reverse_iterator(end_of_options), words.rend()));
  options.operands = parser.remaining();
  for (const std::string& word : options.operands) {
    if (word.starts_with('-')) RequireOneOf("option", word.substr(0, word.find('=')), names);
  }
  if (end_of_options != words.end()) {
    options.operands.insert(options.operands.end(), end_of_options + 1, words.end());
  }
  const size_t count = options.operands.size();
  if (count < command.least_operands || count > command.most_operands) {
    Fail("too {} arguments; usage: objcfuzz {} [OPTIONS] {}",
         count < command.least_operands ? "few" : "many", command.name, command.operands);
  }
  return options;
}

}  // namespace

Invocation ParseArguments(std::vector<std::string> words) {
  const auto has = [&](std::string_view word) {
    return std::ranges::find(words, word) < std::ranges::find(words, "--");
  };
  if (has("--version")) return {};
  const auto word = FindCommandWord(words);
  if (has("--help") || has("-h")) {
    Invocation help{&CommandNamed("help")};
    if (word != words.end()) help.options.operands = {*word};
    return help;
  }
  if (word == words.end()) Fail("no command given; try 'objcfuzz fuzz' or 'objcfuzz --help'");
  const Command& command = CommandNamed(*word);
  words.erase(word);
  return {&command, ParseOptions(command, std::move(words))};
}

}  // namespace objcfuzz
