#include <algorithm>

#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/known.h"
#include "cli/terminal.h"
#include "cli/worker.h"

namespace objcfuzz {

ExitStatus ShrinkCommand(const Options& options) {
  const std::string& path = options.operands.front();
  const Script script = LoadInput(path).script;
  RemoteExecutor executor(options);
  const Runtime& runtime = executor.runtime();

  // The worst of its failures: a finding before a difference, and the fatal one before the rest.
  std::vector<Failure> failures = RunUntilFailure(executor, script).failures;
  std::ranges::sort(failures, {}, [&](const Failure& each) {
    return std::tuple(runtime.IsFinding(each), !each.recoverable, each.step);
  });

  CatchInterrupts();
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(options.time.value_or(kDefaultSeconds));
  const auto out_of_time = [&] {
    return Interrupted() || std::chrono::steady_clock::now() >= deadline;
  };
  const std::optional<Finding> finding =
      failures.empty() ? std::nullopt
                       : Triage(executor, {failures.back(), script}, {out_of_time, Search::kWide});
  if (!finding)
    Fail("{} does not fail on {}, so there is nothing to shrink", path, runtime.Title());
  Print(ReproText(*finding, runtime));
  return runtime.IsFinding(finding->failure) ? kFound : kNothingFound;
}

}  // namespace objcfuzz
