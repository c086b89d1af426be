#include "check/bodies.h"

#include <array>
#include <unordered_map>
#include <utility>

#include "oracle/events.h"

namespace objcfuzz {
namespace {

constexpr size_t kBodies = 2048;
// Some runtimes run a given +load function once in a process, so these are not reused there.
constexpr size_t kLoadFunctions = kBodies;

std::array<Selector, kBodies> selectors;
// 0 for one that an earlier script left behind.
std::array<Body, kLoadFunctions> load_bodies;
size_t kept = 1;
size_t reserved = 1;
size_t first_load = 0;
size_t next_load = 0;

// Runtimes call these through whatever type the selector suggests.
template <size_t kIndex>
[[clang::no_sanitize("function"), gnu::nodebug]] uintptr_t Function(Id self, Sel selector,
                                                                    void* argument) {
  return RunBody(self, selector, argument,
                 kIndex < kBodies ? kIndex : load_bodies[kIndex % kLoadFunctions]);
}

constexpr auto kFunctions = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<MethodFunction, sizeof...(kIndex)>{Function<kIndex>...};
}(std::make_index_sequence<kBodies + kLoadFunctions>());

const std::unordered_map<Imp, Body> kBodyByFunction = [] {
  std::unordered_map<Imp, Body> by_function{{nullptr, 0}};
  for (size_t body = 1; body < kBodies; ++body) {
    by_function[reinterpret_cast<Imp>(kFunctions[body])] = static_cast<Body>(body);
  }
  return by_function;
}();

}  // namespace

Body Bodies::Reserve(size_t count) {
  // Any of a script's bodies could be a +load.
  if (first_load + reserved + count > kBodies) return 0;
  return static_cast<Body>(std::exchange(reserved, reserved + count));
}

void Bodies::KeepReserved() { kept = reserved; }

void Bodies::EndScript(bool runtime_forgets) {
  reserved = kept;
  for (; first_load < next_load; ++first_load) load_bodies[first_load] = 0;
  if (runtime_forgets) first_load = next_load = 0;
}

bool Bodies::IsShortOfLoadFunctions() { return next_load > kLoadFunctions / 4; }

Imp Bodies::Define(Body body, Selector selector) {
  selectors[body] = selector;
  if (selector != selector::kLoad) return reinterpret_cast<Imp>(kFunctions[body]);
  load_bodies.at(next_load) = body;
  return reinterpret_cast<Imp>(kFunctions[kBodies + next_load++]);
}

Selector Bodies::SelectorOf(Body body) { return selectors[body]; }

Body Bodies::Identify(Imp imp) {
  const auto found = kBodyByFunction.find(imp);
  return found == kBodyByFunction.end() ? kForwarder : found->second;
}

}  // namespace objcfuzz
