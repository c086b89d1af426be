// Autorelease pools.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

inline bool HasPool(const Model& model) {
  return model.pools.size() > (model.frames.empty() ? 0U : model.frames.back().hidden_pools);
}

// Gives the current pool a reference, or one that it may or may not have. With no pool of the
// script's, the step has one of its own, and the reference is gone when it ends.
void AddToPool(Model& model, Ref ref, bool certain, Rule rule);

}  // namespace objcfuzz
