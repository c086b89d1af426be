#include "cli/report.h"

#include <algorithm>
#include <map>

#include "cli/command_table.h"
#include "execute/elf_file.h"

namespace objcfuzz {
namespace {

constexpr size_t kExcerptLines = 24;

std::string PerSecond(uint64_t count, double seconds) {
  const auto rate = static_cast<uint64_t>(static_cast<double>(count) / std::max(seconds, 1e-3));
  return fmt::format("{} ({} a second)", Grouped(count), Grouped(rate));
}

void NoteLeftOut(const Report& report, std::vector<std::string>& notes) {
  std::map<Feature, std::vector<std::string>> names;
  for (const LeftOut& target : report.targets_left_out) {
    names[target.needs].push_back("the target " + target.name);
  }
  for (const LeftOut& operation : report.operations_left_out) {
    names[operation.needs].push_back(operation.name);
  }
  for (const auto& [feature, list] : names) {
    notes.push_back(
        fmt::format("Left out for lack of {}: {}.", Describe(feature), Join(list, ", ")));
  }
}

}  // namespace

std::string_view NameOf(Standing standing) {
  constexpr std::string_view kNames[] = {"finding", "known finding", "difference",
                                         "unconfirmed failure", "variant"};
  return kNames[static_cast<size_t>(standing)];
}

std::vector<const Entry*> Report::With(Standing standing) const {
  std::vector<const Entry*> chosen;
  for (const Entry& entry : entries) {
    if (entry.standing == standing) chosen.push_back(&entry);
  }
  return chosen;
}

ExitStatus Report::Status() const {
  if (!With(Standing::kFinding).empty()) return kFound;
  return operations == 0 && entries.empty() ? kUnusable : kNothingFound;
}

std::string Verdict(const Report& report) {
  if (report.Status() == kUnusable) return "Nothing was checked";
  std::vector<std::string> parts;
  if (report.Status() == kNothingFound) {
    parts.emplace_back(report.With(Standing::kKnown).empty() ? "No findings" : "No new findings");
  }
  for (const Standing standing : kStandings) {
    const size_t count = report.With(standing).size();
    if (count != 0) parts.push_back(Counted(count, NameOf(standing)));
  }
  return Join(parts, ", ");
}

std::vector<Fact> RuntimeFacts(const Runtime& runtime) {
  constexpr std::string_view kSanitizers[] = {"no sanitizer", "AddressSanitizer",
                                              "ThreadSanitizer"};
  std::string build = fmt::format("{}, {}", kSanitizers[static_cast<int>(runtime.sanitizer)],
                                  runtime.hello.code.empty() ? "no coverage" : "coverage");
  const std::string id = ElfFile(runtime.library).BuildId();
  if (!id.empty()) build += ", build ID " + id;
  return {{"runtime", runtime.Title()}, {"build", build}, {"objcfuzz", std::string(kVersion)}};
}

std::vector<Fact> RunFacts(const Report& report) {
  const size_t reached = report.timeline.empty() ? 0 : report.timeline.back().counters_reached;
  const Hello& hello = report.runtime.hello;
  const auto exercised = std::ranges::count_if(Rules(), [&](const RuleInfo& rule) {
    return IsFuzzed(rule) && report.rule_counts[static_cast<size_t>(rule.rule)] != 0;
  });
  return {
      {"time", fmt::format("{:.1f} s on {}, seed {}{}", report.seconds, Counted(report.jobs, "job"),
                           report.seed, report.interrupted ? ", interrupted" : "")},
      {"scripts", PerSecond(report.executions, report.seconds)},
      {"checked", fmt::format("{} operations, {} of {} rules", Grouped(report.operations),
                              exercised, std::ranges::count_if(Rules(), IsFuzzed))},
      {"coverage", hello.code.empty()
                       ? Counted(reached, "oracle state") + " (the runtime is not instrumented)"
                       : fmt::format("{} of {} edges", Grouped(reached), Grouped(hello.counters))},
  };
}

std::vector<Fact> FindingFacts(const Finding& finding) {
  std::vector<Fact> facts = Explain(finding.failure, finding.script);
  const auto earlier = std::ranges::count(finding.script, Op::kNextScript, &Step::op);
  if (earlier != 0) {
    facts.push_back({"needs", fmt::format("the state left by {} in the same process",
                                          Counted(earlier, "earlier script"))});
  }
  if (finding.replays < finding.attempts) {
    facts.push_back(
        {"replays", fmt::format("in {} of {} new processes", finding.replays, finding.attempts)});
  }
  if (finding.replays != 0 && !finding.fully_shrunk) {
    facts.push_back({"shrunk", "only in part; 'objcfuzz shrink' may get further"});
  }
  return facts;
}

Table TargetTable(const Report& report) {
  Table rows = {{"target", "scripts", "operations", "coverage", "corpus"}};
  for (const TargetTotals& target : report.targets) {
    rows.push_back({target.name, Grouped(target.executions), Grouped(target.operations),
                    Grouped(target.counters_reached), Grouped(target.corpus_size)});
  }
  return rows;
}

std::vector<std::string> Notes(const Report& report) {
  std::vector<std::string> notes;
  NoteLeftOut(report, notes);
  for (const std::string& signature : report.no_longer_failing) {
    notes.push_back(fmt::format("This known finding no longer fails: {}.", signature));
  }
  if (const size_t variants = report.With(Standing::kVariant).size()) {
    notes.push_back(
        fmt::format("Other forms of these failures: {} in {}/variants.", variants, report.out));
  }
  if (report.undecided_histories != 0) {
    notes.push_back(fmt::format("Undecided, with too many orders to try: {}.",
                                Counted(report.undecided_histories, "parallel section")));
  }
  if (report.pending != 0) {
    notes.push_back(fmt::format("Not yet shrunk: {} in {}/pending, which the next run takes up.",
                                Counted(report.pending, "failure"), report.out));
  }
  return notes;
}

bool IsFuzzed(const RuleInfo& rule) { return rule.checked_by == "oracle"; }

std::string Excerpt(std::string_view output) {
  const std::vector<std::string_view> lines = Split(output, '\n');
  if (lines.size() <= kExcerptLines) return std::string(output);
  const std::string_view start = output.substr(0, lines[kExcerptLines].data() - output.data());
  return fmt::format("{}({} more)\n", start, Counted(lines.size() - kExcerptLines, "line"));
}

std::string EntryText(const Entry& entry) {
  const Finding& finding = entry.finding;
  std::string text = PrintFacts(FindingFacts(finding));
  text += "\n" + Indent(Excerpt(PrintSteps(finding.script)), "  ") + "\n";
  if (!finding.output.empty()) text += Indent(Excerpt(finding.output), "| ") + "\n";
  return entry.command.empty() ? text : text + PrintFacts({{"replay", entry.command}});
}

std::string ReproText(const Finding& finding, const Runtime& runtime) {
  std::vector<Fact> facts = FindingFacts(finding);
  facts.push_back({"found on", runtime.hello.family});
  return Indent(Printable(Signature(finding.failure) + "\n" + PrintFacts(facts)), "# ") +
         PrintText(finding.script);
}

}  // namespace objcfuzz
