#include "script/targets.h"

#include <algorithm>

#include "script/operations.h"

namespace objcfuzz {
namespace {

using namespace area;

constexpr Target kTargets[] = {
    {"associations", "Associated objects, reference counts, pools and dealloc",
     kObjects | kLifetimes | kAssociations, 33, Feature::kAssociations},
    {"categories", "Category attachment, method lists and caches",
     kObjects | kCategories | kMethods, 15},
    {"classes", "The class graph, lookup, method changes, ivars, protocols and properties",
     kObjects | kClasses | kMethods, 15},
    {"loading", "Images, realization, +load and +initialize", kObjects | kLoading, 10},
    {"accessors", "Property accessors and strong stores", kObjects | kLifetimes | kAccessors, 25,
     Feature::kAccessors},
    {"weak", "Weak references", kObjects | kLifetimes | kWeak, 25, Feature::kWeak},
    {"encodings", "Type encodings and method signatures", kEncodings, 0, Feature::kTypeLayout},
    {"mixed", "All of these together",
     kObjects | kLifetimes | kAssociations | kMethods | kCategories | kClasses | kLoading |
         kAccessors | kWeak | kEncodings,
     10},
    {"threads", "Threads that run freely, under ThreadSanitizer where the runtime has it", kObjects,
     0, Feature::kCore, Threading::kFree},
    {"schedules", "Threads that switch where the script says, so that a race replays", kObjects, 0,
     Feature::kCore, Threading::kScheduled},
};

}  // namespace

std::span<const Target> Targets() { return kTargets; }

const Target* FindTarget(std::string_view name) {
  const Target* found = std::ranges::find(kTargets, name, &Target::name);
  return found == std::end(kTargets) ? nullptr : found;
}

}  // namespace objcfuzz
