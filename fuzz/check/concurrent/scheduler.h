// Runs the threads of a parallel section.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "script/modes.h"
#include "script/operands.h"
#include "subject/api.h"

namespace objcfuzz {

// Stands for the thread that runs the rest of the script.
inline constexpr size_t kMainThread = kMaxThreads;

// Each of these is called on the thread that it is about.
class SchedulerClient {
 public:
  virtual ~SchedulerClient() = default;
  virtual void RunThread(size_t thread) = 0;
  // The thread is about to do `what`, and could be preempted first.
  virtual void OnSwitchPoint(const char* what) = 0;
  // It has to let another thread run, and later runs again.
  virtual void OnBlocked(const char* lock, std::optional<size_t> holder) = 0;
  virtual void OnUnblocked() = 0;
  // Never returns.
  virtual void OnDeadlock(const std::string& who_waits_for_what) = 0;
};

// The first thread starts. One that ends or blocks is followed by the next that can run.
class Scheduler {
 public:
  virtual ~Scheduler() = default;
  // Returns once every thread has ended.
  virtual void Run(size_t threads, SchedulerClient& client) = 0;
  virtual size_t Current() const = 0;
  // Whether exactly one thread has been running at any time.
  virtual bool IsOrderly() const = 0;
  // The client calls this first at each switch point.
  virtual void AwaitTurn() {}
  // Who would run if the current thread yielded, and passed over `skipped` others.
  virtual std::optional<size_t> Recipient(size_t skipped) = 0;
  virtual void YieldTo(size_t recipient) = 0;
};

// Fibers on the calling thread, for a runtime that reports its own locks and atomics.
std::unique_ptr<Scheduler> MakeFiberScheduler(const Api& api);
// Real threads that take turns, for any runtime.
std::unique_ptr<Scheduler> MakeTurnScheduler(const Api& api);
// Real threads that all run at once.
std::unique_ptr<Scheduler> MakeFreeScheduler(const Api& api);

// The thread after `current`, going round, that `can_run` and is not among the first `skipped`
// such.
template <typename CanRun>
std::optional<size_t> NextThread(size_t current, size_t threads, size_t skipped, CanRun can_run) {
  for (size_t distance = 1; distance < threads; ++distance) {
    const size_t other = (current + distance) % threads;
    if (can_run(other) && skipped-- == 0) return other;
  }
  return std::nullopt;
}

}  // namespace objcfuzz
