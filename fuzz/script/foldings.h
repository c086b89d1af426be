// For shrinking: bulk steps in place of many plain ones, and back.
#pragma once

#include <vector>

#include "script/rewrite.h"

namespace objcfuzz {

// The bulk steps that could do what `count` steps like this one do.
std::vector<Step> BulkStepsFor(const Step& like, size_t count);

// Folds the steps that have one operation and one target.
void FoldLikeSteps(const Script& script, const Offer& offer);
// Folds all but the first and last few steps.
void FoldTheMiddle(const Script& script, const Offer& offer);
// Lets a bulk step do the work of another step too.
void FoldIntoBulkSteps(const Script& script, const Offer& offer);
// Says in plain steps what a short bulk step does.
void Unfold(const Script& script, size_t index, const Offer& offer);

}  // namespace objcfuzz
