#include "mutants/tool/results.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/strings.h"

namespace objcfuzz::mutants {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
// A shorter time says more about starting a process than about searching.
constexpr double kSlowForTextbook = 1;

// Of an even number, the larger of the middle two.
double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string MedianText(const std::vector<double>& values, int decimals) {
  return values.empty() ? "" : fmt::format("{:.{}f}", Median(values), decimals);
}

std::string TimeCell(const Column& column, const Fault& fault) {
  const auto entry = column.results.find(fault.name);
  if (entry == column.results.end()) return "";
  const std::vector<Result>& results = entry->second;
  const std::optional<double> seconds = MedianSeconds(results);
  std::string text = seconds ? fmt::format("{:.2f}", *seconds) : "missed";
  const size_t found = std::ranges::count_if(results, [](auto& each) { return !!each.seconds; });
  if (found != 0 && found != results.size()) text += fmt::format(" ({}/{})", found, results.size());
  return text;
}

struct Shrinking {
  void Add(std::span<const Result> results) {
    for (const Result& result : results) {
      if (result.steps == 0) continue;
      steps.push_back(static_cast<double>(result.steps));
      seconds.push_back(result.shrink_seconds);
    }
    if (results.size() < 2 || std::ranges::count(results, 0U, &Result::steps) != 0) return;
    ++compared;
    alike += std::ranges::count(results, results[0].script, &Result::script) == std::ssize(results);
  }

  std::vector<double> steps;
  std::vector<double> seconds;
  // Faults that all of several seeds found, and those of them with one script from all.
  size_t compared = 0;
  size_t alike = 0;
};

std::vector<std::string> SummaryRow(const Column& column) {
  Shrinking shrinking;
  for (const auto& [name, results] : column.results) shrinking.Add(results);
  const std::vector<double> times = column.TimesToFind();
  return {column.Title(),
          fmt::format("{} of {}", times.size(), column.results.size()),
          fmt::format("{:g}", column.time_limit),
          MedianText(times, 2),
          times.empty() ? "" : fmt::format("{:.2f}", times.back()),
          MedianText(shrinking.steps, 0),
          MedianText(shrinking.seconds, 2),
          shrinking.compared ? fmt::format("{} of {}", shrinking.alike, shrinking.compared) : ""};
}

std::string AgainstTextbook(const Column& ours, const Column& textbook) {
  std::vector<double> ratios;
  for (const auto& [name, results] : textbook.results) {
    const std::optional<double> theirs = MedianSeconds(results);
    if (!theirs || *theirs <= kSlowForTextbook) continue;
    ratios.push_back(*theirs / MedianSeconds(ours.results.at(name)).value_or(INFINITY));
  }
  std::string text = fmt::format("\nThe textbook fuzzer ({}) needs over {:g} s for {}", ours.build,
                                 kSlowForTextbook, Counted(ratios.size(), "fault"));
  if (ratios.empty()) return text + ".\n";
  return text + fmt::format("; objcfuzz finds them {:.1f}x sooner (median).\n", Median(ratios));
}

Json ResultJson(const Result& result) {
  return {{"seconds", result.seconds ? Json(*result.seconds) : Json()},
          {"executions", result.executions},
          {"rule", result.rule},
          {"steps", result.steps},
          {"shrink_seconds", result.shrink_seconds},
          {"script", result.script}};
}

}  // namespace

std::optional<double> MedianSeconds(std::span<const Result> results) {
  std::vector<double> times;
  for (const Result& result : results) times.push_back(result.seconds.value_or(INFINITY));
  const double median = Median(times);
  return std::isinf(median) ? std::nullopt : std::optional(median);
}

std::vector<double> Column::TimesToFind() const {
  std::vector<double> times;
  for (const auto& [name, trials] : results) {
    if (const std::optional<double> seconds = MedianSeconds(trials)) times.push_back(*seconds);
  }
  std::ranges::sort(times);
  return times;
}

std::string FaultTable(std::span<const Fault> faults, std::span<const Column> columns) {
  Table table = {{"Fault"}};
  for (const Column& column : columns) table[0].push_back(column.Title());
  table[0].insert(table[0].end(), {"Steps", "Reported as"});
  for (const Fault& fault : faults) {
    std::vector<std::string>& row = table.emplace_back(1, EscapeMarkdown(fault.name));
    Shrinking shrinking;
    std::vector<std::string> rules;
    for (const Column& column : columns) {
      row.push_back(TimeCell(column, fault));
      if (!column.results.contains(fault.name)) continue;
      shrinking.Add(column.results.at(fault.name));
      for (const Result& result : column.results.at(fault.name)) {
        if (result.rule.empty() || std::ranges::count(rules, result.rule) != 0) continue;
        rules.push_back(result.rule);
      }
    }
    row.insert(row.end(), {MedianText(shrinking.steps, 0), Join(rules, ", ")});
  }
  return MarkdownTable(table);
}

std::string Summary(std::span<const Column> columns) {
  Table table = {{"Fuzzer, build", "Found", "Limit (s)", "Median (s)", "Slowest (s)",
                  "Median steps", "Median shrink (s)", "Same script from all seeds"}};
  std::string comparisons;
  for (const Column& column : columns) {
    table.push_back(SummaryRow(column));
    for (const Column& other : columns) {
      if (column.fuzzer != "named" || other.fuzzer != "textbook") continue;
      if (column.build == other.build) comparisons += AgainstTextbook(column, other);
    }
  }
  return MarkdownTable(table) + comparisons;
}

std::string ResultsJson(std::span<const Fault> faults, std::span<const Column> columns) {
  Json json = {{"format", kFormatVersion}};
  for (const Column& column : columns) json["time_limits"][column.Title()] = column.time_limit;
  for (const Fault& fault : faults) {
    Json entry = {{"name", fault.name},
                  {"fault", fault.sentence},
                  {"target", fault.target},
                  {"rule", fault.rule}};
    for (const Column& column : columns) {
      if (!column.results.contains(fault.name)) continue;
      for (const Result& result : column.results.at(fault.name)) {
        entry["trials"][column.Title()].push_back(ResultJson(result));
      }
    }
    json["faults"].push_back(std::move(entry));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace objcfuzz::mutants
