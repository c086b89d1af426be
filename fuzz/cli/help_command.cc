#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/strings.h"
#include "cli/terminal.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kPurpose = "model-based fuzzer for Objective-C runtimes";
constexpr std::string_view kDescription =
    "objcfuzz runs random scripts on an Objective-C runtime and checks each step against a model. "
    "It drives libobjc2, ObjFW, GCC's libobjc and its own reference runtime, objcref.";
constexpr std::string_view kExitStatus =
    "0 if nothing was found, 1 for findings, 2 for bad usage, bad input or a run that could check "
    "nothing.";

std::string Syntax(const Option& option) {
  return fmt::format("{}{}{}", option.name, option.value.empty() ? "" : " ", option.value);
}

std::string Syntax(const Command& command) {
  return fmt::format("objcfuzz {} [OPTIONS]{}{}", command.name, command.operands.empty() ? "" : " ",
                     command.operands);
}

std::string Meaning(const Option& option) {
  if (option.choices.empty()) return std::string(option.help);
  return fmt::format("{} ({})", option.help, Join(option.choices, ", "));
}

std::string ExampleText(const Example& example) {
  return fmt::format("  # {}\n  objcfuzz {}\n", example.purpose, example.line);
}

std::string CommandHelp(const Command& command) {
  Table options;
  for (const Option* option : OptionsOf(command))
    options.push_back({Syntax(*option), Meaning(*option)});
  std::string text = fmt::format("Usage: {}\n\n{}\nOptions:\n{}\nExamples:\n", Syntax(command),
                                 Wrap(fmt::format("{}. {}", command.summary, command.details)),
                                 AlignColumns(options, "  "));
  for (const Example& example : command.examples) text += ExampleText(example);
  return text;
}

std::string Overview() {
  Table commands;
  for (const Command& command : Commands()) {
    commands.push_back({std::string(command.name), std::string(command.summary)});
  }
  Table options;
  for (const std::string_view name : kCommonOptions) {
    options.push_back({Syntax(OptionNamed(name)), Meaning(OptionNamed(name))});
  }
  options.push_back({"--help", "Explain a command, with its own options"});
  options.push_back({"--version", "Print the version"});
  std::string examples;
  for (const char* name : {"fuzz", "replay", "shrink"}) {
    examples += ExampleText(CommandNamed(name).examples.front());
  }
  return fmt::format(
      "Usage: objcfuzz COMMAND [OPTIONS]\n\n{}\nCommands:\n{}\nOptions of every command:\n{}\n"
      "Examples:\n{}\n{}",
      Wrap(kDescription), AlignColumns(commands, "  "), AlignColumns(options, "  "), examples,
      Wrap(fmt::format("Exit status: {}", kExitStatus)));
}

std::string Roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '`' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string OptionsRoff(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) {
    text += fmt::format(".TP\n.B {}\n{}\n", Roff(Syntax(OptionNamed(name))),
                        Roff(Meaning(OptionNamed(name))));
  }
  return text;
}

std::string ManualPage() {
  std::string text = fmt::format(
      ".TH OBJCFUZZ 1 \"\" \"objcfuzz {}\"\n.SH NAME\nobjcfuzz \\- {}\n.SH SYNOPSIS\n.B objcfuzz\n"
      "COMMAND [OPTIONS]\n.SH DESCRIPTION\n{}\n.SH OPTIONS\n{}.SH COMMANDS\n",
      kVersion, kPurpose, Roff(kDescription), OptionsRoff(kCommonOptions));
  std::string examples;
  for (const Command& command : Commands()) {
    text += fmt::format(".SS {}\n{}.\n{}\n{}", Roff(Syntax(command)), Roff(command.summary),
                        Roff(command.details), OptionsRoff(command.options));
    for (const Example& example : command.examples) {
      examples +=
          fmt::format(".TP\n.B objcfuzz {}\n{}.\n", Roff(example.line), Roff(example.purpose));
    }
  }
  return fmt::format("{}.SH EXAMPLES\n{}.SH EXIT STATUS\n{}\n", text, examples, kExitStatus);
}

std::string BashCompletion() {
  std::vector<std::string> names;
  std::string by_command;
  for (const Command& command : Commands()) {
    names.emplace_back(command.name);
    std::vector<std::string> options = {"--help"};
    for (const Option* option : OptionsOf(command)) options.emplace_back(option->name);
    by_command += fmt::format("    {}) options='{}' words='{}' ;;\n", command.name,
                              Join(options, " "), Join(command.words, " "));
  }
  std::string by_option;
  for (const Command& command : Commands()) {
    for (const Option* option : OptionsOf(command)) {
      const std::string line =
          fmt::format("    {}) words='{}' ;;\n", option->name, Join(option->choices, " "));
      if (!option->value.empty() && by_option.find(line) == std::string::npos) by_option += line;
    }
  }
  return fmt::format(R"(# shellcheck shell=bash
_objcfuzz() {{
  local options='--help --version' words='{}'
  ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in
{}  esac
  case $3 in
{}  esac
  [[ $2 == -* ]] && words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _objcfuzz objcfuzz
)",
                     Join(names, " "), by_command, by_option);
}

}  // namespace

ExitStatus HelpCommand(const Options& options) {
  if (options.operands.empty()) {
    Print(Overview());
  } else if (options.operands.front() == "man") {
    Print(ManualPage());
  } else if (options.operands.front() == "bash") {
    Print(BashCompletion());
  } else {
    Print(CommandHelp(CommandNamed(options.operands.front())));
  }
  return kNothingFound;
}

}  // namespace objcfuzz
