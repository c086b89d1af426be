// Tells a process that is stuck from one that is waiting for a core.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>

#include "execute/posix.h"

namespace objcfuzz {

class Watchdog {
 public:
  static constexpr std::chrono::milliseconds kPeriod{5};

  // `output` is where the process would write a sanitizer's report.
  Watchdog(pid_t process, const Capture& output) : process_(process), output_(&output) {}

  // Call about once a period. True once the process has slept or computed for `limit` with the same
  // heartbeat. One that is writing a sanitizer's report gets far longer.
  bool IsStuck(uint64_t heartbeat, std::chrono::milliseconds limit);
  void Reset();

 private:
  struct Sample {
    std::chrono::steady_clock::time_point time;
    // Of all its threads, and of a child that it waits for in vfork.
    std::chrono::nanoseconds computed{};
    bool asleep = true;
  };

  static void AddProcess(pid_t process, Sample& sample);

  pid_t process_;
  const Capture* output_;
  std::optional<uint64_t> heartbeat_;
  std::optional<Sample> previous_;
  std::chrono::nanoseconds stalled_{};
};

}  // namespace objcfuzz
