// One libFuzzer worker on one target, started again whenever a script kills it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/worker.h"
#include "execute/triage.h"
#include "execute/watchdog.h"
#include "script/random.h"
#include "script/targets.h"

namespace objcfuzz {

struct EngineSettings {
  // The first takes new inputs.
  std::vector<std::string> corpus_folders;
  // Another engine adds to the same corpus.
  bool shares_corpus = false;
  uint64_t seed = 0;
};

class Engine {
 public:
  Engine(const Runtime& runtime, const Target& target, EngineSettings settings);

  const Runtime& runtime() const { return runtime_; }
  const Target& target() const { return target_; }
  // Its totals cover every worker so far.
  const Board& board() const { return board_; }
  // Readable when Poll has news; -1 while there is no worker.
  int descriptor() const { return worker_ ? worker_->channel().descriptor() : -1; }

  // The worker keeps its corpus in memory while it is paused.
  void Give(Order order);
  // Call every few milliseconds, until it returns nothing.
  std::optional<Candidate> Poll();
  // How long before Poll returned it the last candidate failed.
  std::chrono::duration<double> delay() const { return delay_; }

 private:
  void Start();
  std::vector<std::string> Arguments();
  std::optional<Candidate> OnDeath();
  Candidate EndWorker(Failure failure);

  const Runtime& runtime_;
  const Target& target_;
  EngineSettings settings_;
  Random random_;
  SharedMemory memory_{sizeof(Board)};
  Board& board_ = memory_.As<Board>();
  std::unique_ptr<Worker> worker_;
  std::optional<Watchdog> watchdog_;
  // After a first failure, more will follow, and each would cost a start from the corpus.
  bool isolate_ = false;
  int unexplained_deaths_ = 0;
  std::chrono::duration<double> delay_{};
};

}  // namespace objcfuzz
