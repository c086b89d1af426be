// Turns a failure into a finding: confirms it, shrinks it and measures how well it replays.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

#include "execute/outcome.h"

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
  size_t original_steps = 0;
  std::chrono::duration<double> shrink_time{};
};

// `out_of_time` is asked before each run that only makes the script smaller. Empty for a hang that
// was only a slow call, and for a process that was killed from outside.
std::optional<Finding> Triage(ScriptExecutor& executor, const Candidate& candidate,
                              const std::function<bool()>& out_of_time);

}  // namespace objcfuzz
