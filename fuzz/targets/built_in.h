// The builds of objcref that come with objcfuzz.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "script/script.h"
#include "script/targets.h"

namespace objcfuzz {

// These lie beside the workers. A library's undefined symbols decide which worker hosts it.
inline constexpr std::string_view kDefaultLibrary = "libobjcref-asan.so";

constexpr std::string_view BuiltInLibrary(std::optional<Threading> threading) {
  if (!threading) return kDefaultLibrary;
  return threading == Threading::kFree ? "libobjcref-tsan.so" : "libobjcref-sched.so";
}

// The one that `target` is fuzzed on when no runtime is named.
constexpr std::string_view BuiltInLibrary(const Target& target) {
  return BuiltInLibrary(target.threading);
}

// The one that `script` runs on when no runtime is named.
inline std::string_view BuiltInLibrary(const Script& script) {
  const auto section = std::ranges::find(script, Op::kParallel, &Step::op);
  return section == script.end() ? kDefaultLibrary : BuiltInLibrary(section->mode_as<Threading>());
}

}  // namespace objcfuzz
