// All that a campaign did and found, and its printed forms.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.h"
#include "cli/runtime.h"
#include "cli/strings.h"
#include "execute/explain.h"
#include "execute/triage.h"

namespace objcfuzz {

enum class Standing : uint8_t {
  kFinding,
  kKnown,
  kDifference,
  // Seen once, but not in a new process. If nothing else was found, it is a finding.
  kUnconfirmed,
  // Another entry probably has the same cause, and says it more simply.
  kVariant,
};
// Those that reports show in full.
inline constexpr Standing kStandings[] = {Standing::kFinding, Standing::kKnown,
                                          Standing::kDifference, Standing::kUnconfirmed};
// Such as "known finding".
std::string_view NameOf(Standing standing);

struct Entry {
  std::string id;
  std::string signature;
  Standing standing{};
  // The id of that entry, for a variant.
  std::string variant_of;
  Finding finding;
  std::string target;
  // From the start of the campaign to the first execution that failed in this way.
  double seconds = 0;
  // The saved script, and the command that replays it.
  std::string path;
  std::string command;
};

struct TargetTotals {
  std::string name;
  uint64_t executions = 0;
  uint64_t operations = 0;
  size_t counters_reached = 0;
  size_t corpus_size = 0;
};

struct Moment {
  double seconds;
  uint64_t executions;
  size_t counters_reached;
};

struct LeftOut {
  std::string name;
  Feature needs;
};

struct Report {
  Runtime runtime;
  std::string out;
  uint64_t seed = 0;
  size_t jobs = 0;
  double seconds = 0;
  bool interrupted = false;

  uint64_t executions = 0;
  uint64_t operations = 0;
  uint64_t undecided_histories = 0;
  std::array<uint64_t, kOpCodes> operation_counts{};
  std::array<uint64_t, kRuleSlots> rule_counts{};
  std::vector<TargetTotals> targets;
  std::vector<Moment> timeline;
  std::vector<LeftOut> targets_left_out;
  std::vector<LeftOut> operations_left_out;

  std::vector<Entry> entries;
  // Signatures of known findings whose scripts now pass.
  std::vector<std::string> no_longer_failing;
  // Failures that are saved, but that there was no time to shrink.
  size_t pending = 0;

  std::vector<const Entry*> With(Standing standing) const;
  ExitStatus Status() const;
};

// The parts that several forms share, as plain text.
// Such as "2 findings, 1 difference".
std::string Verdict(const Report& report);
std::vector<Fact> RuntimeFacts(const Runtime& runtime);
std::vector<Fact> RunFacts(const Report& report);
std::vector<Fact> FindingFacts(const Finding& finding);
// The first row is the heading.
Table TargetTable(const Report& report);
// One sentence for each thing that was left out, no longer fails or is still pending.
std::vector<std::string> Notes(const Report& report);
// Whether the oracle checks it, so that its count means something.
bool IsFuzzed(const RuleInfo& rule);

// The facts, the script, the start of the process's output and the command.
std::string EntryText(const Entry& entry);
// The first lines of a sanitizer's report.
std::string Excerpt(std::string_view output);
// The script, under comments that say how it fails.
std::string ReproText(const Finding& finding, const Runtime& runtime);
std::string EntryMarkdown(const Entry& entry, const Runtime& runtime);

std::string ReportJson(const Report& report);
std::string ReportJunit(const Report& report);
std::string ReportMarkdown(const Report& report);
std::string ReportHtml(const Report& report);

}  // namespace objcfuzz
