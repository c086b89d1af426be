// The oracle's state as coverage, for runtimes that were built without instrumentation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace objcfuzz {

struct Call;
struct Model;

inline constexpr size_t kStateCounters = 8192;

// From now on the runner sets these counters, by a hash of each call and the model's state
// around it. The caller clears them. An empty span, the default, turns counting off.
void SetStateCounters(std::span<uint8_t> counters);

void CountState(const Model& model, const Call& call);
bool CountsState();

}  // namespace objcfuzz
