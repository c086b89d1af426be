#include "properties/trial.h"

#include <algorithm>

#include "execute/explain.h"
#include "script/shrink.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

// Sets the watched steps apart in the trace. Looking up a name that no class has changes nothing.
constexpr Step kMarker{.op = Op::kFindClass, .target = {Ref::kClass, kMaxClasses - 2}};

const VariableNames& Names() {
  static const VariableNames names{{kFreshObject, "fresh"}, {kFreshClass, "Fresh"}};
  return names;
}

// Thrown to end a trial early.
struct Ended {
  Ruling ruling;
  // Set if the law itself is broken.
  std::optional<Counterexample> counterexample;
};

[[noreturn]] void EndWithoutVerdict() { throw Ended{{Ruling::kDoesNotApply}}; }

Events ReadEvents(std::string_view trace) {
  const std::vector<std::string_view> lines = Split(trace, '\n');
  const std::string marker = PrintStep(kMarker);
  // The start of a very long trace is cut off.
  Trial::Assume(std::ranges::count(lines, marker) == 2);
  Events events;
  for (auto next = std::ranges::find(lines, marker) + 2; *next != marker; ++next) {
    const std::string_view line = next->substr(next->find_first_not_of(' '));
    if (line.starts_with("-> ")) {
      events.answers.emplace_back(line.substr(3));
    } else if (line.ends_with(" dealloc]")) {
      events.deaths.emplace_back(line.substr(1, line.find(' ') - 1));
    } else if (line.starts_with("+[") || line.starts_with("-[")) {
      events.callbacks.emplace_back(line);
    }
  }
  std::ranges::sort(events.deaths);
  return events;
}

std::string Joined(const Lines& lines) { return lines.empty() ? "nothing" : Join(lines, "; "); }

// Splits the script into the trial's three parts.
void Deal(const Law& law, const Script& script, Trial& trial) {
  trial.context = script;
  while (!law.ending.empty() && !trial.context.empty() && trial.context.back().depth > 0) {
    trial.block.insert(trial.block.begin(), trial.context.back());
    trial.context.pop_back();
  }
  Trial::Assume(trial.context.size() >= law.ending.size());
  trial.ending.assign(At(trial.context, trial.context.size() - law.ending.size()),
                      trial.context.end());
  trial.context.resize(trial.context.size() - law.ending.size());
  Trial::Assume(std::ranges::equal(trial.ending, law.ending, {}, &Step::op) &&
                std::ranges::none_of(trial.ending, &Step::depth));
}

Ended Attempt(const Law& law, const Script& script, Laboratory& laboratory, bool shrinking) {
  try {
    Trial trial(laboratory, shrinking);
    Deal(law, script, trial);
    law.check(trial);
    return {{Ruling::kHolds}};
  } catch (const Ended& ended) {
    return ended;
  }
}

}  // namespace

void Trial::Assume(bool applies) {
  if (!applies) EndWithoutVerdict();
}

Events Trial::WatchAfter(const Script& other_context, const Script& steps) {
  Script script = other_context;
  script.push_back(kMarker);
  script.insert(script.end(), steps.begin(), steps.end());
  script.push_back(kMarker);
  const Outcome outcome =
      laboratory_.executor().Run(script,
                                 {.isolation = shrinking_ ? Isolation::kFresh : Isolation::kReused,
                                  .details = true,
                                  .trace = true},
                                 Names());
  const std::string finding = shrinking_ ? "" : laboratory_.Judge(script, outcome);
  // A failure in the context or in the final sweep is recorded too, but says nothing about the law.
  if (const Failure* fatal = outcome.fatal(); fatal && fatal->step < script.size()) {
    Assume(fatal->step >= other_context.size() && !finding.empty());
    throw Ended{{Ruling::kFails, finding}};
  }
  // A known finding could break the law as well.
  Assume(!laboratory_.ShowsKnown(outcome));
  for (const Failure& failure : outcome.failures) {
    (IsDifference(failure) ? saw_difference_ : saw_finding_) = true;
  }
  for (size_t step = other_context.size(); step < script.size(); ++step) {
    Assume(outcome.ran[step] || script[step].op == Op::kPreempt);
  }
  std::erase(runs_.emplace_back(outcome.StepsThatRan(script)), kMarker);
  return ReadEvents(outcome.trace);
}

void Trial::Expect(const Lines& expected, const Lines& actual) {
  if (expected == actual) return;
  Script joined;
  for (const Script& run : runs_) {
    if (!joined.empty()) joined.push_back({.op = Op::kNextScript});
    joined.insert(joined.end(), run.begin(), run.end());
  }
  throw Ended{{Ruling::kFails},
              Counterexample{.is_difference = saw_difference_ && !saw_finding_,
                             .explanation = PrintFacts(
                                 {{"expected", Joined(expected)}, {"actual", Joined(actual)}}),
                             .script = PrintText(runs_.empty() ? context : joined, Names())}};
}

Ruling TryLaw(const Law& law, const Script& script, Laboratory& laboratory) {
  Ended smallest = Attempt(law, script, laboratory, false);
  if (!smallest.counterexample) return smallest.ruling;
  const StillFails still_fails = [&](const Script& candidate) -> std::optional<Script> {
    Ended ended = Attempt(law, candidate, laboratory, true);
    if (!ended.counterexample) return std::nullopt;
    smallest = std::move(ended);
    return candidate;
  };
  Shrink(script, still_fails, std::chrono::steady_clock::now() + kShrinkTime);
  Counterexample& counterexample = *smallest.counterexample;
  counterexample.signature = "law: " + std::string(law.name);
  if (law.rule) {
    counterexample.signature.insert(0, std::string(InfoOf(*law.rule).id) + " ");
    counterexample.is_difference |= IsDifference({.rule = law.rule});
  }
  return {laboratory.Record(counterexample) ? Ruling::kFails : Ruling::kDiffers,
          counterexample.signature};
}

Ruling TryModel(const Script& script, Laboratory& laboratory) {
  const Outcome outcome = laboratory.executor().Run(script, {.isolation = Isolation::kReused});
  std::string finding = laboratory.Judge(script, outcome);
  if (!finding.empty()) return {Ruling::kFails, std::move(finding)};
  return {outcome.operations > 0 ? Ruling::kHolds : Ruling::kDoesNotApply};
}

}  // namespace objcfuzz
