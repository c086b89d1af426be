#include <algorithm>

#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output_folder.h"
#include "cli/terminal.h"
#include "cli/worker.h"

namespace objcfuzz {
namespace {

// Tells why a rule was never checked on a runtime. The first prefix that fits a rule's ID counts.
constexpr std::pair<std::string_view, Feature> kNeeds[] = {
    {"ASSOC-17", Feature::kAppleProfile},
    {"ASSOC-18", Feature::kAppleProfile},
    {"ASSOC-21", Feature::kTaggedPointers},
    {"ASSOC-22", Feature::kAppleProfile},
    {"ASSOC-35", Feature::kAppleProfile},
    {"ASSOC-36", Feature::kDisposeClass},
    {"ASSOC-", Feature::kAssociations},
    {"LIFE-10", Feature::kCxxMethods},
    {"LIFE-11", Feature::kInPlace},
    {"LIFE-12", Feature::kWeak},
    {"LIFE-13", Feature::kWeak},
    {"LIFE-14", Feature::kWeak},
    {"LIFE-15", Feature::kWeak},
    {"LIFE-16", Feature::kWeakOrNil},
    {"LIFE-21", Feature::kStoreStrong},
    {"LIFE-22", Feature::kObjectCopy},
    {"CAT-15", Feature::kProtocols},
    {"CAT-16", Feature::kProperties},
    {"CLASS-07", Feature::kClassMethodLookup},
    {"CLASS-08", Feature::kClassMethodLookup},
    {"CLASS-14", Feature::kMethodHandles},
    {"CLASS-15", Feature::kMethodHandles},
    {"CLASS-16", Feature::kMethodHandles},
    {"CLASS-17", Feature::kResolvers},
    {"CLASS-18", Feature::kResolvers},
    {"CLASS-21", Feature::kKindOf},
    {"CLASS-24", Feature::kDisposeClass},
    {"CLASS-25", Feature::kAddIvar},
    {"CLASS-26", Feature::kAddIvar},
    {"CLASS-28", Feature::kCompiledIvars},
    {"CLASS-29", Feature::kDuplicateClass},
    {"CLASS-30", Feature::kAddProtocol},
    {"CLASS-31", Feature::kAddProperty},
    {"CLASS-34", Feature::kSetSuperclass},
    {"PROP-06", Feature::kSpecialisedSetters},
    {"PROP-10", Feature::kStructCopy},
    {"PROP-", Feature::kAccessors},
    {"SYNC-", Feature::kSync},
};

bool IsExported(const RuleInfo& rule, Features features) {
  if (rule.grade == Grade::kInternal && !features.Has(Feature::kInspection)) return false;
  return std::ranges::none_of(kNeeds, [&](const auto& need) {
    return rule.id.starts_with(need.first) && !features.Has(need.second);
  });
}

class Comparison {
 public:
  Comparison(const std::vector<std::string>& names, const std::vector<Report>& reports)
      : reports_(reports), table_{{"rule", "grade"}} {
    table_.front().insert(table_.front().end(), names.begin(), names.end());
    for (const RuleInfo& rule : Rules()) {
      if (IsFuzzed(rule)) AddRow(rule.id, &rule);
    }
    for (const FailureKind kind :
         {FailureKind::kCrash, FailureKind::kSanitizer, FailureKind::kLeak, FailureKind::kHang}) {
      AddRow(NameOf(kind), nullptr);
    }
  }

  const Table& table() const { return table_; }
  // Each row is a cell's number, a script and its signature.
  const Table& scripts() const { return scripts_; }

 private:
  void AddRow(std::string_view label, const RuleInfo* rule) {
    std::vector<std::string> row = {std::string(label),
                                    std::string(rule ? NameOf(rule->grade) : "")};
    for (const Report& report : reports_) {
      const std::string failing = FailingCell(label, report);
      row.push_back(failing.empty() ? std::string(QuietCell(rule, report)) : failing);
    }
    table_.push_back(std::move(row));
  }

  std::string FailingCell(std::string_view label, const Report& report) {
    const std::string number = fmt::format("[{}]", cells_ + 1);
    std::string word;
    for (const Standing standing : {Standing::kFinding, Standing::kDifference}) {
      for (const Entry* entry : report.With(standing)) {
        if (RuleLabel(entry->finding.failure) != label) continue;
        if (word.empty()) word = standing == Standing::kFinding ? "broken " : "differs ";
        scripts_.push_back({number, entry->path, entry->signature});
      }
    }
    if (word.empty()) return {};
    ++cells_;
    return word + number;
  }

  static std::string_view QuietCell(const RuleInfo* rule, const Report& report) {
    if (!rule) return "none seen";
    if (report.rule_counts[static_cast<size_t>(rule->rule)] != 0) return "holds";
    return IsExported(*rule, report.runtime.hello.features) ? "not checked" : "not exported";
  }

  const std::vector<Report>& reports_;
  Table table_;
  Table scripts_;
  int cells_ = 0;
};

// One run's options for each library, after making sure that all of them load.
std::vector<Options> PlanRuns(const Options& options, std::vector<std::string>& names) {
  std::vector<std::string> libraries = options.operands;
  if (!options.runtime.empty()) libraries.insert(libraries.begin(), options.runtime);
  std::vector<Options> runs;
  for (const std::string& library : libraries) {
    Options run = options;
    run.operands.clear();
    run.runtime = library == "objcref" ? "" : library;
    run.time = options.time.value_or(kDefaultSeconds) / static_cast<double>(libraries.size());
    std::string name = RemoteExecutor(run).runtime().hello.family;
    if (std::ranges::count(names, name) != 0) name += fmt::format("-{}", names.size() + 1);
    run.out = options.out + "/" + name;
    names.push_back(name);
    runs.push_back(std::move(run));
  }
  return runs;
}

std::string ComparisonMarkdown(const Comparison& comparison) {
  std::string text = "# Rules by runtime\n\n" + MarkdownTable(comparison.table());
  return comparison.scripts().empty() ? text
                                      : text + MarkdownBlock(AlignColumns(comparison.scripts()));
}

}  // namespace

ExitStatus CompareCommand(const Options& options) {
  std::vector<std::string> names;
  const std::vector<Options> runs = PlanRuns(options, names);
  const OutputFolder folder(options.out);
  std::vector<Report> reports;
  ExitStatus status = kNothingFound;
  for (size_t index = 0; index < runs.size() && !Interrupted(); ++index) {
    const Report& report = reports.emplace_back(RunCampaign(runs[index], /*quiet=*/true));
    Print(fmt::format("{}: {}. See {}/report.html\n", report.runtime.Title(), Verdict(report),
                      report.out));
    status = std::max(status, report.Status());
  }
  names.resize(reports.size());
  const Comparison comparison(names, reports);
  Print(fmt::format("\n{}\n{}", AlignColumns(comparison.table()),
                    AlignColumns(comparison.scripts())));
  WriteFile(folder.path() + "/compare.md", ComparisonMarkdown(comparison));
  return status;
}

}  // namespace objcfuzz
