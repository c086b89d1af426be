// Weak references: a table from each object to the slots that point at it.
#pragma once

#include <objc/objc.h>

namespace objcref {

void ZeroWeakReferences(id object);

}  // namespace objcref
