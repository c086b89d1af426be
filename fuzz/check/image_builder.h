// Turns the class and category calls of one image into the subject's records.
#pragma once

#include <span>

#include "check/world.h"

namespace objcfuzz {

// Those of a compiled class with these members.
std::vector<IvarSpec> DescribeIvars(uint32_t members);

// Does what a linker does with category merging on: marks as merged each category that it would
// fold into a class of the same image, and gives it that class's `count`.
void MergeCategories(std::span<const Call> classes, std::span<Call> categories);

// Adds the image to the world's creations, not yet loaded, and binds its classes. Each class stands
// after its superclass, and the image lists them in order of `count`. A category whose target is
// missing has `value` set to that target.
void BuildImage(World& world, std::span<const Call> classes, std::span<const Call> categories);

// Loads and initializes the built-in classes, and makes the protocols and tagged pointers. Returns
// the calls that define the classes.
std::vector<Call> SetUpBuiltIns(World& world);

}  // namespace objcfuzz
