// The supervisor's end of a worker.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/process.h"
#include "cli/runtime.h"
#include "execute/channel.h"
#include "execute/outcome.h"
#include "targets/built_in.h"

namespace objcfuzz {

// Empty for a worker that answers requests.
struct FuzzJob {
  std::string target;
  bool isolate = false;
  std::vector<std::string> engine_arguments;
  int board = -1;
};

class Worker {
 public:
  // Returns once the runtime is loaded, or refused. Throws if it crashes or hangs while loading.
  explicit Worker(const Runtime& runtime, const FuzzJob& job = {});

  const Hello& hello() const { return hello_; }
  Channel& channel() { return channel_; }
  Process& process() { return *process_; }
  const Capture& output() const { return output_; }

 private:
  void AwaitHello(const std::string& library);

  Capture output_;
  Channel channel_;
  std::optional<Process> process_;
  Hello hello_;
};

// Runs scripts on a worker's executor. Use it from the thread that made it.
class RemoteExecutor final : public ScriptExecutor {
 public:
  // Both throw, with the reason, if the runtime cannot be used.
  explicit RemoteExecutor(Runtime runtime);
  // With no runtime named, each script runs on the build of objcref that suits its threads.
  explicit RemoteExecutor(const Options& options);

  const Runtime& runtime() const { return runtime_; }
  Outcome Run(const Script& script, const ExecuteOptions& options = {},
              const VariableNames& names = {}) override;

 private:
  void Start();

  Runtime runtime_;
  std::unique_ptr<Worker> worker_;
  bool follows_scripts_ = false;
};

}  // namespace objcfuzz
