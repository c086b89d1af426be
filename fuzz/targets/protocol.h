// What the supervisor and its workers tell each other.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "execute/coverage.h"
#include "execute/stage.h"
#include "script/feature.h"

namespace objcfuzz {

// The descriptors that a worker starts with. Only one that fuzzes has a board.
inline constexpr int kChannelDescriptor = 3;
inline constexpr int kBoardDescriptor = 4;

// The longest input that a campaign makes.
inline constexpr size_t kMaxInputBytes = 8192;

// The first message to a worker. With a target it fuzzes, by the libFuzzer flags on its command
// line, and sends candidates. Without one it answers requests.
struct Setup {
  std::string library;
  std::string family;
  std::string target;
  bool strict = false;
  // Use the forked executor even if the runtime could be fuzzed in the worker itself.
  bool isolate = false;

  static auto Fields(auto& self) {
    return std::tie(self.library, self.family, self.target, self.strict, self.isolate);
  }
};

// The answer to it.
struct Hello {
  // Why the library cannot be used. If this is set, nothing else is.
  std::string error;
  std::string family;
  Features features;
  // Empty if the runtime has no coverage instrumentation.
  std::vector<CountedCode> code;
  size_t counters = 0;

  static auto Fields(auto& self) {
    return std::tie(self.error, self.family, self.features, self.code, self.counters);
  }
};

enum class Order : uint8_t {
  kRun,
  // Until the next message, which is Tag::kResume.
  kPause,
  kStop,
};

// The shared memory of one fuzzing worker. Valid when all its bytes are zero.
struct Board {
  Stage stage;
  // Obeyed between scripts, when the engine is not writing a corpus file.
  std::atomic<Order> order;
  std::atomic<uint64_t> executions;
  // The worker itself is running `script`, so the supervisor must watch for its hang or death.
  std::atomic<bool> in_script;
  uint32_t script_size;
  std::array<Step, kMaxInputBytes> script;
  // As Coverage::Accumulate keeps it.
  std::array<uint8_t, kMaxCounters> reached;
};

}  // namespace objcfuzz
