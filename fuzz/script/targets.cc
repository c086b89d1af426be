#include "script/targets.h"

#include <algorithm>

#include "script/operations.h"

namespace objcfuzz {
namespace {

using namespace area;

constexpr Target kTargets[] = {
    {"associations", "Associated objects, reference counts, pools and dealloc",
     kObjects | kLifetimes | kAssociations, Feature::kAssociations},
    {"categories", "Category attachment, method lists and caches",
     kObjects | kCategories | kMethods},
    {"classes", "The class graph, lookup, method changes, ivars, protocols and properties",
     kObjects | kClasses | kMethods},
    {"loading", "Images, realization, +load and +initialize", kObjects | kLoading},
    {"accessors", "Property accessors and strong stores", kObjects | kLifetimes | kAccessors,
     Feature::kAccessors},
    {"weak", "Weak references", kObjects | kLifetimes | kWeak, Feature::kWeak},
    {"encodings", "Type encodings and method signatures", kEncodings, Feature::kTypeLayout},
    {"mixed", "All of these together",
     kObjects | kLifetimes | kAssociations | kMethods | kCategories | kClasses | kLoading |
         kAccessors | kWeak | kEncodings},
    {"threads", "Threads that run freely, under ThreadSanitizer where the runtime has it", kObjects,
     Feature::kCore, Threading::kFree},
    {"schedules", "Threads that switch where the script says, so that a race replays", kObjects,
     Feature::kCore, Threading::kScheduled},
};

}  // namespace

std::span<const Target> Targets() { return kTargets; }

const Target* FindTarget(std::string_view name) {
  const Target* found = std::ranges::find(kTargets, name, &Target::name);
  return found == std::end(kTargets) ? nullptr : found;
}

}  // namespace objcfuzz
