// The order in which shrinking ranks scripts: by length, with an unusual or compound step counting
// as three, and then step by step by operation code and operands.
#pragma once

#include "script/script.h"

namespace objcfuzz {

struct RankedScript {
  explicit RankedScript(Script ranked);

  Script script;
  size_t weight;
};

// Whether the first is simpler.
bool operator<(const RankedScript& left, const RankedScript& right);

}  // namespace objcfuzz
