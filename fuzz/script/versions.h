// What each version of the script format added. A script is saved under the first version that has
// all its steps, and older bytes never come to mean something newer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "script/members.h"
#include "script/script.h"

namespace objcfuzz {

inline constexpr uint32_t kMembersOfVersion2 = member::kOverridesRelease | member::kBitFields;

constexpr uint32_t VersionOf(Op op) { return op == Op::kProbe || op == Op::kForkedProbe ? 2 : 1; }

constexpr uint32_t VersionOf(std::span<const Step> steps) {
  const auto is_newer = [](const Step& step) {
    return VersionOf(step.op) == 2 || (step.members & kMembersOfVersion2) != 0;
  };
  return std::ranges::any_of(steps, is_newer) ? 2 : 1;
}

constexpr uint32_t MembersAllowedIn(uint32_t version) {
  return version < 2 ? ~kMembersOfVersion2 : ~0U;
}

}  // namespace objcfuzz
