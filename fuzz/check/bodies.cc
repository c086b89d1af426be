#include "check/bodies.h"

#include <array>
#include <unordered_map>
#include <utility>

#include "oracle/events.h"

namespace objcfuzz {
namespace {

constexpr size_t kBodies = 2048;

// The first kBodies functions are the bodies of m1, m2 and so on. The rest serve the selectors that
// mean something to a runtime, through this table. Where a runtime cannot forget classes, each is
// used once: it may run a +load function only once, or call one from an earlier script by mistake.
std::array<Body, kBodies> special_bodies;
std::array<Selector, kBodies> selectors;
size_t kept = 1;
size_t reserved = 1;
size_t kept_special = 0;
size_t first_special = 0;
size_t next_special = 0;

// Runtimes call these through whatever type the selector suggests.
template <size_t kIndex>
[[clang::no_sanitize("function"), gnu::nodebug]] uintptr_t Function(Id self, Sel selector,
                                                                    void* argument) {
  if constexpr (kIndex < kBodies) return kIndex;
  return RunBody(self, selector, argument, special_bodies[kIndex % kBodies]);
}

constexpr auto kFunctions = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<MethodFunction, sizeof...(kIndex)>{Function<kIndex>...};
}(std::make_index_sequence<2 * kBodies>());

const std::unordered_map<Imp, Body> kBodyByFunction = [] {
  std::unordered_map<Imp, Body> by_function{{nullptr, 0}};
  for (size_t body = 1; body < kBodies; ++body) {
    by_function[reinterpret_cast<Imp>(kFunctions[body])] = static_cast<Body>(body);
  }
  return by_function;
}();

}  // namespace

Body Bodies::Reserve(size_t count) {
  if (first_special + reserved + count > kBodies) return 0;
  return static_cast<Body>(std::exchange(reserved, reserved + count));
}

void Bodies::KeepReserved() {
  kept = reserved;
  kept_special = first_special = next_special;
}

void Bodies::EndScript(bool runtime_forgets) {
  reserved = kept;
  for (; first_special < next_special; ++first_special) special_bodies[first_special] = 0;
  if (runtime_forgets) first_special = next_special = kept_special;
}

bool Bodies::IsRunningShort() { return next_special > kBodies / 2; }

Imp Bodies::Define(Body body, Selector selector) {
  if (selector <= kLastSelector) return reinterpret_cast<Imp>(kFunctions[body]);
  selectors[body] = selector;
  special_bodies.at(next_special) = body;
  return reinterpret_cast<Imp>(kFunctions[kBodies + next_special++]);
}

Selector Bodies::SelectorOf(Body body) { return selectors[body]; }

Body Bodies::Identify(Imp imp) {
  const auto found = kBodyByFunction.find(imp);
  return found == kBodyByFunction.end() ? kForwarder : found->second;
}

}  // namespace objcfuzz
