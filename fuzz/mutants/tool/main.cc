// `./run mutants`: measures how soon each fuzzer finds faults planted in objcref.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <thread>

#include "cli/files.h"
#include "cli/strings.h"
#include "mutants/tool/results.h"
#include "mutants/tool/shell.h"
#include "mutants/tool/workshop.h"
#include "script/targets.h"

namespace objcfuzz::mutants {
namespace {

constexpr double kAnyLimit = 30;
constexpr double kUsualLimit = 10;
constexpr double kMechanicalLimit = 5;
constexpr double kControlSeconds = 2;
constexpr size_t kQuickSample = 40;
constexpr size_t kMostVerifiedSteps = 8;

struct Settings {
  std::vector<std::string> filters;
  std::vector<std::string> fuzzers;
  std::vector<std::string> builds;
  std::string patches = SOURCE_ROOT "/fuzz/mutants";
  std::string textbook;
  std::string out = "mutants-out";
  std::optional<double> time;
  std::optional<size_t> seeds;
  uint64_t seed = 1;
  size_t jobs = std::max(1U, std::thread::hardware_concurrency());
  size_t sample = 0;
  size_t mechanical = 0;
  bool quick = false;
  bool apply_only = false;
  bool verify = false;
};

void Declare(CLI::App& app, Settings& to) {
  const std::vector<std::string> fuzzers(std::begin(kFuzzers), std::end(kFuzzers));
  app.add_option("NAME", to.filters, "Only the faults whose names contain one of these");
  app.add_option("--fuzzers", to.fuzzers, "With commas between (default: all)")
      ->check(CLI::IsMember(fuzzers))
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--builds", to.builds, "With sanitizers and coverage, or neither (default: both)")
      ->check(CLI::IsMember({"coverage", "plain"}))
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--textbook", to.textbook, "The textbook fuzzer's source")
      ->check(CLI::ExistingFile);
  app.add_option("--seeds", to.seeds, "Trials of each fuzzer on each fault (default: 3)")
      ->check(CLI::Range(1, 1000));
  app.add_option("--seed", to.seed, "The first seed (default: 1)");
  app.add_option("--time", to.time, "Seconds for a trial (default: 30 for any, else 10)")
      ->check(CLI::Range(0.1, 86400.0));
  app.add_option("--sample", to.sample, "Only this many faults, evenly spaced");
  app.add_flag("--quick", to.quick, fmt::format("--sample {} --seeds 1", kQuickSample));
  app.add_option("--mechanical", to.mechanical,
                 "This many random one-line changes in place of the patches, 5 s each");
  app.add_option("--patches", to.patches, "Another folder of patches")
      ->check(CLI::ExistingDirectory);
  app.add_option("--jobs", to.jobs, "Cores to use (default: all)")->check(CLI::Range(1, 1024));
  app.add_option("--out", to.out, "The folder for the results (default: mutants-out)");
  app.add_flag("--apply-only", to.apply_only, "Only check that each patch applies");
  app.add_flag("--verify", to.verify, "Fail unless each is found under its rule, in a few steps");
}

void FillDefaults(Settings& settings) {
  if (settings.quick && settings.sample == 0) settings.sample = kQuickSample;
  if (!settings.seeds) settings.seeds = settings.quick || settings.mechanical ? 1 : 3;
  if (settings.mechanical != 0) {
    if (settings.fuzzers.empty()) settings.fuzzers = {"any"};
    if (settings.builds.empty()) settings.builds = {"coverage"};
    if (!settings.time) settings.time = kMechanicalLimit;
  }
  if (settings.builds.empty()) settings.builds = {"coverage", "plain"};
  if (settings.fuzzers.empty()) {
    settings.fuzzers.assign(std::begin(kFuzzers), std::end(kFuzzers));
    if (settings.textbook.empty()) std::erase(settings.fuzzers, "textbook");
  }
  if (settings.textbook.empty() && std::ranges::count(settings.fuzzers, "textbook") != 0) {
    Fail("the textbook fuzzer needs --textbook SOURCE");
  }
}

// With coverage, the variant that `objcfuzz fuzz` itself gives the fault's target.
std::string Variant(const Fault& fault, std::string_view build) {
  if (build == "plain") return "objcref";
  const Target* target = FindTarget(fault.target);
  if (!target || target->threading == Threading::kScheduled) return "objcref-sched";
  return target->threading ? "objcref-tsan" : "objcref-asan";
}

bool Attempts(std::string_view fuzzer, const Fault& fault) {
  if (fuzzer == "textbook") return fault.target == "associations";
  const Target* target = FindTarget(fault.target);
  if (fuzzer == "check") return !target || !target->threading;
  return fuzzer == "any" || target;
}

class Measurement {
 public:
  explicit Measurement(const Settings& settings) : settings_(settings), workshop_(settings.jobs) {}

  int Run() {
    settings_.mechanical != 0 ? DrawMechanicalFaults() : BuildPatches();
    if (!settings_.textbook.empty()) {
      Require({COMPILER, "-std=c++20", "-O2", "-fsanitize=fuzzer,address,undefined",
               settings_.textbook, "-o", textbook_});
    }
    for (const std::string& build : settings_.builds) {
      RunControl(build);
      for (const std::string& fuzzer : settings_.fuzzers) Measure(fuzzer, build);
    }
    if (columns_.empty()) Fail("none of these fuzzers applies to these faults");
    Report();
    return settings_.verify && !Verify() ? 1 : 0;
  }

 private:
  static Fault Unchanged(const Fault& like) { return {.name = "unchanged", .target = like.target}; }

  void Build(const Fault& fault) {
    for (const std::string& build : settings_.builds) Library(fault, build);
  }
  std::string Library(const Fault& fault, const std::string& build) {
    return workshop_.Library(fault, Variant(fault, build));
  }

  void BuildPatches() {
    const std::vector<Fault> all = ReadFaults(settings_.patches, settings_.filters);
    const size_t count = settings_.sample ? std::min(settings_.sample, all.size()) : all.size();
    for (size_t i = 0; i < count; ++i) faults_.push_back(all[i * all.size() / count]);
    std::cerr << "Building " << Counted(count, "fault") << "\n";
    InParallel(count, settings_.jobs, [&](size_t index) { Build(faults_[index]); });
  }

  void DrawMechanicalFaults() {
    const std::vector<Fault> all = MechanicalFaults(settings_.seed);
    std::cerr << "Building " << settings_.mechanical << " of " << all.size() << " changes\n";
    // Some do not compile, and the next in the draw take their places.
    for (std::span<const Fault> left = all;
         faults_.size() < settings_.mechanical && !left.empty();) {
      const auto batch = left.first(std::min(left.size(), settings_.mechanical - faults_.size()));
      left = left.subspan(batch.size());
      std::vector<uint8_t> compiles(batch.size(), 1);
      InParallel(batch.size(), settings_.jobs, [&](size_t index) {
        try {
          Build(batch[index]);
        } catch (const DoesNotCompile&) {
          compiles[index] = 0;
        }
      });
      for (size_t index = 0; index < batch.size(); ++index) {
        if (compiles[index]) faults_.push_back(batch[index]);
      }
    }
  }

  Result Try(const std::string& fuzzer, const Fault& fault, const std::string& build, uint64_t seed,
             double time_limit) {
    const std::string folder = fmt::format("{}/trials/{}", WORK_FOLDER, fault.name);
    RemoveTree(folder);
    MakeFolders(folder);
    Result result = RunTrial(
        {fuzzer, Library(fault, build), fault.target, textbook_, folder, seed, time_limit});
    if (result.steps != 0 && !fault.patch.empty()) {
      RequirePassing(result.script, Library(Unchanged(fault), build), folder);
    }
    RemoveTree(folder);
    return result;
  }

  // A harness that always failed would otherwise seem to find every fault.
  void RunControl(const std::string& build) {
    for (const Fault& fault : faults_) Library(Unchanged(fault), build);
    const Result result =
        Try("any", Unchanged(faults_.front()), build, settings_.seed, kControlSeconds);
    if (result.seconds) Fail("the unchanged runtime fails ({}):\n{}", result.rule, result.script);
  }

  void Measure(const std::string& fuzzer, const std::string& build) {
    const bool is_any = fuzzer == "any";
    Column column{fuzzer, build, settings_.time.value_or(is_any ? kAnyLimit : kUsualLimit)};
    for (const Fault& fault : faults_) {
      if (Attempts(fuzzer, fault)) column.results[fault.name] = {};
    }
    const size_t threads =
        is_any ? std::max<size_t>(1, settings_.jobs / kCoresOfAny) : settings_.jobs;
    InParallel(faults_.size(), threads, [&](size_t index) {
      const Fault& fault = faults_[index];
      if (!Attempts(fuzzer, fault)) return;
      std::vector<Result>& results = column.results.at(fault.name);
      for (size_t i = 0; i < *settings_.seeds; ++i) {
        results.push_back(Try(fuzzer, fault, build, settings_.seed + i, column.time_limit));
      }
      const std::optional<double> seconds = MedianSeconds(results);
      std::cerr << fmt::format("{}: {} {}\n", column.Title(), fault.name,
                               seconds ? fmt::format("{:.2f} s", *seconds) : "missed");
    });
    if (column.results.empty()) return;
    columns_.push_back(std::move(column));
    Save();
  }

  // After each column, so that an interrupted run leaves what it has measured.
  void Save() const {
    WriteFile(settings_.out + "/results.md", Tables());
    WriteFile(settings_.out + "/results.json", ResultsJson(faults_, columns_));
    WriteFile(settings_.out + "/found.svg", PlotSvg(columns_));
  }

  std::string Tables() const { return FaultTable(faults_, columns_) + "\n" + Summary(columns_); }

  void Report() const {
    std::cout << Tables() << "\nWrote results.md, results.json and found.svg in " << settings_.out
              << "\n";
    if (settings_.mechanical == 0) return;
    const std::string folder = fmt::format("{}/survivors-{}", settings_.out, settings_.seed);
    for (const Fault& fault : faults_) {
      if (MedianSeconds(columns_.front().results.at(fault.name))) continue;
      WriteFile(fmt::format("{}/{}.patch", folder, fault.name), fault.patch);
    }
    std::cout << "Any changes that survived are patches in " << folder << "\n";
  }

  // Most faults break several rules, and which shows first is a matter of chance.
  bool Verify() const {
    bool sound = true;
    for (const Fault& fault : faults_) {
      if (!columns_.front().results.contains(fault.name)) continue;
      const std::vector<Result>& results = columns_.front().results.at(fault.name);
      const auto is_expected = [&](const Result& result) {
        return (fault.rule.empty() || result.rule == fault.rule) && result.steps > 0 &&
               result.steps <= kMostVerifiedSteps;
      };
      if (MedianSeconds(results) && std::ranges::any_of(results, is_expected)) continue;
      std::cout << fmt::format("{}: no seed gave {} in at most {} steps\n{}", fault.name,
                               fault.rule, kMostVerifiedSteps, results.front().script);
      sound = false;
    }
    return sound;
  }

  const Settings& settings_;
  const std::string textbook_ = WORK_FOLDER "/textbook";
  Workshop workshop_;
  std::vector<Fault> faults_;
  std::vector<Column> columns_;
};

int CheckThatPatchesApply(const Settings& settings) {
  const std::vector<Fault> faults = ReadFaults(settings.patches, settings.filters);
  size_t stale = 0;
  for (const Fault& fault : faults) {
    try {
      Plant(fault, WORK_FOLDER "/applied");
    } catch (const std::runtime_error& error) {
      std::cout << error.what();
      ++stale;
    }
  }
  std::cout << faults.size() - stale << " of " << faults.size() << " patches apply\n";
  return stale == 0 ? 0 : 1;
}

int Main(int argc, char** argv) {
  CLI::App app("Plants faults in objcref, and times each fuzzer on them.", "./run mutants");
  Settings settings;
  Declare(app, settings);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  FillDefaults(settings);
  return settings.apply_only ? CheckThatPatchesApply(settings) : Measurement(settings).Run();
}

}  // namespace
}  // namespace objcfuzz::mutants

int main(int argc, char** argv) {
  try {
    return objcfuzz::mutants::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "mutants: " << error.what() << "\n";
    return 2;
  }
}
