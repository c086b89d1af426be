// What is asked of an isolated run, and what comes back.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "execute/failure.h"
#include "script/script.h"
#include "script/text.h"

namespace objcfuzz {

// How long one call may sleep or compute before it is a hang. Waiting for a core does not count.
inline constexpr std::chrono::milliseconds kQuickHangLimit{30};
inline constexpr std::chrono::milliseconds kSureHangLimit{400};

enum class Isolation : uint8_t {
  // In the process that ran the last script, if it is still good.
  kReused,
  kFresh,
  // Fresh, and at other addresses if the executor can arrange that.
  kRelaunched,
};

struct ExecuteOptions {
  Isolation isolation = Isolation::kFresh;
  std::chrono::milliseconds hang_limit = kSureHangLimit;
  // For fuzzing, where a hang that is known costs hundreds of scripts each time: the limit is
  // halved for each earlier hang in the same operation, down to a couple of milliseconds.
  bool impatient = false;
  // Fills in `ran`, `skips` and `output` even if nothing fails.
  bool details = false;
  // Fills in `trace`, and asks for the stack of a hang or an abort.
  bool trace = false;
  // Runs LeakSanitizer afterwards, if this program has it.
  bool check_leaks = false;
  // Fills in `counters`.
  bool coverage = false;
};

struct Skip {
  uint32_t step = 0;
  std::string reason;

  static auto Fields(auto& self) { return std::tie(self.step, self.reason); }
};

struct Outcome {
  // Recoverable violations, each identity once, then at most one fatal failure.
  std::vector<Failure> failures;
  // For each step, whether it started.
  std::vector<uint8_t> ran;
  // The calls of the final sweep that a script could make, if it failed there.
  Script sweep;
  std::vector<Skip> skips;
  // The last events, one a line.
  std::string trace;
  // The end of what the process printed.
  std::string output;
  std::vector<uint8_t> counters;
  uint64_t operations = 0;

  // Null if the script ran to its end.
  const Failure* fatal() const;
  // The failure with the same identity, or null.
  const Failure* Find(const Failure& like) const;
  // The canonical form of the script that gave this outcome.
  Script StepsThatRan(const Script& script) const;

  static auto Fields(auto& self) {
    return std::tie(self.failures, self.ran, self.sweep, self.skips, self.trace, self.output,
                    self.counters, self.operations);
  }
};

// As Outcome::ran has them.
std::vector<uint8_t> RanFlags(const Progress& progress, size_t steps);

// Runs scripts where their crashes and hangs cannot hurt the caller.
class ScriptExecutor {
 public:
  virtual ~ScriptExecutor() = default;
  virtual Outcome Run(const Script& script, const ExecuteOptions& options = {},
                      const VariableNames& names = {}) = 0;
};

}  // namespace objcfuzz
