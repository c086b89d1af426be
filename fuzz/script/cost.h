// A rough measure of how long a step takes, in plain steps.
#pragma once

#include <array>
#include <cstdint>

#include "script/script.h"

namespace objcfuzz {

struct Price {
  uint16_t fixed = 0;
  // For each of the step's count.
  uint16_t each = 0;
};

constexpr Price PriceOf(Op op) {
  switch (op) {
    case Op::kRetainMany:
    case Op::kReleaseMany:
    case Op::kThinCrowd:
    case Op::kSendMany:
      return {1, 1};
    case Op::kRawObject:
      return {30, 1};
    case Op::kAutoreleaseMany:
    case Op::kSetMany:
    case Op::kWeakMany:
    case Op::kAddMany:
      return {0, 3};
    case Op::kOwnMany:
    case Op::kCrowd:
      return {0, 8};
    case Op::kCategoryMany:
      return {0, 10};
    case Op::kClass:
    case Op::kDynamicClass:
    case Op::kAllocateClass:
    case Op::kDuplicateClass:
    case Op::kSignature:
    case Op::kFailingConstruct:
    case Op::kObjectIvar:
    case Op::kAttributes:
    case Op::kProtocol:
    case Op::kListClasses:
      return {30};
    case Op::kCategory:
    case Op::kPlainObject:
    case Op::kAskObject:
    case Op::kAskMethod:
    case Op::kWeakCrowd:
      return {15};
    case Op::kNames:
    case Op::kSelectors:
    case Op::kHookSet:
    case Op::kLayout:
    case Op::kScalar:
    case Op::kPointer:
    case Op::kArray:
    case Op::kStruct:
    case Op::kUnion:
      return {4};
    case Op::kSetAborts:
    case Op::kMustAbort:
      return {1500};
    case Op::kProbe:
      return {80};
    case Op::kForkedProbe:
      return {20000};
    default:
      return op >= Op::kImage && op <= Op::kListProperties ? Price{2} : Price{1};
  }
}

inline constexpr auto kPrices = [] {
  std::array<Price, kOpCodes> prices;
  for (size_t code = 0; code < kOpCodes; ++code) prices[code] = PriceOf(static_cast<Op>(code));
  return prices;
}();

constexpr uint32_t CostOf(const Step& step) {
  const Price price = kPrices[static_cast<size_t>(step.op)];
  return price.fixed + uint32_t{price.each} * step.count;
}

constexpr uint32_t CostOf(std::span<const Step> steps) {
  uint32_t cost = 0;
  for (const Step& step : steps) cost += CostOf(step);
  return cost;
}

}  // namespace objcfuzz
