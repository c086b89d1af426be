#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace objcfuzz {

ExitStatus FuzzCommand(const Options& options) {
  const Report report = RunCampaign(options, /*quiet=*/false);
  Print("\n" + AlignColumns(TargetTable(report)) + "\n");
  const std::vector<std::string> notes = Notes(report);
  for (const std::string& note : notes) Print(note + "\n");
  std::vector<Fact> facts = RunFacts(report);
  facts.push_back({"reports", report.out + "/{report.html,report.json,junit.xml,summary.md}"});
  Print((notes.empty() ? "" : "\n") + PrintFacts(facts) + "\n");

  Table found;
  for (const Standing standing : kStandings) {
    for (const Entry* entry : report.With(standing)) {
      found.push_back({std::string(NameOf(standing)), entry->id, entry->signature});
    }
  }
  Print(AlignColumns(found));
  Print(Verdict(report) + ".\n", report.Status() == kNothingFound ? Color::kGreen : Color::kRed);
  return report.Status();
}

}  // namespace objcfuzz
