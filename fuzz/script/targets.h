// The fuzz targets: which parts of the object model each draws on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "script/feature.h"
#include "script/modes.h"

namespace objcfuzz {

struct Target {
  std::string_view name;
  std::string_view summary;
  uint32_t areas;
  // The chance in 100 that a mutation is a churn. Tables of objects wear more than classes do.
  uint32_t churn_percent;
  // Without this feature the target has nothing to check.
  Feature needs = Feature::kCore;
  // Set if its scripts have a parallel section.
  std::optional<Threading> threading;
};

std::span<const Target> Targets();
const Target* FindTarget(std::string_view name);

}  // namespace objcfuzz
