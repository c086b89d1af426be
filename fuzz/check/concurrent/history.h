// What the threads of a parallel section did, and when.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/events.h"
#include "oracle/rules.h"

namespace objcfuzz {

// Readings of a clock that all threads share, and that no two readings have alike.
using Instant = uint32_t;

// Something that takes effect at one instant between `start` and `end`: a call, or the moment at
// which an object's count reaches zero.
struct Event {
  Call call;
  Reply reply;
  // Set in place of `call`.
  std::optional<Callback> dealloc;
  // Where the call's callbacks lie in its thread's log.
  uint32_t first_callback = 0;
  uint32_t end_callback = 0;
  // The thread's own call that this is, or is part of, and its step.
  Step cause;
  uint32_t step = 0;
  uint8_t thread = 0;
  bool loose = false;
  Instant start = 0;
  Instant end = 0;
  // The best guess at that instant.
  Instant likely = 0;
};

struct InitializeRun {
  Callback callback;
  uint8_t thread = 0;
  Instant start = 0;
  Instant end = 0;
};

// Only its own thread writes to it.
struct ThreadLog {
  std::vector<Event> events;
  std::vector<Callback> callbacks;
  std::vector<InitializeRun> initializations;
  Instant began = 0;
  Instant ended = 0;
};

template <typename... Ops>
constexpr bool IsAnyOf(Op op, Ops... ops) {
  return ((op == ops) || ...);
}

constexpr bool IsRead(Op op) {
  using enum Op;
  return IsAnyOf(op, kGet, kGetProperty, kWeakLoad, kSend, kLookup, kFindMethod, kResponds,
                 kConforms, kFindProperty);
}

enum class Area : uint8_t { kCounts, kAssociations, kAccessors, kWeak, kMethods, kMetadata };

constexpr Area AreaOf(Op op) {
  using enum Op;
  if (IsAnyOf(op, kSet, kGet, kRemoveAll)) return Area::kAssociations;
  if (IsAnyOf(op, kSetProperty, kGetProperty)) return Area::kAccessors;
  if (IsAnyOf(op, kWeakStore, kWeakLoad, kWeakCopy, kWeakDestroy)) return Area::kWeak;
  if (IsAnyOf(op, kAddProtocol, kConforms, kAddProperty, kFindProperty)) return Area::kMetadata;
  const bool changes_method =
      IsAnyOf(op, kCategory, kAddMethod, kReplaceMethod, kSetImplementation, kExchange);
  return changes_method || IsRead(op) ? Area::kMethods : Area::kCounts;
}

// The rule that a call of this kind is checked against when threads race.
constexpr Rule ThreadRuleOf(Op op, bool loose = false) {
  switch (AreaOf(op)) {
    case Area::kAssociations:
      if (op == Op::kRemoveAll) return Rule::kThread04;
      return loose ? Rule::kThread03 : Rule::kThread01;
    case Area::kAccessors:
      return Rule::kThread07;
    case Area::kWeak:
      return Rule::kThread06;
    case Area::kMethods:
      if (op == Op::kAddMethod) return Rule::kThread12;
      return IsRead(op) || op == Op::kCategory ? Rule::kThread10 : Rule::kThread11;
    case Area::kMetadata:
      return Rule::kThread16;
    default:
      return op == Op::kPoolPop ? Rule::kThread15 : Rule::kThread05;
  }
}

}  // namespace objcfuzz
