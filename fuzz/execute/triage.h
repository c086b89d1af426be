// Turns a failure into a finding: confirms it, shrinks it and measures how well it replays.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

#include "execute/outcome.h"
#include "script/shrink.h"

namespace objcfuzz {

// A failure as it was first seen.
struct Candidate {
  // One with no symptom stands for whichever failure the script has.
  Failure failure;
  Script script;
  // As Executor::history gives it.
  Script history;
  std::string output;

  static auto Fields(auto& self) {
    return std::tie(self.failure, self.script, self.history, self.output);
  }
};

// With only the steps that ran, and the failure's step counted among those.
Candidate CanonicalCandidate(Failure failure, const Script& script, const Outcome& outcome);

struct Finding {
  Failure failure;
  Script script;
  std::string trace;
  std::string output;
  // Of `attempts` runs in new processes, this many failed in the same way. It may be none.
  int replays = 0;
  int attempts = 0;
  // False if time ran out first.
  bool fully_shrunk = false;
  // It is another failure than the candidate's, which may or may not have the same cause.
  bool stands_in = false;
  size_t original_steps = 0;
  std::chrono::duration<double> shrink_time{};
};

struct TriageSettings {
  // Asked before each run that only makes the script smaller.
  std::function<bool()> out_of_time;
  Search search = Search::kNarrow;
  // If set, a simpler script that has any failure which passes this may take the candidate's place.
  std::function<bool(const Failure&)> may_stand_in;
};

// Empty for a hang that was only a slow call, and for a process that was killed from outside.
std::optional<Finding> Triage(ScriptExecutor& executor, const Candidate& candidate,
                              const TriageSettings& settings);

}  // namespace objcfuzz
