// Swarm testing: each script draws on a random subset of the operations and of their operands, so
// that the few that remain meet each other often.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "script/feature.h"
#include "script/random.h"
#include "script/script.h"
#include "script/targets.h"

namespace objcfuzz {

struct Swarm {
  // Each operation fills slots in proportion to its weight.
  std::array<Op, 512> operations;
  // Bits that are clear switch off that choice, or that member.
  uint32_t choices;
  uint32_t members;
  uint32_t built_in_classes;
  // How many names of each sort, live objects and classes the script keeps to.
  uint8_t names;
  uint8_t objects;
  uint8_t classes;
  // Chances in 100: of nil, of a class or tagged pointer where an object would do, and of reusing
  // the operands of a recent step.
  uint8_t nil_percent;
  uint8_t unusual_percent;
  uint8_t echo_percent;
};

// What one script dwells on, on top of its swarm. Weights play no part in choosing it, so that rare
// operations, members and sizes get their turn, and meet each other. Most scripts have none.
struct Spotlight {
  std::array<Op, 2> operations;
  // The chance in 100 that a step is one of those.
  uint8_t percent;
  // Whether the script starts with a few related classes.
  bool has_family;
  // These are about as likely as not.
  uint32_t members;
  // How many more counts may be large, and the power of two that they lie near.
  uint8_t large_counts;
  uint8_t large_count_log2;
};

// What some class must declare for the operation to have much to do.
uint32_t MembersFor(Op op);

Swarm DrawSwarm(const Target& target, Features features, Random& random);
// Those that the target can use on this runtime, its guests included.
std::vector<Op> OperationsOf(const Target& target, Features features);
// Each that needs nothing else, as a script of one step for each word and each of a few counts.
std::vector<Script> LoneSteps(std::span<const Op> operations, Features features);
Spotlight DrawSpotlight(std::span<const Op> operations, Random& random);

}  // namespace objcfuzz
