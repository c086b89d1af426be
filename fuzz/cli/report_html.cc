#include <algorithm>
#include <cmath>

#include "cli/report.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --text: #1f2328; --page: #fff; --soft: #59636e; --line: #d1d9e0;
  --panel: #f6f8fa; --bad: #cf222e; --good: #1a7f37; --warn: #9a6700; --bar: #0969da; }
@media (prefers-color-scheme: dark) { :root { --text: #e6edf3; --page: #0d1117; --soft: #9198a1;
  --line: #3d444d; --panel: #151b23; --bad: #ff7b72; --good: #3fb950; --warn: #d29922;
  --bar: #4493f8; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; border-bottom: 1px solid var(--line); font-size: 1.25rem; }
.bad { color: var(--bad); } .good { color: var(--good); } .idle { color: var(--warn); }
.soft, dt, th { color: var(--soft); font-weight: normal; }
dl { display: grid; grid-template-columns: 6rem 1fr; gap: .1rem 1rem; }
dd { margin: 0; overflow-wrap: anywhere; }
pre { background: var(--panel); padding: .6rem .8rem; overflow: auto; max-height: 32rem;
  font-size: 13px; border-radius: 6px; }
summary { cursor: pointer; }
.entry { border: 1px solid var(--line); border-radius: 6px; padding: .5rem .8rem; margin: .6rem 0; }
.entry > summary { font-weight: 600; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .15rem 1.2rem .15rem 0; vertical-align: top; }
.counts td:nth-child(-n+2) { white-space: nowrap; }
.counts td:nth-child(2), .totals :is(td, th):not(:first-child) { text-align: right;
  font-variant-numeric: tabular-nums; }
.bar { width: 7rem; } .bar div { height: .6rem; margin-top: .45rem; background: var(--bar); }
svg { width: 100%; height: auto; } svg text { fill: var(--soft); font-size: 12px; }
svg line { stroke: var(--line); } svg circle { fill: var(--bad); }
svg polyline { fill: none; stroke: var(--bar); stroke-width: 2; }
</style>
)";

// The plot's area within its 900 by 240 picture.
constexpr double kLeft = 60;
constexpr double kRight = 870;
constexpr double kTop = 12;
constexpr double kBottom = 212;
constexpr int kGridLines = 4;

std::string FactList(const std::vector<Fact>& facts) {
  std::string html = "<dl>";
  for (const Fact& fact : facts) {
    html += fmt::format("<dt>{}</dt><dd>{}</dd>", fact.label, EscapeXml(fact.text));
  }
  return html + "</dl>\n";
}

std::string Folded(std::string_view title, std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("<details><summary>{}</summary><pre>{}</pre></details>", title,
                     EscapeXml(text));
}

std::string EntryHtml(const Entry& entry) {
  const Finding& finding = entry.finding;
  return fmt::format(
      "<details class=\"entry\" id=\"{}\"{}><summary>{} <span class=\"soft\">after {:.1f} s</span>"
      "</summary>{}<pre>{}</pre>{}{}<pre>{}</pre></details>\n",
      entry.id, entry.standing == Standing::kFinding ? " open" : "", EscapeXml(entry.signature),
      entry.seconds, FactList(FindingFacts(finding)), EscapeXml(PrintSteps(finding.script)),
      Folded("Events", finding.trace), Folded("Output", finding.output), EscapeXml(entry.command));
}

// The least number from `value` up that gives each grid line a round label.
double RoundedLimit(double value) {
  const double step = std::max(value, 1.0 * kGridLines) / kGridLines;
  const double unit = std::pow(10, std::floor(std::log10(step)));
  return std::ceil(step / unit) * unit * kGridLines;
}

std::string CoveragePlot(const Report& report) {
  if (report.timeline.empty()) return {};
  const double most = RoundedLimit(static_cast<double>(report.timeline.back().counters_reached));
  const double end = std::max(report.seconds, 0.1);
  const auto x = [&](double seconds) { return kLeft + (kRight - kLeft) * seconds / end; };
  const auto y = [&](double count) { return kBottom - (kBottom - kTop) * count / most; };
  std::string svg = R"(<svg viewBox="0 0 900 240" role="img" aria-label="Coverage over time">)";
  for (int line = 0; line <= kGridLines; ++line) {
    const double count = most * line / kGridLines;
    const double seconds = end * line / kGridLines;
    svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                       R"(<text x="{0}" y="{2:.1f}" dx="-8" dy="4" text-anchor="end">{3}</text>)"
                       R"(<text x="{4:.1f}" y="232" text-anchor="middle">{5:.1f} s</text>)",
                       kLeft, kRight, y(count), Grouped(static_cast<uint64_t>(count)), x(seconds),
                       seconds);
  }
  svg += fmt::format("<polyline points=\"{},{}", kLeft, kBottom);
  for (const Moment& moment : report.timeline) {
    svg += fmt::format(" {:.1f},{:.1f}", x(moment.seconds),
                       y(static_cast<double>(moment.counters_reached)));
  }
  svg += "\"/>";
  for (const Entry* entry : report.With(Standing::kFinding)) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="4"><title>{}</title></circle>)",
                       x(entry->seconds), kBottom, EscapeXml(entry->signature));
  }
  return fmt::format("<h2>Coverage over time</h2><p class=\"soft\">{} reached.{}</p>{}</svg>\n",
                     report.runtime.hello.code.empty() ? "Oracle states" : "Edges of the runtime",
                     report.Status() == kFound ? " Dots mark the findings." : "", svg);
}

std::string TargetsHtml(const Report& report) {
  std::string html = R"(<h2>Targets</h2><div class="wide"><table class="totals">)";
  const char* cell = "th";
  for (const auto& row : TargetTable(report)) {
    html += "<tr>";
    for (const std::string& text : row)
      html += fmt::format("<{0}>{1}</{0}>", cell, EscapeXml(text));
    html += "</tr>";
    cell = "td";
  }
  html += "</table></div><ul>";
  for (const std::string& note : Notes(report)) html += "<li>" + EscapeXml(note) + "</li>";
  return html + "</ul>\n";
}

struct Count {
  std::string_view name;
  uint64_t times;
  std::string_view meaning;
  bool left_out = false;
};

std::string CountsHtml(std::string_view title, const std::vector<Count>& counts) {
  const auto length = [](uint64_t times) { return std::log1p(static_cast<double>(times)); };
  const double longest = std::max(1.0, length(std::ranges::max(counts, {}, &Count::times).times));
  std::string rows;
  size_t exercised = 0;
  for (const Count& count : counts) {
    exercised += count.times != 0 ? 1 : 0;
    const char* none = count.left_out ? "<span class=\"soft\">left out</span>"
                                      : "<span class=\"idle\">never</span>";
    rows += fmt::format(
        "<tr><td>{}</td><td>{}</td><td class=\"bar\"><div style=\"width:{:.0f}%\"></div></td>"
        "<td class=\"soft\">{}</td></tr>\n",
        count.name, count.times != 0 ? Grouped(count.times) : none,
        100 * length(count.times) / longest, EscapeXml(count.meaning));
  }
  return fmt::format(
      "<h2>{}: {} of {} exercised</h2><p class=\"soft\">The bars are on a log scale.</p>"
      "<div class=\"wide\"><table class=\"counts\">{}</table></div>\n",
      title, exercised, counts.size(), rows);
}

std::string ExerciseHtml(const Report& report) {
  std::vector<Count> operations;
  for (const Operation& operation : Operations()) {
    if (operation.op == Op::kNextScript) continue;
    operations.push_back({operation.name,
                          report.operation_counts[static_cast<size_t>(operation.op)],
                          operation.summary, !report.runtime.hello.features.Has(operation.needs)});
  }
  std::vector<Count> rules;
  for (const RuleInfo& rule : Rules()) {
    if (!IsFuzzed(rule)) continue;
    rules.push_back({rule.id, report.rule_counts[static_cast<size_t>(rule.rule)], rule.sentence});
  }
  return CountsHtml("Operations", operations) + CountsHtml("Rules", rules);
}

}  // namespace

std::string ReportHtml(const Report& report) {
  std::vector<Fact> facts = RuntimeFacts(report.runtime);
  for (Fact& fact : RunFacts(report)) facts.push_back(std::move(fact));
  std::string html = fmt::format(
      "{0}<title>objcfuzz: {1}</title></head><body>\n<h1>objcfuzz: <span class=\"{2}\">{1}</span>"
      "</h1>\n{3}",
      kHead, Verdict(report), report.Status() == kNothingFound ? "good" : "bad", FactList(facts));
  for (const Standing standing : kStandings) {
    const std::vector<const Entry*> entries = report.With(standing);
    if (!entries.empty()) html += "<h2>" + Counted(entries.size(), NameOf(standing)) + "</h2>\n";
    for (const Entry* entry : entries) html += EntryHtml(*entry);
  }
  return html + CoveragePlot(report) + TargetsHtml(report) + ExerciseHtml(report) +
         "</body></html>\n";
}

}  // namespace objcfuzz
