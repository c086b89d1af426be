// Property metadata. The accessors are in accessors.cc.
#pragma once

#include "records.h"

namespace objcref {

// Joins attributes into the compiler's form, such as `T@,C,V_name`.
const char* JoinAttributes(Arena& arena, const objc_property_attribute_t* attributes,
                           unsigned count);

}  // namespace objcref
