// A fuzz target as a program of its own, for libFuzzer or any engine with the same entry points.
#pragma once

#include <string_view>

namespace objcfuzz {

// Loads the runtime that OBJCFUZZ_RUNTIME and OBJCFUZZ_FAMILY name, or the built-in one. Ends the
// process with status 2 if that cannot be done.
void StartStandalone(std::string_view target_name);

}  // namespace objcfuzz
