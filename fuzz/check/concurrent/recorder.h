// Makes a plan's calls on their threads, and writes down what happens. While they run, the oracle
// and the world's names are only read.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include "check/calls.h"
#include "check/concurrent/columns.h"
#include "check/concurrent/history.h"
#include "check/concurrent/plan.h"
#include "check/concurrent/scheduler.h"
#include "check/runner.h"

namespace objcfuzz {

class Recorder final : Host, SchedulerClient {
 public:
  Recorder(World& world, Oracle& oracle, Progress& progress, RunObserver& observer);

  // A log for each thread, then that of the final reads. Valid until the next call.
  std::span<const ThreadLog> Record(const SectionPlan& plan, Threading threading, bool trace);

 private:
  // A call that has begun.
  struct OpenCall {
    Event event;
    std::vector<Callback> callbacks;
  };
  struct Preemption {
    uint64_t point;
    const PlannedCall* step;
  };
  // Only its own thread changes it.
  struct Lane {
    const PlannedCall* running = nullptr;
    Instant running_since = 0;
    // The first `depth` are in use. The rest keep their storage.
    std::vector<OpenCall> open;
    int depth = 0;
    std::vector<void*> pools;
    std::vector<size_t> initializing;
    uint64_t points = 0;
    uint64_t points_in_call = 0;
    std::vector<Preemption> preemptions;
    // The outermost class whose +initialize it is in, while it is parked in that method itself.
    Ref parked_initializing;
    // Those that run only if the interleaving has it so.
    std::vector<Op> steps_taken;
    uint64_t struct_checks = 0;
    ReplyStorage storage;
  };

  void Observe(const Callback& callback) override;
  bool Fire(Op hook, Ref target) override;
  void Make(const Call& call) override;
  Ref PreparedCopy() override;

  void RunThread(size_t number) override;
  void OnSwitchPoint(const char* what) override;
  void OnBlocked(const char* lock, std::optional<size_t> holder) override;
  void OnUnblocked() override { Publish(); }
  void OnDeadlock(const std::string& who_waits_for_what) override;

  Scheduler& SchedulerFor(Threading threading);
  size_t thread() const { return scheduler_->Current(); }
  Lane& lane() { return lanes_[thread()]; }
  size_t log_index() const { return std::min(thread(), plan_->threads.size()); }
  ThreadLog& log() { return logs_[log_index()]; }
  Instant Now() { return ++clock_; }

  void Run(const PlannedCall& planned);
  void Begin(const Call& call, bool loose);
  void End(const Reply& reply, const std::optional<Vector<Call>>& stand_ins);
  Event NewEvent(Instant start);
  Reply Invoke(const PlannedCall& planned);
  Reply InvokeGetter(const PlannedCall& planned);
  void CopyShared(const Call& call);
  void ObserveDealloc(const Callback& callback);
  void ObserveInitialize(const Callback& callback);
  void Preempt(size_t recipient, const char* what);
  void Publish();
  [[noreturn]] void Fail(Rule rule, const char* symptom, std::string expected, std::string actual);

  World& world_;
  Oracle& oracle_;
  Progress& progress_;
  RunObserver& observer_;
  std::array<std::unique_ptr<Scheduler>, 2> schedulers_;

  const SectionPlan* plan_ = nullptr;
  Threading threading_ = Threading::kScheduled;
  Scheduler* scheduler_ = nullptr;
  std::optional<Columns> columns_;
  std::atomic<Instant> clock_ = 0;
  std::array<Lane, kMaxThreads + 1> lanes_;
  std::array<ThreadLog, kMaxThreads + 1> logs_;
  SpinLock failing_;
};

}  // namespace objcfuzz
