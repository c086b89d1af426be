#include "cli/report.h"

namespace objcfuzz {
namespace {

std::string FactList(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) {
    text += fmt::format("- **{}:** {}\n", fact.label, EscapeMarkdown(fact.text));
  }
  return text + "\n";
}

std::string Section(std::string_view title, std::string_view text) {
  return text.empty() ? "" : fmt::format("## {}\n\n{}", title, MarkdownBlock(text));
}

}  // namespace

std::string EntryMarkdown(const Entry& entry, const Runtime& runtime) {
  const Finding& finding = entry.finding;
  std::string text = fmt::format("# {}\n\n", EscapeMarkdown(entry.signature));
  if (entry.standing == Standing::kDifference) {
    text += "This differs from Apple's runtime, but breaks no documented contract.\n\n";
  }
  if (entry.standing == Standing::kVariant)
    text += fmt::format("This is probably `{}` in another form.\n\n", entry.variant_of);
  text += FactList(FindingFacts(finding));
  text += Section("Script", PrintText(finding.script));
  text += Section("Events", finding.trace);
  text += Section("Output", finding.output);
  text += "## Found on\n\n" + FactList(RuntimeFacts(runtime));
  return text + Section("To replay", entry.command);
}

std::string ReportMarkdown(const Report& report) {
  std::string text = fmt::format("# objcfuzz: {}\n\n", Verdict(report));
  text += FactList(RuntimeFacts(report.runtime));
  text.pop_back();
  text += FactList(RunFacts(report));
  for (const Standing standing : kStandings) {
    const std::vector<const Entry*> entries = report.With(standing);
    if (!entries.empty())
      text += fmt::format("## {}\n\n", Counted(entries.size(), NameOf(standing)));
    for (const Entry* entry : entries) {
      text += fmt::format("<details{}><summary>{}</summary>\n\n{}</details>\n\n",
                          standing == Standing::kFinding ? " open" : "",
                          EscapeXml(entry->signature), MarkdownBlock(EntryText(*entry)));
    }
  }
  text += "## Targets\n\n" + MarkdownTable(TargetTable(report));
  for (const std::string& note : Notes(report)) text += fmt::format("- {}\n", EscapeMarkdown(note));
  return text;
}

}  // namespace objcfuzz
