// The builds of objcref that come with objcfuzz.
#pragma once

#include <string_view>

#include "script/targets.h"

namespace objcfuzz {

// These lie beside the workers. A library's undefined symbols decide which worker hosts it.
inline constexpr std::string_view kDefaultLibrary = "libobjcref-asan.so";

// The one that `target` is fuzzed on when no runtime is named.
constexpr std::string_view BuiltInLibrary(const Target& /*target*/) { return kDefaultLibrary; }

}  // namespace objcfuzz
