// What each operation means. Every area of the object model has one file with one table of these.
#pragma once

#include <span>

#include "oracle/model.h"

namespace objcfuzz {

// Why a call would be undefined, or null if it may be made.
using Refusal = const char*;

struct Semantics {
  Op op;
  // Any of them may be null.
  Refusal (*refuse)(const Model&, const Call&);
  void (*begin)(Model&, Frame&);
  void (*finish)(Model&, Frame&, const Reply&);
};

std::span<const Semantics> LifetimeSemantics();
std::span<const Semantics> PoolSemantics();
std::span<const Semantics> AssociationSemantics();
std::span<const Semantics> AccessorSemantics();
std::span<const Semantics> WeakSemantics();
std::span<const Semantics> HookSemantics();
std::span<const Semantics> ClassSemantics();
std::span<const Semantics> LoadingSemantics();
std::span<const Semantics> MethodSemantics();
std::span<const Semantics> IvarSemantics();
std::span<const Semantics> MetadataSemantics();
std::span<const Semantics> InspectionSemantics();
std::span<const Semantics> EncodingSemantics();
std::span<const Semantics> RootClassSemantics();
std::span<const Semantics> ReflectionSemantics();
std::span<const Semantics> ProbeSemantics();

// The first refusal among several conditions.
template <typename... Rest>
constexpr Refusal FirstOf(Refusal first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first ? first : FirstOf(rest...);
  }
}
constexpr Refusal Unless(bool allowed, Refusal reason) { return allowed ? nullptr : reason; }

}  // namespace objcfuzz
