#include <set>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/known.h"
#include "cli/terminal.h"
#include "cli/worker.h"

namespace objcfuzz {

ExitStatus AcceptCommand(const Options& options) {
  if (options.known.empty()) Fail("accept needs --known FILE, the file to add to");
  // The file is only appended to, so that its owner's comments stay.
  std::string text = Exists(options.known) ? ReadFile(options.known, kMaxScriptBytes) : "";
  const KnownFindings known = KnownFindings::Parse(text, options.known);
  if (!known.titled()) text += (text.empty() ? "" : "\n") + KnownFindings::Heading();

  std::vector<std::string> paths = options.operands;
  if (paths.empty()) {
    if (!IsFolder(options.out))
      Fail("there is no output folder {}; name one with --out", options.out);
    if (Exists(options.out + "/findings")) paths = {options.out + "/findings"};
  }
  RemoteExecutor executor(options);
  std::set<std::string> added;
  bool any_failed = false;
  for (const InputPath& input : ExpandInputs(paths)) {
    const Script script = LoadInput(input.path).script;
    const Outcome outcome = RunUntilFailure(executor, script);
    any_failed = any_failed || !outcome.failures.empty();
    if (outcome.failures.empty()) Print(input.path + " does not fail, so it is left out\n");
    for (const Failure& failure : outcome.failures) {
      const std::string signature = Signature(failure);
      if (known.Judge(failure, executor.runtime()) != Standing::kFinding) continue;
      if (!added.insert(signature).second) continue;
      text += KnownFindings::PrintEntry({signature, outcome.StepsThatRan(script)});
      Print("accepted " + signature + "\n");
    }
  }
  if (!paths.empty() && !any_failed) {
    Fail("no script fails on {}; pass the --runtime that they were found on",
         executor.runtime().Title());
  }
  WriteFile(options.known, text);
  Print(fmt::format("{} now holds {}.\n", options.known,
                    Counted(known.all().size() + added.size(), "known finding")));
  return kNothingFound;
}

}  // namespace objcfuzz
