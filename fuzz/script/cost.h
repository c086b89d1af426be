// A rough measure of how long a step takes, in plain steps.
#pragma once

#include <cstdint>

#include "script/script.h"

namespace objcfuzz {

constexpr uint32_t CostOf(const Step& step) {
  switch (step.op) {
    case Op::kRetainMany:
    case Op::kReleaseMany:
    case Op::kThinCrowd:
    case Op::kSendMany:
    case Op::kRawObject:
      return 1 + step.count;
    case Op::kAutoreleaseMany:
    case Op::kSetMany:
    case Op::kWeakMany:
    case Op::kAddMany:
      return 3 * step.count;
    case Op::kOwnMany:
    case Op::kCrowd:
      return 8 * step.count;
    case Op::kCategoryMany:
      return 10 * step.count;
    case Op::kClass:
    case Op::kDynamicClass:
    case Op::kAllocateClass:
    case Op::kDuplicateClass:
    case Op::kSignature:
    case Op::kFailingConstruct:
    case Op::kObjectIvar:
    case Op::kAttributes:
    case Op::kListClasses:
      return 30;
    case Op::kCategory:
    case Op::kWeakCrowd:
      return 15;
    case Op::kSetAborts:
    case Op::kMustAbort:
      return 1500;
    default:
      return step.op >= Op::kImage && step.op <= Op::kListProperties ? 2 : 1;
  }
}

constexpr uint32_t CostOf(std::span<const Step> steps) {
  uint32_t cost = 0;
  for (const Step& step : steps) cost += CostOf(step);
  return cost;
}

}  // namespace objcfuzz
