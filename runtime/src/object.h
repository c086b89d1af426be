// Objects: the isa word, tagged pointers, construction and teardown.
#pragma once

#include "class.h"

namespace objcref {

// The bits of an instance's isa word. A class object, or an instance that its owner laid out by
// hand, has a raw isa instead: a bare class pointer, with every flag taken as set.
namespace isa {
inline constexpr uintptr_t kPacked = 1;
inline constexpr uintptr_t kClassMask = OBJCREF_ISA_CLASS_MASK;
inline constexpr uintptr_t kHasAssociations = uintptr_t{1} << 52;
inline constexpr uintptr_t kWeaklyReferenced = uintptr_t{1} << 53;
inline constexpr uintptr_t kSynchronized = uintptr_t{1} << 54;
inline constexpr uintptr_t kHasSideCount = uintptr_t{1} << 55;
inline constexpr uintptr_t kOneReference = uintptr_t{1} << 56;
inline constexpr uintptr_t kCountMask = uintptr_t{0xff} << 56;

inline Class ClassIn(uintptr_t word) { return reinterpret_cast<Class>(word & kClassMask); }
inline uintptr_t InlineCount(uintptr_t word) { return word / kOneReference; }
}  // namespace isa

inline constexpr size_t kTagCount = 8;
extern Class tagged_classes[kTagCount];

inline bool IsTagged(id object) { return reinterpret_cast<uintptr_t>(object) & 1; }

// Neither nil nor tagged.
inline bool IsPointer(id object) { return object && !IsTagged(object); }

// The object must not be nil. Null for an unregistered tag.
inline Class ClassOf(id object) {
  if (IsTagged(object)) [[unlikely]] {
    return AtomicLoad(tagged_classes[reinterpret_cast<uintptr_t>(object) / 2 % kTagCount]);
  }
  return isa::ClassIn(AtomicLoad(object->isa));
}

inline bool HasRawIsa(id object) {
  return !IsTagged(object) && !(AtomicLoad(object->isa) & isa::kPacked);
}

// Whether a table may hold something for the object, which must not be nil.
inline bool HasIsaFlag(id object, uintptr_t flag) {
  if (IsTagged(object)) return true;
  const uintptr_t word = AtomicLoad(object->isa);
  return !(word & isa::kPacked) || (word & flag);
}

inline void SetIsaFlag(id object, uintptr_t flag) {
  if (IsTagged(object)) return;
  uintptr_t word = AtomicLoad(object->isa);
  while ((word & (isa::kPacked | flag)) == isa::kPacked &&
         !CompareExchange(object->isa, word, word | flag)) {
  }
}

// Zeroes the weak references to a class that is going away, and drops its monitor.
void ForgetClassObject(Class cls);
void ForgetTaggedClassLocked(Class cls);

}  // namespace objcref
