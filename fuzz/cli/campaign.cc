#include "cli/campaign.h"

#include <sched.h>

#include <algorithm>
#include <random>
#include <set>

#include "cli/files.h"
#include "cli/fleet.h"
#include "cli/inputs.h"
#include "cli/leak_search.h"
#include "cli/ledger.h"
#include "cli/terminal.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

using Clock = std::chrono::steady_clock;

// How long past the budget engines may take to stop, and triage to finish.
constexpr double kStopSeconds = 1;
constexpr std::chrono::seconds kTriageGrace{3};

// Fires ever less often: after a share of the time run so far, within bounds.
class Ticker {
 public:
  Ticker(double shortest, double longest, double share)
      : shortest_(shortest), longest_(longest), share_(share), next_(shortest) {}

  bool Due(double seconds) {
    if (seconds < next_) return false;
    next_ = seconds + std::clamp(seconds * share_, shortest_, longest_);
    return true;
  }

 private:
  double shortest_;
  double longest_;
  double share_;
  double next_;
};

size_t AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Report EmptyReport(const Options& options, const Plan& plan, const OutputFolder& folder) {
  Report report{.runtime = plan.runtime(),
                .out = folder.path(),
                .seed = ChooseSeed(options),
                .jobs = options.jobs.value_or(AvailableCores()),
                .targets_left_out = plan.left_out()};
  for (const Operation& operation : Operations()) {
    if (plan.runtime().hello.features.Has(operation.needs)) continue;
    report.operations_left_out.push_back({std::string(operation.name), operation.needs});
  }
  return report;
}

class Campaign {
 public:
  Campaign(const Options& options, bool quiet)
      : options_(options),
        quiet_(quiet),
        known_(KnownFindings::Load(options.known)),
        plan_(options),
        folder_(options.out),
        report_(EmptyReport(options, plan_, folder_)),
        ledger_(folder_, known_, quiet, report_.entries) {}

  Report Run() {
    RemoveDamagedFiles();
    try {
      Fuzz();
    } catch (const std::exception&) {
      // The cause may be a full disk, on which the engines have left empty files.
      fleet_.reset();
      RemoveDamagedFiles();
      throw;
    }
    return Conclude();
  }

 private:
  void Fuzz() {
    ReproduceKnownFindings();
    fleet_.emplace(plan_, folder_, report_.jobs, report_.seed, options_.no_seeds);
    if (!quiet_) PrintOpening();
    start_ = Clock::now();
    ResumePending();
    while (Seconds() < budget_ && !Interrupted() && !HasEnough()) {
      const size_t lent = triage_.busy() && report_.jobs > 1 ? 1 : 0;
      const bool may_be_done = options_.stop_at_first && triage_.on_first_finding();
      fleet_->Schedule(may_be_done ? 0 : report_.jobs - lent, Seconds(), budget_);
      Attend();
      if (leak_ticker_.Due(Seconds()) && !triage_.busy()) SearchForLeaks();
      if (timeline_ticker_.Due(Seconds())) AddMoment();
    }
    StopFuzzing();
    FinishTriage();
  }

  double Seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  bool HasEnough() const { return options_.stop_at_first && report_.Status() == kFound; }

  void RemoveDamagedFiles() const {
    if (const size_t removed = folder_.RemoveDamagedFiles()) {
      Complain(fmt::format("removed {} from {}; a full disk or a killed run leaves such files",
                           Counted(removed, "half-written file"), folder_.path()));
    }
  }

  void PrintOpening() const {
    std::vector<std::string> names;
    size_t inputs = 0;
    for (const Plan::Item& item : plan_.items()) {
      names.emplace_back(item.target->name);
      inputs += FilesUnder(folder_.CorpusFolder(item.target->name)).size();
    }
    Print(fmt::format("Fuzzing {} for {:g} s on {}, seed {}\nTargets: {}\n",
                      report_.runtime.Title(), budget_, Counted(report_.jobs, "job"), report_.seed,
                      Join(names, ", ")));
    if (inputs != 0 && !options_.no_seeds) {
      Print(fmt::format("Resuming from {} in {}\n", Counted(inputs, "input"), folder_.path()));
    }
  }

  void ResumePending() {
    for (const std::string& file : folder_.PendingFiles()) {
      // With no failure to look for, triage takes whichever the script has.
      Candidate candidate{.script = DecodeBytes(ReadFile(file, kMaxScriptBytes))};
      triage_.Add({std::move(candidate), &plan_.runtime(), "an earlier run", 0, file});
    }
  }

  void Attend() {
    for (Engine& engine : fleet_->engines()) {
      while (std::optional<Candidate> candidate = engine.Poll()) Enqueue(*candidate, engine);
    }
    TakeResults();
    if (status_ticker_.Due(Seconds())) ShowProgress();
    fleet_->AwaitNews();
  }

  void TakeResults() {
    for (Triaged& result : triage_.TakeResults()) {
      // One that comes too late was cut short, and stays pending.
      if (!HasEnough()) ledger_.Record(std::move(result));
    }
  }

  void Enqueue(Candidate& candidate, const Engine& engine) {
    std::string file;
    if (signatures_seen_.insert(Signature(candidate.failure)).second) {
      try {
        file = folder_.SavePending(candidate.script);
      } catch (const std::exception& error) {
        Complain(error.what());  // Triage can still print it.
      }
    }
    triage_.Add({std::move(candidate), &engine.runtime(), std::string(engine.target().name),
                 Seconds() - engine.delay().count(), file});
  }

  void SearchForLeaks() {
    const auto is_leak = [](const Entry& entry) {
      return entry.finding.failure.kind == FailureKind::kLeak;
    };
    // Once there is a leak, most batches have it, and each is slow to shrink.
    if (std::ranges::any_of(report_.entries, is_leak) && !leak_repeat_ticker_.Due(Seconds()))
      return;
    for (const auto& [target, runtime] : plan_.items()) {
      if (runtime->sanitizer != Sanitizer::kAddress) continue;
      if (std::optional<Candidate> batch = leaks_.NextBatch(folder_.CorpusFolder(target->name))) {
        triage_.Add({std::move(*batch), runtime, std::string(target->name), Seconds()});
      }
    }
  }

  void AddMoment() {
    const size_t reached = fleet_->Tally(report_);
    report_.seconds = Seconds();
    report_.timeline.push_back({report_.seconds, report_.executions, reached});
  }

  void ShowProgress() {
    const size_t reached = fleet_->Tally(report_);
    const double seconds = std::min(Seconds(), budget_);
    ShowStatus(fmt::format(
        "[{:.0f}/{:.0f} s] {} scripts ({}/s), coverage {}, {}{}", seconds, budget_,
        Grouped(report_.executions),
        Grouped(static_cast<uint64_t>(static_cast<double>(report_.executions) / seconds)),
        Grouped(reached), report_.operations == 0 ? "starting" : Lowercase(Verdict(report_)),
        triage_.busy() ? ", triaging" : ""));
  }

  void StopFuzzing() {
    report_.interrupted = Interrupted();
    fleet_->Stop();
    const double limit = Seconds() + kStopSeconds;
    while (!fleet_->stopped() && Seconds() < limit) Attend();
    AddMoment();
  }

  void FinishTriage() {
    if (!HasEnough()) SearchForLeaks();
    triage_.Close(Clock::now() + kTriageGrace);
    while (!triage_.finished()) {
      if (HasEnough()) triage_.Close(Clock::now());
      Attend();
    }
    // The second call throws what stopped the thread, if anything did.
    TakeResults();
    TakeResults();
    fleet_.reset();
  }

  void ReproduceKnownFindings() {
    if (known_.all().empty()) return;
    RemoteExecutor executor(plan_.runtime());
    known_.Reproduce(executor);
  }

  void NoteFixedFindings() {
    for (const KnownFinding& known : known_.all()) {
      const auto was_found = [&](const Entry& entry) {
        return Lowercase(entry.signature) == Lowercase(known.signature);
      };
      if (known.script.empty() || known.failure || std::ranges::any_of(report_.entries, was_found))
        continue;
      report_.no_longer_failing.push_back(known.signature);
    }
  }

  Report Conclude() {
    ledger_.PromoteUnconfirmed(plan_.runtime());
    NoteFixedFindings();
    RemoveDamagedFiles();
    for (TargetTotals& target : report_.targets) {
      target.corpus_size = FilesUnder(folder_.CorpusFolder(target.name)).size();
    }
    report_.pending = folder_.PendingFiles().size();
    std::ranges::sort(report_.entries, {}, &Entry::seconds);
    folder_.SaveReports(report_);
    return report_;
  }

  const Options& options_;
  const bool quiet_;
  const double budget_ = options_.time.value_or(kDefaultSeconds);
  KnownFindings known_;
  const Plan plan_;
  const OutputFolder folder_;
  Report report_;
  Ledger ledger_;
  TriageQueue triage_{known_};
  std::optional<Fleet> fleet_;
  LeakSearch leaks_;
  std::set<std::string> signatures_seen_;
  Clock::time_point start_;
  Ticker status_ticker_ = HasLiveStatus() ? Ticker(0.2, 0.2, 0) : Ticker(5, 60, 0.5);
  Ticker timeline_ticker_{0.1, 600, 0.05};
  Ticker leak_ticker_{2, 30, 0.5};
  Ticker leak_repeat_ticker_{30, 3600, 1};
};

}  // namespace

uint64_t ChooseSeed(const Options& options) {
  return options.seed ? *options.seed : std::random_device()();
}

Report RunCampaign(const Options& options, bool quiet) {
  CatchInterrupts();
  return Campaign(options, quiet).Run();
}

}  // namespace objcfuzz
