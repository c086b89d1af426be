#include "execute/triage.h"

#include <algorithm>
#include <utility>

#include "execute/cause.h"
#include "script/schedules.h"
#include "script/shrink.h"

namespace objcfuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kConfirmAttempts = 4;
// A failure that does not always replay gets this many runs for each step of shrinking.
constexpr int kFlakyAttempts = 3;
// Replays are counted until this many in a row fail from the start, or else to kMaxReplays.
constexpr int kSteadyReplays = 3;
constexpr int kMaxReplays = 10;

struct OutOfTime {};

// A script, and its run that failed.
struct Failing {
  Script script;
  Outcome outcome;
};

class Triager {
 public:
  Triager(ScriptExecutor& executor, const Candidate& candidate,
          const std::function<bool()>& out_of_time)
      : executor_(executor),
        candidate_(candidate),
        out_of_time_(out_of_time),
        failure_(candidate.failure) {}

  std::optional<Finding> Run() {
    const Clock::time_point start = Clock::now();
    const std::optional<Failing> confirmed = Confirm();
    if (!confirmed) return Unconfirmed();
    const Outcome& outcome = confirmed->outcome;
    const Candidate first = CanonicalCandidate(*outcome.Find(failure_), confirmed->script, outcome);
    failure_ = first.failure;
    Script smallest = MakeExplicit(ShrinkFailing(first.script, /*allow_sweep=*/true));
    if (const std::optional<Failing> serial = FindSerialFailure(smallest)) {
      smallest = MakeExplicit(
          ShrinkFailing(serial->outcome.StepsThatRan(serial->script), /*allow_sweep=*/true));
    }
    const Clock::duration shrink_time = Clock::now() - start;

    Finding finding = Measure(std::move(smallest));
    // Shrinking judges hangs in haste, and may have followed luck.
    if (finding.replays == 0) {
      cut_short_ = true;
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
        if (failure_.symptom.empty() && !outcome.failures.empty())
          failure_ = outcome.failures.back();
        if (outcome.Find(failure_)) return Failing{*script, std::move(outcome)};
        if (outcome.fatal() && !other) other = Failing{*script, std::move(outcome)};
      }
      attempts_per_step_ = kFlakyAttempts;
      if (other || is_guess() || out_of_time_()) break;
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
      if (!failure || (!allow_sweep && failure->step >= script.size())) continue;
      // Shrinking may remove the reliance on an objc4 rule. To add one would excuse a finding.
      if (!failure->relies_on || failure_.relies_on) {
        failure_.relies_on = failure->relies_on;
        return Failing{script, std::move(outcome)};
      }
    }
    return std::nullopt;
  }

  Script ShrinkFailing(Script best, bool allow_sweep) {
    const StillFails still_fails = [&](const Script& script) -> std::optional<Script> {
      if (out_of_time_()) throw OutOfTime();
      const std::optional<Failing> failing = Try(script, allow_sweep);
      if (!failing) return std::nullopt;
      Script steps = failing->outcome.StepsThatRan(script);
      if (steps.size() <= best.size()) best = steps;
      return steps;
    };
    try {
      return Shrink(best, still_fails, Clock::time_point::max());
    } catch (const OutOfTime&) {
      cut_short_ = true;
      return best;
    }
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
    return ShrinkFailing(spelled_out->outcome.StepsThatRan(longer), /*allow_sweep=*/false);
  }

  Finding Measure(Script script) {
    Finding finding{.failure = failure_, .script = std::move(script)};
    const auto enough = [&] {
      // Each run of a hang takes the whole limit, and one has confirmed it already.
      const int steady = is_hang() ? 1 : kSteadyReplays;
      if (finding.attempts == finding.replays && finding.replays >= steady) return true;
      return finding.attempts >= kMaxReplays || (finding.attempts > 0 && out_of_time_());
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
  const std::function<bool()>& out_of_time_;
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
                              const std::function<bool()>& out_of_time) {
  return Triager(executor, candidate, out_of_time).Run();
}

}  // namespace objcfuzz
