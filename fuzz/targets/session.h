// One target being fuzzed on one runtime, by whichever engine this program is linked with.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/runner.h"
#include "execute/coverage.h"
#include "execute/executor.h"
#include "execute/triage.h"
#include "targets/mutator.h"
#include "targets/protocol.h"

namespace objcfuzz {

// The counters of the loaded runtime, or else libFuzzer's extra counters. Call once, after loading.
Coverage FindCoverage();

class Session : private RunObserver {
 public:
  // `board` must be in shared memory.
  Session(Subject& subject, const Target& target, const Coverage& coverage, Board& board,
          const Setup& setup);

  // The engine's entry points go to this session from now on.
  void Activate();

  // False if the input must stay out of the corpus.
  bool Execute(std::span<const uint8_t> input);
  Mutator& mutator() { return mutator_; }

 protected:
  // Runs most scripts without the engine's knowledge, and looks for leaks in each. Only for a
  // session that reports failures itself, since the engine could not save the input.
  void ScreenScripts();
  // Called before a script while the board's order is not kRun.
  virtual void Obey(Order /*order*/) {}
  virtual void OnFailure(const Failure& failure, const Outcome& outcome) = 0;
  // For use in OnFailure. It is costly, since it copies the executor's history.
  Candidate CandidateFor(const Failure& failure, const Outcome& outcome) const;
  bool IsFinding(const Failure& failure) const { return strict_ || !IsDifference(failure); }

 private:
  // False if the script must stay out of the corpus.
  bool Run(const Script& script);
  void ExecuteHere();
  void ReportSteadyGrowth();
  bool ExecuteForked();
  void OnViolation(const Violation& violation) override;

  Subject& subject_;
  const Coverage& coverage_;
  Board& board_;
  bool strict_;
  bool looks_for_leaks_ = false;
  Mutator mutator_;
  // Some are too costly to generate often, so each runs once at the start.
  std::vector<Script> lone_steps_;
  uint64_t screened_ = 0;
  const Script* script_ = nullptr;
  // Only one of these is ever made.
  std::optional<Runner> runner_;
  std::optional<Executor> executor_;
};

}  // namespace objcfuzz
