// The methods of the harness's classes. Each reports to the world's host, and runs its hooks.
#pragma once

#include "check/world.h"

namespace objcfuzz {

// Methods have no context argument, so a process has one world.
void InstallHarnessMethods(World& installed);

// The methods that the call's members stand for, with a root's others if it defines a root.
MemberSpecs DescribeMembers(World& described, const Call& call);
// How many bodies the call needs.
size_t BodiesNeeded(const Call& call, Features features);

inline constexpr const char* kMethodTypes = "q16@0:8";

}  // namespace objcfuzz
