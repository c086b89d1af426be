// Shrinking: a search for the simplest script that still fails, in the order of simplicity.h.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "script/script.h"

namespace objcfuzz {

struct Failed {
  size_t index;
  Script steps_that_ran;
};
// Runs the candidates in order, up to the first that fails as is wanted. It may throw, to give up.
using FirstToFail = std::function<std::optional<Failed>(std::span<const Script>)>;

enum class Search : uint8_t {
  // Only takes things away: a few hundred runs.
  kNarrow,
  // Also rewrites steps, which leads different starts to one end: tens of thousands of runs.
  kWide,
};

// `script` must fail.
Script Shrink(Script script, const FirstToFail& first_to_fail, Search search);

// Runs a candidate. If it fails in the same way as the original, returns the steps that ran.
using StillFails = std::function<std::optional<Script>(const Script&)>;

// The simplest script that a narrow search finds by the deadline.
Script Shrink(Script script, const StillFails& still_fails,
              std::chrono::steady_clock::time_point deadline);

}  // namespace objcfuzz
