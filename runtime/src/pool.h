// Autorelease pools: one stack for each thread, so no lock.
#pragma once

#include <objc/objc.h>

namespace objcref {

// With no pool open, the object is released when the thread exits.
void AddToPool(id object);

}  // namespace objcref
