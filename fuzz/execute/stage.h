// What a process that runs scripts shares with the one that watches it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "check/runner.h"
#include "execute/coverage.h"

namespace objcfuzz {

// Valid when all its bytes are zero.
struct Stage {
  Progress progress;
  // The subject may be running, so a heartbeat that stands still is its fault.
  std::atomic<bool> watched;
  // After each script that ran to its end.
  std::array<uint8_t, kMaxCounters> counters;
};

}  // namespace objcfuzz
