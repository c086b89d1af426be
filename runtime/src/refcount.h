// Reference counts. The runtime's own count has 8 bits in the isa and spills to a side table; an
// object with none left in either is deallocating. A class that overrides a method is sent it.
#pragma once

#include "lookup.h"
#include "pool.h"
#include "traits.h"

namespace objcref {

// The class of an instance. Null for nil, tagged pointers and classes, which are not counted.
inline Class CountedClass(id object) {
  if (!IsPointer(object)) return nullptr;
  const uintptr_t word = AtomicLoad(object->isa);
  Class cls = isa::ClassIn(word);
  if (word & isa::kPacked) [[likely]] {
    __builtin_assume(cls != nullptr);
    return cls;
  }
  return cls->IsMeta() ? nullptr : cls;
}

// These take a counted object, and ignore overrides.
// False, with no change, if the object is deallocating.
bool RootTryRetain(id object);
// True if that was the last reference.
bool RootReleaseWasZero(id object);
void RootRelease(id object);
bool RootIsDeallocating(id object);
uintptr_t SideCount(id object);
void EraseSideCount(id object);
// For an object destroyed without a last release, so that nothing can retain it meanwhile.
void MarkDeallocating(id object);

[[gnu::always_inline]] inline id Retain(id object) {
  Class cls = CountedClass(object);
  if (!cls) return object;
  if (Traits(cls) & kOverridesRetain) return SendAs<id>(cls, object, kRetain);
  RootTryRetain(object);
  return object;
}

[[gnu::always_inline]] inline void Release(id object) {
  Class cls = CountedClass(object);
  if (!cls) return;
  if (Traits(cls) & kOverridesRelease) return SendAs<void>(cls, object, kRelease);
  RootRelease(object);
}

inline id Autorelease(id object) {
  Class cls = CountedClass(object);
  if (!cls) return object;
  if (Traits(cls) & kOverridesAutorelease) return SendAs<id>(cls, object, kAutorelease);
  AddToPool(object);
  return object;
}

// Retaining under a stripe lock must not run or await +initialize, which may need that lock. If
// this returns a class, the caller unlocks, initializes it and tries again.
Class ClassToInitializeBeforeRetain(id object);

}  // namespace objcref
