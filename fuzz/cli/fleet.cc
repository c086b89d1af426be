#include "cli/fleet.h"

#include <poll.h>

#include <algorithm>

#include "cli/command_table.h"
#include "cli/files.h"

namespace objcfuzz {
namespace {

// Turns start short, so that no target waits long for its first, and grow to save on switching.
constexpr double kShortestTurn = 0.15;
constexpr double kLongestTurn = 1;
constexpr double kTurnPerSecondRun = 0.05;

std::vector<const Target*> NamedTargets(const std::vector<std::string>& names) {
  for (const std::string& name : names) RequireOneOf("target", name, TargetNames());
  std::vector<const Target*> targets;
  for (const Target& target : Targets()) {
    if (names.empty() || std::ranges::count(names, target.name) != 0) targets.push_back(&target);
  }
  return targets;
}

std::vector<std::string> CorpusFolders(const Target& target, const OutputFolder& folder,
                                       bool no_seeds) {
  const std::string corpus = folder.CorpusFolder(target.name);
  std::vector<std::string> folders = {corpus};
  // An empty folder inside hides the earlier corpus from this run, and this one's from no other.
  for (int number = 2; no_seeds && !FilesUnder(folders.front()).empty(); ++number) {
    folders.front() = fmt::format("{}/run{}", corpus, number);
  }
  MakeFolders(folders.front());
  if (!no_seeds && IsFolder(SeedFolder(target.name))) folders.push_back(SeedFolder(target.name));
  return folders;
}

void AddReached(const Engine& engine, std::vector<uint8_t>& reached) {
  const size_t size = engine.runtime().hello.counters;
  reached.resize(size);
  for (size_t index = 0; index < size; ++index) reached[index] |= engine.board().reached[index];
}

size_t CountReached(const std::vector<uint8_t>& reached) {
  return reached.size() - std::ranges::count(reached, 0);
}

void AddCounts(const Board& board, TargetTotals& totals, Report& report) {
  const Progress& progress = board.stage.progress;
  totals.executions += board.executions;
  report.undecided_histories += progress.undecided_histories;
  for (size_t code = 0; code < kOpCodes; ++code) {
    const uint64_t count = progress.operation_counts[code];
    totals.operations += count;
    report.operation_counts[code] += count;
  }
  for (size_t rule = 0; rule < kRuleSlots; ++rule) {
    report.rule_counts[rule] += progress.rule_counts[rule];
  }
}

}  // namespace

Plan::Plan(const Options& options) {
  for (const Target* target : NamedTargets(options.operands)) {
    const std::string_view built_in = options.runtime.empty() ? BuiltInLibrary(*target) : "";
    if (!runtimes_.contains(built_in)) {
      runtimes_[built_in] = RemoteExecutor(LocateRuntime(options, built_in)).runtime();
    }
    const Runtime& runtime = runtimes_[built_in];
    if (runtime.hello.features.Has(target->needs)) {
      items_.push_back({target, &runtime});
    } else {
      left_out_.push_back({std::string(target->name), target->needs});
    }
  }
  if (items_.empty()) {
    Fail("nothing to check: the target {} needs {}, which the runtime lacks",
         left_out_.front().name, Describe(left_out_.front().needs));
  }
}

Fleet::Fleet(const Plan& plan, const OutputFolder& folder, size_t jobs, uint64_t seed,
             bool no_seeds)
    : plan_(plan) {
  const size_t copies = (jobs + plan.items().size() - 1) / plan.items().size();
  std::map<const Target*, std::vector<std::string>> folders;
  for (const Plan::Item& item : plan.items()) {
    folders[item.target] = CorpusFolders(*item.target, folder, no_seeds);
  }
  Random random(seed);
  for (size_t copy = 0; copy < copies; ++copy) {
    for (const Plan::Item& item : plan.items()) {
      engines_.emplace_back(*item.runtime, *item.target,
                            EngineSettings{folders[item.target], copies > 1, random.Next()});
    }
  }
}

void Fleet::Schedule(size_t cores, double seconds, double total_seconds) {
  if (seconds >= turn_end_) {
    if (turn_end_ != 0) first_running_ = (first_running_ + cores) % engines_.size();
    const double fair_share = total_seconds / static_cast<double>(engines_.size());
    const double turn = std::clamp(seconds * kTurnPerSecondRun, kShortestTurn, kLongestTurn);
    turn_end_ = seconds + std::min(turn, fair_share);
  }
  size_t place = engines_.size() - first_running_;
  for (Engine& engine : engines_) {
    engine.Give(place++ % engines_.size() < cores ? Order::kRun : Order::kPause);
  }
}

void Fleet::Stop() {
  for (Engine& engine : engines_) engine.Give(Order::kStop);
}

bool Fleet::stopped() const {
  return std::ranges::all_of(engines_,
                             [](const Engine& engine) { return engine.descriptor() < 0; });
}

void Fleet::AwaitNews() const {
  std::vector<pollfd> watched;
  watched.reserve(engines_.size());
  for (const Engine& engine : engines_) watched.push_back({engine.descriptor(), POLLIN, 0});
  poll(watched.data(), watched.size(), 2 * Watchdog::kPeriod.count());
}

size_t Fleet::Tally(Report& report) const {
  report.executions = report.operations = report.undecided_histories = 0;
  report.operation_counts = {};
  report.rule_counts = {};
  report.targets.clear();
  std::vector<uint8_t> reached_by_all;
  for (const Plan::Item& item : plan_.items()) {
    TargetTotals totals{std::string(item.target->name)};
    std::vector<uint8_t> reached;
    for (const Engine& engine : engines_) {
      if (&engine.target() != item.target) continue;
      AddCounts(engine.board(), totals, report);
      AddReached(engine, reached);
      if (item.runtime == &plan_.runtime()) AddReached(engine, reached_by_all);
    }
    totals.counters_reached = CountReached(reached);
    report.executions += totals.executions;
    report.operations += totals.operations;
    report.targets.push_back(std::move(totals));
  }
  return CountReached(reached_by_all);
}

}  // namespace objcfuzz
