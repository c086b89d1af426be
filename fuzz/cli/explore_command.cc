#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/known.h"
#include "cli/strings.h"
#include "cli/terminal.h"
#include "cli/worker.h"
#include "script/schedules.h"

namespace objcfuzz {

ExitStatus ExploreCommand(const Options& options) {
  const std::string& path = options.operands.front();
  const ParsedScript parsed = LoadInput(path);
  const std::optional<ParallelScript> parts = SplitAtParallel(parsed.script);
  if (!parts) Fail("{} has no parallel section, so there is nothing to explore", path);
  RemoteExecutor executor(options);
  RefuseSkippedSteps(path, parsed, executor.Run(parsed.script, {.details = true}));

  CatchInterrupts();
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(options.time.value_or(kDefaultSeconds));
  const uint64_t bound = options.preemptions.value_or(2);
  uint64_t runs = 0;
  ExitStatus status = kUnusable;
  const auto visit = [&](const Script& script) -> std::optional<std::vector<uint8_t>> {
    Outcome outcome =
        executor.Run(script, {.isolation = Isolation::kReused, .details = true}, parsed.names);
    ++runs;
    for (const Failure& failure : outcome.failures) {
      if (!executor.runtime().IsFinding(failure)) continue;
      Print(Indent(PrintFacts(Explain(failure, script, parsed.names)), "# ") +
            PrintText(script, parsed.names));
      status = kFound;
      return std::nullopt;
    }
    for (const Skip& skip : outcome.skips) {
      if (script[skip.step].op == Op::kParallel) Fail("cannot explore {}: {}", path, skip.reason);
    }
    if (Interrupted() || std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    return std::move(outcome.ran);
  };
  if (ExploreSchedules(*parts, bound, visit)) {
    Print(
        fmt::format("Every schedule with up to {} passes on {} ({}).\n",
                    Counted(bound, "preemption"), executor.runtime().Title(), Counted(runs, "run")),
        Color::kGreen);
    return kNothingFound;
  }
  if (status != kFound)
    Complain(fmt::format("stopped after {}, with schedules left", Counted(runs, "run")));
  return status;
}

}  // namespace objcfuzz
