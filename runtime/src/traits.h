// Which of the methods that the runtime would otherwise skip a class has. They are worked out on
// first need and forgotten with the method cache, so a check is one load and stays right.
#pragma once

#include "class.h"

namespace objcref {

// Each is set if lookup finds a method that is not NSObject's own.
enum Trait : uint32_t {
  kOverridesRetain = 1 << 16,
  kOverridesRelease = 1 << 17,
  kOverridesAutorelease = 1 << 18,
  kOverridesRetainWeakReference = 1 << 19,
  kOverridesTryRetain = 1 << 20,
  kOverridesAllowsWeakReference = 1 << 21,
  kOverridesIsDeallocating = 1 << 22,
  kOverridesClass = 1 << 23,
  kOverridesIsKindOfClass = 1 << 24,
  kHasConstructor = 1 << 25,
  kHasDestructor = 1 << 26,
};
inline constexpr uint32_t kOverridesCounting =
    kOverridesRetain | kOverridesRelease | kOverridesAutorelease | kOverridesRetainWeakReference |
    kOverridesTryRetain | kOverridesAllowsWeakReference | kOverridesIsDeallocating;
inline constexpr uint32_t kTraitsKnown = 1u << 31;

// Takes the runtime lock, and realizes the class.
[[gnu::cold, gnu::noinline]] uint32_t ComputeTraits(Class cls);

// The class's flags, with its traits.
inline uint32_t Traits(Class cls) {
  const uint32_t flags = AtomicLoad(cls->flags);
  return flags & kTraitsKnown ? flags : ComputeTraits(cls);
}

void ForgetTraitsLocked(Class cls);

// A method of NSObject stops being its own once its IMP has been changed.
void NoteImpChangeLocked(Method method);

}  // namespace objcref
