// A script with a parallel section, as one without. Exporting works from a run of that.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "script/script.h"

namespace objcfuzz {

struct SerialScript {
  // The set-up, each thread's calls in turn, and the rest.
  Script steps;
  // The same, but for stand-ins for those that only a thread can make.
  Script runnable;
  // Where each thread begins, and then where the last one ends.
  std::vector<size_t> bounds;
};

// Empty if there is no section. Throws std::runtime_error for one that no program can repeat.
std::optional<SerialScript> Serialise(const Script& script);

}  // namespace objcfuzz
