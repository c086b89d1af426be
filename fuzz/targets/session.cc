#include "targets/session.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "check/state_counters.h"
#include "script/swarm.h"
#include "subject/subject.h"
#include "targets/heap_growth.h"

namespace objcfuzz {
namespace {

// libFuzzer finds these by their section; other engines pass them by.
[[gnu::section("__libfuzzer_extra_counters"),
  gnu::used]] alignas(64) uint8_t extra_counters[kStateCounters];

// Tables and caches grow only in a script's first runs.
constexpr int kRunsThatMustGrow = 3;

constexpr uint64_t kScriptsPerLoneStep = 8;

Session* active_session;

}  // namespace

Coverage FindCoverage() { return Coverage(extra_counters); }

Session::Session(Subject& subject, const Target& target, const Coverage& coverage, Board& board,
                 const Setup& setup)
    : subject_(subject),
      coverage_(coverage),
      board_(board),
      strict_(IsStrict(subject.family(), setup.strict)),
      mutator_(target, subject.features()),
      lone_steps_(LoneSteps(OperationsOf(target, subject.features()), subject.features())) {
  if (setup.isolate || !subject.features().Has(Feature::kUnload)) {
    executor_.emplace(subject, &coverage, &board.stage);
  }
}

void Session::Activate() { active_session = this; }

void Session::ScreenScripts() {
  looks_for_leaks_ = true;
  mutator_.SetScreen([this](const Script& script) {
    if (!lone_steps_.empty() && ++screened_ % kScriptsPerLoneStep == 0) {
      Run(lone_steps_.back());
      lone_steps_.pop_back();
    }
    coverage_.Clear();
    return Run(script) && coverage_.Accumulate(board_.reached.data());
  });
}

bool Session::Execute(std::span<const uint8_t> input) {
  const bool keep = Run(mutator_.Decode(input));
  if (keep) coverage_.Accumulate(board_.reached.data());
  return keep;
}

bool Session::Run(const Script& script) {
  for (Order order; (order = board_.order.load(std::memory_order_relaxed)) != Order::kRun;) {
    Obey(order);
  }
  board_.executions.store(board_.executions.load(std::memory_order_relaxed) + 1,
                          std::memory_order_relaxed);
  script_ = &script;
  if (executor_) return ExecuteForked();
  const int64_t blocks = looks_for_leaks_ ? LiveHeapBlocks() : 0;
  ExecuteHere();
  if (looks_for_leaks_ && LiveHeapBlocks() > blocks) ReportSteadyGrowth();
  return true;
}

void Session::ExecuteHere() {
  board_.script_size = std::min(script_->size(), board_.script.size());
  // A sanitizer's memmove, which std::copy would call, is several times slower.
  if (!script_->empty())
    std::memcpy(&board_.script, script_->data(), board_.script_size * sizeof(Step));
  board_.in_script.store(true, std::memory_order_release);
  if (!runner_) {
    runner_.emplace(subject_, board_.stage.progress, static_cast<RunObserver&>(*this));
    coverage_.Clear();
  }
  runner_->Run(*script_);
  board_.in_script.store(false, std::memory_order_release);
}

// It is only a lead: triage has LeakSanitizer decide.
void Session::ReportSteadyGrowth() {
  for (int run = 0; run < kRunsThatMustGrow; ++run) {
    const int64_t blocks = LiveHeapBlocks();
    coverage_.Clear();
    ExecuteHere();
    if (LiveHeapBlocks() <= blocks) return;
  }
  OnFailure(LeakFailure(), {.ran = RanFlags(board_.stage.progress, script_->size())});
}

void Session::OnViolation(const Violation& violation) {
  board_.in_script = false;
  const Progress& progress = board_.stage.progress;
  OnFailure(MismatchAt(progress, violation), {.ran = RanFlags(progress, script_->size())});
  _exit(EXIT_FAILURE);
}

Candidate Session::CandidateFor(const Failure& failure, const Outcome& outcome) const {
  Candidate candidate = CanonicalCandidate(failure, *script_, outcome);
  if (executor_) candidate.history = executor_->history();
  return candidate;
}

bool Session::ExecuteForked() {
  const Outcome outcome = executor_->Run(
      *script_,
      {.isolation = Isolation::kReused, .hang_limit = kQuickHangLimit, .impatient = true});
  bool keep = true;
  for (const Failure& failure : outcome.failures) {
    OnFailure(failure, outcome);
    // A runtime may differ from Apple's in nearly every script, which would starve the corpus.
    keep = keep && failure.recoverable && !IsFinding(failure);
  }
  if (const Failure* fatal = outcome.fatal()) {
    mutator_.SteerAwayFrom(*fatal, *script_, executor_->progress().operation_counts);
  }
  return keep;
}

}  // namespace objcfuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return objcfuzz::active_session->Execute({data, size}) ? 0 : -1;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return objcfuzz::active_session->mutator().Mutate({data, size}, {data, max_size}, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                            const uint8_t* second, size_t second_size,
                                            uint8_t* result, size_t max_size, unsigned seed) {
  return objcfuzz::active_session->mutator().CrossOver({first, first_size}, {second, second_size},
                                                       {result, max_size}, seed);
}
