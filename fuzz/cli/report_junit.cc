#include "cli/report.h"

namespace objcfuzz {
namespace {

// One case for each target, and one for each thing found.
class Suite {
 public:
  explicit Suite(const Report& report) : report_(report) {
    for (const TargetTotals& target : report.targets) AddTarget(target);
    for (const LeftOut& target : report.targets_left_out) {
      Add("targets", target.name,
          Skipped(fmt::format("the runtime lacks {}", Describe(target.needs))));
    }
    for (const Entry& entry : report.entries) {
      if (entry.standing != Standing::kVariant) AddEntry(entry);
    }
  }

  std::string Xml() const {
    const std::string totals =
        fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", cases_,
                    report_.With(Standing::kFinding).size(), errors_, report_.seconds);
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="objcfuzz" {0}>
<testsuite name="{1}" {0} skipped="{2}">
{3}</testsuite>
</testsuites>
)",
                       totals, EscapeXml(report_.runtime.Title()), skipped_, body_);
  }

 private:
  void Add(std::string_view group, std::string_view name, std::string_view contents) {
    ++cases_;
    body_ += fmt::format("<testcase classname=\"objcfuzz.{}\" name=\"{}\">{}</testcase>\n", group,
                         EscapeXml(name), contents);
  }

  std::string Skipped(std::string_view reason) {
    ++skipped_;
    return fmt::format("<skipped message=\"{}\"/>", EscapeXml(reason));
  }

  void AddTarget(const TargetTotals& target) {
    if (report_.Status() == kUnusable) {
      ++errors_;
      return Add("targets", target.name, "<error message=\"nothing was checked\"/>");
    }
    if (target.operations == 0) return Add("targets", target.name, Skipped("nothing was checked"));
    Add("targets", target.name,
        fmt::format("<system-out>{}</system-out>", Counted(target.operations, "operation")));
  }

  void AddEntry(const Entry& entry) {
    const std::string text = EscapeXml(EntryText(entry));
    Add("findings", entry.id,
        entry.standing == Standing::kFinding
            ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                          RuleLabel(entry.finding.failure), EscapeXml(entry.signature), text)
            : fmt::format("{}<system-out>{}</system-out>",
                          Skipped(fmt::format("{}: {}", NameOf(entry.standing), entry.signature)),
                          text));
  }

  const Report& report_;
  std::string body_;
  int cases_ = 0;
  int skipped_ = 0;
  int errors_ = 0;
};

}  // namespace

std::string ReportJunit(const Report& report) { return Suite(report).Xml(); }

}  // namespace objcfuzz
