// Shrinking. Scripts are ordered by length, with an unusual step counting as three, and then step
// by step by operation code and operands.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "script/script.h"

namespace objcfuzz {

// Runs a candidate. If it fails in the same way as the original, returns the steps that ran.
using StillFails = std::function<std::optional<Script>(const Script&)>;

// The smallest script found by the deadline. `script` must fail.
Script Shrink(Script script, const StillFails& still_fails,
              std::chrono::steady_clock::time_point deadline);

}  // namespace objcfuzz
