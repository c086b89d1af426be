// Runs scripts on a subject, in this process, in step with the oracle.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "oracle/rules.h"
#include "script/script.h"
#include "script/text.h"

namespace objcfuzz {

class Subject;
class Interpreter;

inline constexpr size_t kMaxSweepSteps = 4096;

// Where a run stands. It holds no pointers, so that it can live in shared memory and tell another
// process where a crash or hang happened.
struct Progress {
  // Rises with every call into the subject.
  std::atomic<uint64_t> heartbeat;
  // The innermost step that is running. The final sweep has the index just past the script's end.
  uint32_t step;
  // The call that this step is making: itself, or one part of a bulk step or of the sweep.
  Step call;
  // The innermost hook that is running.
  std::optional<Op> hook;
  std::optional<Rule> relies_on;
  // Whether each step of the current script has started.
  std::array<bool, kMaxSteps> ran;
  // The first calls of the final sweep. Appending them to a script makes a failure there explicit.
  uint32_t sweep_size;
  std::array<Step, kMaxSweepSteps> sweep;

  // Totals, which the runner only adds to. The sweep and skipped steps are not counted.
  uint64_t scripts;
  // Parallel sections that were neither passed nor failed.
  uint64_t undecided_histories;
  std::array<uint64_t, kOpCodes> operation_counts;
  std::array<uint64_t, kRuleSlots> rule_counts;
};

class RunObserver {
 public:
  virtual ~RunObserver() = default;
  // Must end the process unless the violation is recoverable: the subject is mid-call, and its
  // state can no longer be trusted. Progress says where.
  virtual void OnViolation(const Violation& violation) = 0;
  // A step's precondition does not hold, or the runtime lacks what it needs.
  virtual void OnSkipped(uint32_t /*step*/, std::string_view /*reason*/) {}
  // Calls, callbacks and results as they happen, if RunOptions::trace is set.
  virtual void OnTrace(int /*depth*/, std::string_view /*line*/) {}
};

struct RunOptions {
  bool trace = false;
  // For the trace and the violations' texts.
  const VariableNames* names = nullptr;
  // How many events the search for a legal order of a parallel section may try.
  uint32_t search_bound = 50'000;
};

// A process has at most one, since it defines the built-in classes in the subject.
class Runner {
 public:
  Runner(Subject& subject, Progress& progress, RunObserver& observer);
  ~Runner();

  void Run(const Script& script, const RunOptions& options = {});

  // So much has piled up in a runtime that cannot forget classes that the next script should get a
  // new process.
  bool worn_out() const;

 private:
  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace objcfuzz
