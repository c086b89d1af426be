#include "execute/triage.h"

#include <algorithm>
#include <utility>

#include "execute/batch.h"
#include "execute/cause.h"
#include "script/rewrite.h"
#include "script/schedules.h"

namespace objcfuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kConfirmAttempts = 4;
// A failure that does not always replay gets this many runs for each step of shrinking.
constexpr int kFlakyAttempts = 3;
// Replays are counted until this many in a row fail from the start, or else to kMaxReplays.
constexpr int kSteadyReplays = 3;
constexpr int kMaxReplays = 10;

// Each failure of another kind costs a new process, so a wide search gives up after this many.
constexpr int kMostStrayFailures = 150;

struct GiveUp {};

// A script, and its run that failed.
struct Failing {
  Script script;
  Outcome outcome;
};

class Triager {
 public:
  Triager(ScriptExecutor& executor, const Candidate& candidate, const TriageSettings& settings)
      : executor_(executor),
        candidate_(candidate),
        settings_(settings),
        failure_(candidate.failure) {}

  std::optional<Finding> Run() {
    const Clock::time_point start = Clock::now();
    const std::optional<Failing> confirmed = Confirm();
    if (!confirmed) return Unconfirmed();
    const Outcome& outcome = confirmed->outcome;
    const Candidate first = CanonicalCandidate(*outcome.Find(failure_), confirmed->script, outcome);
    failure_ = first.failure;
    Script smallest =
        MakeExplicit(ShrinkFailing(first.script, /*allow_sweep=*/true, settings_.search));
    if (const std::optional<Failing> serial = FindSerialFailure(smallest)) {
      smallest = MakeExplicit(ShrinkFailing(serial->outcome.StepsThatRan(serial->script),
                                            /*allow_sweep=*/true, settings_.search));
    }
    const Clock::duration shrink_time = Clock::now() - start;

    Finding finding = Measure(std::move(smallest));
    // Shrinking judges hangs in haste, and may have followed luck.
    if (finding.replays == 0) {
      cut_short_ = true;
      failure_ = first.failure;
      finding = Measure(first.script);
    }
    if (finding.replays == 0 && is_hang()) return std::nullopt;
    if (finding.replays == 0) {
      // Only the run that confirmed it is left to show.
      finding.failure = first.failure;
      finding.output = first.output;
      ++finding.replays;
      ++finding.attempts;
    }
    FindIngredients(executor_, finding.script, finding.failure);
    finding.fully_shrunk = !cut_short_;
    finding.stands_in = settings_.may_stand_in && !IsAsBad(finding.failure, first.failure);
    finding.original_steps = first.script.size();
    finding.shrink_time = shrink_time;
    return finding;
  }

 private:
  bool is_hang() const { return failure_.kind == FailureKind::kHang; }
  // Unless it happens again, it is no evidence of a fault.
  bool is_guess() const {
    return is_hang() || failure_.kind == FailureKind::kLeak || failure_.symptom.empty() ||
           failure_.symptom == "SIGKILL";
  }

  ExecuteOptions Options(Isolation isolation, std::chrono::milliseconds hang_limit) const {
    return {.isolation = isolation,
            .hang_limit = hang_limit,
            .check_leaks = failure_.kind == FailureKind::kLeak};
  }

  std::optional<Failing> Confirm() {
    Script joined = candidate_.history;
    joined.insert(joined.end(), candidate_.script.begin(), candidate_.script.end());
    std::optional<Failing> other;
    for (int attempt = 0; attempt < kConfirmAttempts; ++attempt) {
      const Isolation isolation = attempt == 0 ? Isolation::kFresh : Isolation::kRelaunched;
      for (const Script* script : {&candidate_.script, &std::as_const(joined)}) {
        if (script == &joined && candidate_.history.empty()) continue;
        Outcome outcome = executor_.Run(*script, Options(isolation, kSureHangLimit));
        // Leaks come last, since a runtime's usual ones would hide what the script was saved for.
        if (failure_.symptom.empty() && outcome.failures.empty()) {
          outcome = executor_.Run(*script, {.isolation = isolation, .check_leaks = true});
        }
        if (failure_.symptom.empty() && !outcome.failures.empty())
          failure_ = outcome.failures.back();
        if (outcome.Find(failure_)) return Failing{*script, std::move(outcome)};
        if (outcome.fatal() && !other) other = Failing{*script, std::move(outcome)};
      }
      attempts_per_step_ = kFlakyAttempts;
      if (other || is_guess() || settings_.out_of_time()) break;
    }
    // Memory errors seldom show twice in the same way: follow the one that a new process shows.
    if (other) failure_ = *other->outcome.fatal();
    return other;
  }

  // If the smallest script also goes wrong without threads, they are not to blame.
  std::optional<Failing> FindSerialFailure(const Script& script) {
    for (Script& serial : Serialisations(script)) {
      Outcome outcome = executor_.Run(serial, Options(Isolation::kFresh, kSureHangLimit));
      for (const Failure& failure : outcome.failures) {
        if (IsDifference(failure) && !IsDifference(failure_)) continue;
        failure_ = failure;
        return Failing{std::move(serial), std::move(outcome)};
      }
    }
    return std::nullopt;
  }

  std::optional<Finding> Unconfirmed() const {
    if (is_guess()) return std::nullopt;
    return Finding{.failure = failure_,
                   .script = candidate_.script,
                   .output = candidate_.output,
                   .attempts = kConfirmAttempts,
                   .original_steps = candidate_.script.size()};
  }

  std::optional<Failing> Try(const Script& script, bool allow_sweep) {
    for (int attempt = 0; attempt < attempts_per_step_; ++attempt) {
      Outcome outcome = executor_.Run(script, Options(Isolation::kFresh, kQuickHangLimit));
      const Failure* failure = outcome.Find(failure_);
      if (!failure || !IsAsBad(*failure, failure_) ||
          (!allow_sweep && failure->step >= script.size()))
        continue;
      failure_.relies_on = failure->relies_on;
      return Failing{script, std::move(outcome)};
    }
    return std::nullopt;
  }

  void CheckTime() {
    cut_short_ = cut_short_ || settings_.out_of_time();
    if (cut_short_) throw GiveUp();
  }

  static Script ShrinkUntilGivenUp(Script best, const FirstToFail& first_to_fail, Search search) {
    const FirstToFail noting_best = [&](std::span<const Script> scripts) {
      std::optional<Failed> failed = first_to_fail(scripts);
      if (failed) best = failed->steps_that_ran;
      return failed;
    };
    try {
      return Shrink(best, noting_best, search);
    } catch (const GiveUp&) {
      return best;
    }
  }

  // Most candidates pass, and can share a process. The result counts only if it fails in a new one.
  std::optional<Script> ShrinkInHaste(const Script& script, bool allow_sweep, Search search) {
    const Failure before = failure_;
    const bool is_leak = failure_.kind == FailureKind::kLeak;
    const bool may_change = allow_sweep && !is_leak && settings_.may_stand_in;
    int strays = 0;
    const BatchRules rules{
        .sought = failure_,
        .wanted =
            [&](const Failure& failure, const Script& failed) {
              const bool is_wanted =
                  IsAsBad(failure, failure_) || (may_change && settings_.may_stand_in(failure));
              if (!is_wanted || (!allow_sweep && failure.step >= failed.size())) return false;
              failure_ = failure;
              return true;
            },
        .check_in =
            [&](bool strayed) {
              CheckTime();
              if (strayed && search == Search::kWide && ++strays > kMostStrayFailures)
                throw GiveUp();
            },
        .check_leaks = is_leak};
    Script shrunk = ShrinkUntilGivenUp(
        script, [&](auto scripts) { return RunBatch(executor_, scripts, rules); },
        is_leak ? Search::kNarrow : search);
    if (shrunk != script && Try(shrunk, allow_sweep)) return shrunk;
    failure_ = before;
    return std::nullopt;
  }

  // If not, a shared process has hidden the failure of some smaller script.
  bool NeedsEachStep(const Script& script, bool allow_sweep) {
    for (size_t index = 0; index < script.size(); ++index) {
      if (cut_short_ || settings_.out_of_time()) return false;
      const Script shorter = Without(script, index, BlockEnd(script, index) - index);
      if (Try(shorter, allow_sweep)) return false;
    }
    return true;
  }

  Script ShrinkFailing(Script script, bool allow_sweep, Search search) {
    const bool needs_history = std::ranges::count(script, Op::kNextScript, &Step::op) != 0;
    if (attempts_per_step_ == 1 && !needs_history) {
      if (std::optional<Script> shrunk = ShrinkInHaste(script, allow_sweep, search)) {
        if (NeedsEachStep(*shrunk, allow_sweep)) return *shrunk;
        script = std::move(*shrunk);
      }
    }
    const FirstToFail each_alone = [&](std::span<const Script> scripts) -> std::optional<Failed> {
      for (size_t index = 0; index < scripts.size(); ++index) {
        CheckTime();
        const std::optional<Failing> failing = Try(scripts[index], allow_sweep);
        if (failing) return Failed{index, failing->outcome.StepsThatRan(scripts[index])};
      }
      return std::nullopt;
    };
    return ShrinkUntilGivenUp(std::move(script), each_alone, Search::kNarrow);
  }

  // A failure in the final sweep reads better when the script itself makes the failing call.
  Script MakeExplicit(Script script) {
    const std::optional<Failing> failing = Try(script, /*allow_sweep=*/true);
    if (!failing || failing->outcome.Find(failure_)->step < script.size()) return script;
    const Script& sweep = failing->outcome.sweep;
    if (sweep.empty() || script.size() + sweep.size() > kMaxSteps) return script;
    Script longer = script;
    longer.insert(longer.end(), sweep.begin(), sweep.end());
    const std::optional<Failing> spelled_out = Try(longer, /*allow_sweep=*/false);
    if (!spelled_out) return script;
    return ShrinkFailing(spelled_out->outcome.StepsThatRan(longer), /*allow_sweep=*/false,
                         Search::kNarrow);
  }

  Finding Measure(Script script) {
    Finding finding{.failure = failure_, .script = std::move(script)};
    const auto enough = [&] {
      // Each run of a hang takes the whole limit, and one has confirmed it already.
      const int steady = is_hang() ? 1 : kSteadyReplays;
      if (finding.attempts == finding.replays && finding.replays >= steady) return true;
      return finding.attempts >= kMaxReplays || (finding.attempts > 0 && settings_.out_of_time());
    };
    while (!enough()) {
      ExecuteOptions options = Options(Isolation::kRelaunched, kSureHangLimit);
      // Tracing moves the heap about, so every other run goes without until one has failed.
      options.trace = finding.trace.empty() && finding.attempts % 2 == 0;
      Outcome outcome = executor_.Run(finding.script, options);
      ++finding.attempts;
      const Failure* failure = outcome.Find(failure_);
      if (!failure) continue;
      if (++finding.replays == 1 || options.trace) {
        finding.failure = *failure;
        finding.trace = std::move(outcome.trace);
        if (!failure->recoverable) finding.output = std::move(outcome.output);
      }
    }
    return finding;
  }

  ScriptExecutor& executor_;
  const Candidate& candidate_;
  const TriageSettings& settings_;
  Failure failure_;
  int attempts_per_step_ = 1;
  bool cut_short_ = false;
};

}  // namespace

Candidate CanonicalCandidate(Failure failure, const Script& script, const Outcome& outcome) {
  const auto before =
      std::span(outcome.ran).first(std::min<size_t>(failure.step, outcome.ran.size()));
  failure.step = before.size() - std::ranges::count(before, 0);
  return {.failure = std::move(failure),
          .script = outcome.StepsThatRan(script),
          .output = outcome.output};
}

std::optional<Finding> Triage(ScriptExecutor& executor, const Candidate& candidate,
                              const TriageSettings& settings) {
  return Triager(executor, candidate, settings).Run();
}

}  // namespace objcfuzz
