// +load: every pending class before any pending category, each in the order it was scheduled.
// The caller holds the loader's monitor, which guards the queues.
#pragma once

#include "class.h"

namespace objcref {

// Both realize the class. A class's ancestors are scheduled before it.
void ScheduleClassLoadLocked(Class cls, const objcref_image* image);
void ScheduleCategoryLoadLocked(Category* category, const objcref_image* image);

// From inside a +load it returns at once, and leaves the queues to the outer call.
void RunPendingLoads();
void CancelPendingLoads(const objcref_image* image);

}  // namespace objcref
