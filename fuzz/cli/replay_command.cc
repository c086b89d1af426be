#include <algorithm>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/known.h"
#include "cli/report.h"
#include "cli/symbolizer.h"
#include "cli/terminal.h"
#include "cli/worker.h"
#include "execute/cause.h"

namespace objcfuzz {
namespace {

class Replayer {
 public:
  explicit Replayer(const Options& options)
      : options_(options), known_(KnownFindings::Load(options.known)), executor_(options) {
    known_.Reproduce(executor_);
  }

  void Replay(const InputPath& input) {
    try {
      const ParsedScript parsed = LoadInput(input.path);
      if (IsRunnable(input, parsed)) Run(input.path, parsed);
    } catch (const std::exception& error) {
      Complain(error.what());
      ++errors_;
    }
  }

  ExitStatus Conclude() const {
    const bool checked = operations_ != 0 || failed_ + excused_ != 0;
    std::vector<std::string> parts = {fmt::format("{} passed", passed_)};
    for (const auto& [count, word] : {std::pair(failed_, "failed"),
                                      {excused_, "known or differing"},
                                      {left_out_, "left out"},
                                      {errors_, "unusable"}}) {
      if (count != 0) parts.push_back(fmt::format("{} {}", count, word));
    }
    if (!checked) {
      if (errors_ == 0) Complain("nothing was checked: no step ran");
      return kUnusable;
    }
    Print(fmt::format("{} on {}; {} checked.\n", Join(parts, ", "), executor_.runtime().Title(),
                      Counted(operations_, "operation")),
          errors_ + failed_ == 0 ? Color::kGreen : Color::kRed);
    if (errors_ != 0) return kUnusable;
    return failed_ != 0 ? kFound : kNothingFound;
  }

 private:
  // Only text is held to every step: a fuzzer's input may have any number that cannot run.
  bool IsRunnable(const InputPath& input, const ParsedScript& parsed) {
    for (size_t step = 0; step < parsed.lines.size(); ++step) {
      const auto missing = MissingFeature(parsed.script[step], executor_.runtime().hello.features);
      if (!missing) continue;
      const std::string cause = fmt::format("the runtime lacks {}", Describe(*missing));
      if (!input.from_folder) {
        Fail("{}", Located(input.path, parsed.lines[step], "this step cannot run: " + cause));
      }
      Print(fmt::format("left out {}: {}\n", input.path, cause));
      ++left_out_;
      return false;
    }
    return true;
  }

  void Run(const std::string& path, const ParsedScript& parsed) {
    const Outcome outcome = executor_.Run(
        parsed.script, {.details = true, .trace = options_.trace, .check_leaks = true},
        parsed.names);
    operations_ += outcome.operations;
    if (options_.trace) Print(fmt::format("{}:\n{}", path, Indent(outcome.trace, "  ")));
    bool has_finding = false;
    for (Failure failure : outcome.failures) {
      FindIngredients(executor_, outcome.StepsThatRan(parsed.script), failure);
      has_finding = Tell(failure, path, parsed, outcome) == Standing::kFinding || has_finding;
    }
    if (!parsed.lines.empty()) RequireAllRan(path, parsed, outcome);
    ++(has_finding ? failed_ : outcome.failures.empty() ? passed_ : excused_);
  }

  static void RequireAllRan(const std::string& path, const ParsedScript& parsed,
                            const Outcome& outcome) {
    RefuseSkippedSteps(path, parsed, outcome);
    const Script& script = parsed.script;
    const bool has_threads = std::ranges::count(script, Op::kParallel, &Step::op) != 0;
    for (size_t step = 0; outcome.failures.empty() && step < outcome.ran.size(); ++step) {
      // Whether threads set this hook off depends on whose call comes first.
      if (has_threads && script[step].op == Op::kOnInitialize) {
        step = BlockEnd(script, step) - 1;
        continue;
      }
      // Each runtime has its own switch points.
      if (outcome.ran[step] || script[step].op == Op::kPreempt) continue;
      Fail("{}", Located(path, parsed.lines[step],
                         "this step never ran, since nothing set off its hook"));
    }
  }

  Standing Tell(const Failure& failure, const std::string& path, const ParsedScript& parsed,
                const Outcome& outcome) const {
    const std::string signature = Signature(failure);
    const Standing standing = known_.Judge(failure, executor_.runtime());
    const uint32_t line = failure.step < parsed.lines.size() ? parsed.lines[failure.step] : 0;
    Print(Located(path, line, fmt::format("{}: {}\n", NameOf(standing), signature)),
          standing == Standing::kFinding ? Color::kRed : Color::kYellow);
    std::string text = PrintFacts(Explain(failure, parsed.script, parsed.names));
    if (!failure.recoverable && !outcome.output.empty()) {
      text += "\n" + Indent(SymbolizeReport(outcome.output), "| ");
    }
    Print(Indent(text, "  ") + "\n");
    return standing;
  }

  const Options& options_;
  KnownFindings known_;
  RemoteExecutor executor_;
  uint64_t operations_ = 0;
  int passed_ = 0;
  int failed_ = 0;
  int excused_ = 0;
  int left_out_ = 0;
  int errors_ = 0;
};

}  // namespace

ExitStatus ReplayCommand(const Options& options) {
  const std::vector<InputPath> inputs = ExpandInputs(options.operands);
  Replayer replayer(options);
  for (const InputPath& input : inputs) replayer.Replay(input);
  return replayer.Conclude();
}

}  // namespace objcfuzz
