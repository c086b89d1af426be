// Real threads that are reused from one section to the next. They meet only through raw futexes
// and uninstrumented atomics, which ThreadSanitizer does not see.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

#include "check/concurrent/scheduler.h"

namespace objcfuzz {

// Lets one waiter pass each time that it is opened.
class Gate {
 public:
  void Open();
  // False if the time ran out.
  bool Pass(std::optional<std::chrono::microseconds> timeout = std::nullopt);

 private:
  std::atomic<uint32_t> open_ = 0;
};

class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true)) std::this_thread::yield();
  }
  void unlock() { held_ = false; }

 private:
  std::atomic<bool> held_ = false;
};

class Crew {
 public:
  explicit Crew(std::function<void(size_t)> job) : job_(std::move(job)) {}
  ~Crew();

  // Readies that many threads. Each does the job once, when its gate is first opened.
  void Prepare(size_t threads);
  Gate& GateOf(size_t thread) { return members_[thread].gate; }
  // False if the time ran out before all had ended.
  bool Join(std::optional<std::chrono::microseconds> timeout = std::nullopt);

  // kMainThread on any thread but a crew's.
  static size_t Current();
  bool IsAsleep(size_t thread) const;
  std::chrono::nanoseconds ProcessorTime(size_t thread);

 private:
  struct Member {
    std::thread thread;
    std::atomic<pid_t> id;
    Gate gate;
  };

  void Serve(size_t thread);

  const std::function<void(size_t)> job_;
  std::array<Member, kMaxThreads> members_;
  std::atomic<size_t> working_ = 0;
  std::atomic<bool> dismissed_ = false;
  Gate all_ended_;
};

}  // namespace objcfuzz
