// A fork server: runs scripts in a child of this process, which has the subject loaded.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "execute/channel.h"
#include "execute/outcome.h"
#include "execute/posix.h"

namespace objcfuzz {

class Coverage;
class Subject;
struct Progress;
struct ScriptEnd;
struct Stage;

// This process must have no Runner of its own. Use an executor from one thread, since its child
// dies with the thread that forked it.
class Executor final : public ScriptExecutor {
 public:
  // With `coverage`, each script that runs to its end leaves its counters in this process too.
  // A `stage` must be in shared memory; without one the executor makes its own.
  explicit Executor(Subject& subject, const Coverage* coverage = nullptr, Stage* stage = nullptr);
  ~Executor() override;

  Outcome Run(const Script& script, const ExecuteOptions& options = {},
              const VariableNames& names = {}) override;

  // What ran before the last script in its process, each script followed by Op::kNextScript.
  const Script& history() const { return history_; }
  // Its totals cover every script so far.
  const Progress& progress() const;

 private:
  void PrepareChild(const Script& script, Isolation isolation);
  void StartChild();
  // Returns the wait status.
  int StopChild();
  std::optional<ScriptEnd> Follow(const ExecuteOptions& options, Outcome& outcome);
  std::chrono::milliseconds HangLimit(const ExecuteOptions& options) const;
  void StopHungChild(const ExecuteOptions& options, Outcome& outcome);
  void AddDetails(const Script& script, Outcome& outcome) const;

  Subject& subject_;
  const Coverage* coverage_;
  std::optional<SharedMemory> own_stage_;
  Stage* stage_;
  Capture output_;
  pid_t child_ = 0;
  Channel channel_;
  Script history_;
  Script last_script_;
  std::map<Op, int> hangs_;
};

}  // namespace objcfuzz
