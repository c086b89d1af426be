#include "traits.h"

#include "cache.h"
#include "method.h"
#include "selector.h"

namespace objcref {
namespace {

constexpr uint32_t kAllTraits = 0xffff0000;

constexpr struct {
  const char* selector;
  Trait trait;
} kWatchedSelectors[] = {
    {kRetain, kOverridesRetain},
    {kRelease, kOverridesRelease},
    {kAutorelease, kOverridesAutorelease},
    {kRetainWeakReference, kOverridesRetainWeakReference},
    {kTryRetain, kOverridesTryRetain},
    {kAllowsWeakReference, kOverridesAllowsWeakReference},
    {kIsDeallocating, kOverridesIsDeallocating},
    {kClass, kOverridesClass},
    {kIsKindOfClass, kOverridesIsKindOfClass},
    {kCxxConstruct, kHasConstructor},
    {kCxxDestruct, kHasDestructor},
};

uint32_t traits_swizzled_in_nsobject;

bool IsBaseMethodOf(Class cls, Method method) {
  MethodList& list = *cls->ro().methods;
  return method >= &list[0] && method < &list[list.count];
}

bool IsNSObjectMethod(Method method) {
  return IsBaseMethodOf(&nsobject_class, method) ||
         IsBaseMethodOf(nsobject_class.metaclass(), method);
}

uint32_t TraitsLocked(Class cls) {
  if (cls->flags & kTraitsKnown) return cls->flags & kAllTraits;
  uint32_t traits = cls->superclass ? TraitsLocked(cls->superclass) : kTraitsKnown;
  for (const auto& [selector, trait] : kWatchedSelectors) {
    Method method = FindOwnMethodLocked(cls, Selector(selector));
    if (trait == kHasConstructor) AtomicStore(cls->rw().constructor, method);
    if (trait == kHasDestructor) AtomicStore(cls->rw().destructor, method);
    if (!method) continue;
    const bool is_own = IsNSObjectMethod(method) && !(traits_swizzled_in_nsobject & trait);
    traits = is_own ? traits & ~trait : traits | trait;
  }
  cls->SetLocked(traits);
  return traits;
}

}  // namespace

uint32_t ComputeTraits(Class cls) {
  const RuntimeGuard guard;
  RealizeLocked(cls);
  TraitsLocked(cls);
  return cls->flags;
}

void ForgetTraitsLocked(Class cls) {
  if (cls->flags & kTraitsKnown) cls->ClearLocked(kAllTraits);
}

void NoteImpChangeLocked(Method method) {
  for (const auto& [selector, trait] : kWatchedSelectors) {
    if (method->name != Selector(selector) || !IsNSObjectMethod(method)) continue;
    traits_swizzled_in_nsobject |= trait;
    FlushCachesLocked(&nsobject_class);
  }
}

}  // namespace objcref
