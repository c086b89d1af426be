#include "cli/command_table.h"

#include <algorithm>

#include "cli/commands.h"
#include "cli/strings.h"
#include "script/spelling.h"
#include "script/targets.h"
#include "subject/subject.h"

namespace objcfuzz {
namespace {

constexpr uint64_t kMaxJobs = 1024;
constexpr uint64_t kSecondsInYear = 365UL * 24 * 3600;
constexpr size_t kAny = Command::kAny;

std::span<const Option> AllOptions() {
  static const Option kOptions[] = {
      {"--runtime", "LIB", &Options::runtime,
       "Use this shared library in place of the built-in objcref"},
      {"--family", "NAME", &Options::family,
       "Drive the library as this family, whatever its symbols suggest", FamilyNames()},
      {"--strict", "", &Options::strict, "Count differences from Apple's runtime as findings"},
      {"--color", "WHEN", &Options::color, "Use colour", {"auto", "always", "never"}},
      {"--out", "DIR", &Options::out,
       "The folder for findings, reports and the corpus (default: objcfuzz-out)"},
      {"--known", "FILE", &Options::known, "The file of accepted findings, which fail no run"},
      {"--time",
       "SECONDS",
       &Options::time,
       "How long to work in total (default: 60)",
       {},
       0,
       kSecondsInYear},
      {"--jobs", "N", &Options::jobs, "How many cores to use (default: all)", {}, 1, kMaxJobs},
      {"--seed", "N", &Options::seed, "The random seed (default: a new one, which is printed)"},
      {"--cases",
       "N",
       &Options::cases,
       "How many each property gets (default: 200)",
       {},
       1,
       INT32_MAX},
      {"--preemptions",
       "N",
       &Options::preemptions,
       "How many a schedule may have (default: 2)",
       {},
       0,
       8},
      {"--stop-at-first", "", &Options::stop_at_first, "Stop at the first new finding"},
      {"--no-seeds", "", &Options::no_seeds,
       "Start from an empty corpus, without the seed scripts or an earlier run's corpus"},
      {"--trace", "", &Options::trace, "Print every call, callback and result"},
      {"--as", "FORM", &Options::form, "The form of the program", {"c", "objc", "gtest"}},
      {"--name", "NAME", &Options::name, "The name of the regression that `add` writes"},
      {"--into", "DIR", &Options::into, "Where `add` writes it (default: corpus/regressions)"},
  };
  return kOptions;
}

std::vector<Command> MainCommands() {
  return {
      {"fuzz",
       FuzzCommand,
       "[TARGET...]",
       0,
       kAny,
       "Fuzz the targets (default: all)",
       "Each failure is confirmed in a new process, shrunk and saved as findings/ID/repro.ops in "
       "the output folder, beside the reports. A run resumes from the corpus in that folder.",
       {"--time", "--jobs", "--seed", "--out", "--known", "--stop-at-first", "--no-seeds"},
       {{"fuzz --runtime build/libobjc.so --time 600", "Fuzz your runtime for ten minutes"},
        {"fuzz associations --stop-at-first", "Fuzz one target until something fails"}},
       TargetNames()},
      {"replay",
       ReplayCommand,
       "PATH...",
       1,
       kAny,
       "Run saved inputs and explain each failure",
       "Takes scripts, libFuzzer artifacts and folders of them. A step of a text script that "
       "cannot run is an error, so a regression test cannot pass without running.",
       {"--known", "--trace"},
       {{"replay objcfuzz-out/findings --runtime build/libobjc.so", "See which findings remain"}}},
      {"shrink",
       ShrinkCommand,
       "FILE",
       1,
       1,
       "Print the smallest script with the same failure",
       "The script goes to standard output. Ctrl-C prints the smallest one so far.",
       {"--time"},
       {{"shrink crash-5ba9 > bug.ops", "Turn a libFuzzer artifact into a short script"}}},
      {"explore",
       ExploreCommand,
       "FILE",
       1,
       1,
       "Try every schedule of a script's threads",
       "Prints the script with the first schedule that fails, which has the fewest preemptions.",
       {"--preemptions", "--time"},
       {{"explore race.ops --preemptions 3", "Try all schedules with up to three preemptions"}}},
      {"show",
       ShowCommand,
       "FILE",
       1,
       1,
       "Print any input as a text script",
       "Runs nothing.",
       {},
       {{"show crash-5ba9", "Read a libFuzzer artifact"}}},
      {"export",
       ExportCommand,
       "FILE",
       1,
       1,
       "Print a standalone reproducer",
       "Runs the script, and prints a program that repeats its failure with no harness. The "
       "program's first lines say how to build it.",
       {"--as"},
       {{"export repro.ops --as c --runtime build/libobjc.so > repro.c", "Write a C program"}}},
      {"check",
       CheckCommand,
       "",
       0,
       0,
       "Run the property checks",
       "A counterexample is printed and saved as a script in the output folder.",
       {"--seed", "--cases", "--out", "--known"},
       {{"check --cases 1000 --seed 7", "Run a thousand cases of each property"}}},
      {"list",
       ListCommand,
       "[targets|operations|rules]",
       0,
       1,
       "List targets, operations and rules",
       "With --runtime, marks those that the runtime lacks.",
       {},
       {{"list operations", "See the script language"}},
       {"targets", "operations", "rules"}},
  };
}

std::vector<Command> UpkeepCommands() {
  return {
      {"accept",
       AcceptCommand,
       "[PATH...]",
       0,
       kAny,
       "Add findings to the file of known ones",
       "Replays the scripts (default: the findings in the output folder) and adds each failure, "
       "with its script, to the file that --known names.",
       {"--known", "--out"},
       {{"accept --known known.txt --runtime build/libobjc.so", "Accept the last run's findings"}}},
      {"compare",
       CompareCommand,
       "LIB...",
       1,
       kAny,
       "Print a table of rules by runtime",
       "Fuzzes each library for an equal share of the time. The word objcref names the built-in "
       "runtime. Each cell that is broken or differs has a script behind it.",
       {"--time", "--jobs", "--seed", "--out", "--no-seeds"},
       {{"compare objcref libobjc.so.4", "Compare GCC's runtime with the reference"}}},
      {"corpus",
       CorpusCommand,
       "minimize | merge DIR... | add FINDING",
       1,
       kAny,
       "Minimise or merge corpora, or keep a finding as a regression",
       "`minimize` keeps the inputs that add coverage. `merge` first brings in the corpora and "
       "findings of other output folders. `add` takes a finding's ID, folder or script.",
       {"--out", "--name", "--into"},
       {{"corpus merge shard1 shard2 --out all", "Combine parallel runs"},
        {"corpus add hang-set-90c1e4 --name set-in-dealloc", "Keep a finding as a regression"}},
       {"minimize", "merge", "add"}},
      {"coverage",
       CoverageCommand,
       "[PATH...]",
       0,
       kAny,
       "Print the line coverage of an instrumented runtime",
       "Runs the inputs (default: the seeds and the output folder's corpus) and also writes "
       "coverage.info, in lcov's format. The runtime needs -g and -fsanitize=fuzzer-no-link.",
       {"--out"},
       {{"coverage --runtime build-asan/libobjc.so", "See what the corpus reaches"}}},
      {"help",
       HelpCommand,
       "[COMMAND|man|bash]",
       0,
       1,
       "Explain a command",
       "`man` prints the manual page, and `bash` the completion script.",
       {},
       {{"help fuzz", "See the options of fuzz"}},
       {"man", "bash"}},
  };
}

}  // namespace

std::span<const Command> Commands() {
  static const std::vector<Command> kCommands = [] {
    std::vector<Command> commands = MainCommands();
    for (Command& command : UpkeepCommands()) commands.push_back(std::move(command));
    return commands;
  }();
  return kCommands;
}

const Command& CommandNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : Commands()) names.emplace_back(command.name);
  RequireOneOf("command", name, names);
  return *std::ranges::find(Commands(), name, &Command::name);
}

const Option& OptionNamed(std::string_view name) {
  return *std::ranges::find(AllOptions(), name, &Option::name);
}

std::vector<const Option*> OptionsOf(const Command& command) {
  std::vector<const Option*> options;
  options.reserve(command.options.size() + std::size(kCommonOptions));
  for (const std::string_view name : command.options) options.push_back(&OptionNamed(name));
  for (const std::string_view name : kCommonOptions) options.push_back(&OptionNamed(name));
  return options;
}

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const Target& target : Targets()) names.emplace_back(target.name);
  return names;
}

void RequireOneOf(std::string_view what, std::string_view word,
                  std::span<const std::string> valid) {
  if (std::ranges::find(valid, word) != valid.end()) return;
  Fail("there is no {} '{}'; did you mean '{}'? The choices are: {}", what, word,
       NearestWord(word, valid), Join(valid, ", "));
}

}  // namespace objcfuzz
