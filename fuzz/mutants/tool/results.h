// What the trials found, as tables, JSON and a plot.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutants/tool/faults.h"
#include "mutants/tool/trial.h"

namespace objcfuzz::mutants {

// One fuzzer on one kind of build.
struct Column {
  std::string Title() const { return fuzzer + ", " + build; }
  // Each fault's median time, for those that have one, in ascending order.
  std::vector<double> TimesToFind() const;

  std::string fuzzer;
  std::string build;
  double time_limit;
  // By fault, one for each seed.
  std::map<std::string, std::vector<Result>> results;
};

// Nothing unless more than half of the seeds found the fault.
std::optional<double> MedianSeconds(std::span<const Result> results);

// In Markdown.
std::string FaultTable(std::span<const Fault> faults, std::span<const Column> columns);
std::string Summary(std::span<const Column> columns);

std::string ResultsJson(std::span<const Fault> faults, std::span<const Column> columns);
// Faults found against time.
std::string PlotSvg(std::span<const Column> columns);

}  // namespace objcfuzz::mutants
