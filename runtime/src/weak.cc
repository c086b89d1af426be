// A slot changes only under the stripe lock of the object in it. So a thread that holds that lock
// and still finds the object there knows that it has not been freed.
#include "weak.h"

#include <objc/objc-abi.h>

#include "hash_map.h"
#include "initialize.h"
#include "refcount.h"

namespace objcref {
namespace {

using WeakSlots = HashMap<Disguised, NoValue, 4>;

struct WeakStripe {
  Lock lock;
  HashMap<Disguised, WeakSlots, 1> slots_by_object;
};
Striped<WeakStripe> weak_stripes;

constexpr char kWeakLockName[] = "weak table";

// An empty slot is guarded by the stripe of its own address.
Lock& WeakLock(id* slot, id content) {
  return weak_stripes.For(content ? static_cast<void*>(content) : slot).lock;
}

// These two need the object's stripe lock.
void RegisterSlot(id* slot, id object) {
  if (!IsPointer(object)) return;
  auto& table = weak_stripes.For(object).slots_by_object;
  table.FindOrInsert(Disguised::Of(object)).value.FindOrInsert(Disguised::Of(slot));
  SetIsaFlag(object, isa::kWeaklyReferenced);
}

void UnregisterSlot(id* slot, id object) {
  if (!IsPointer(object)) return;
  auto& table = weak_stripes.For(object).slots_by_object;
  auto* entry = table.Find(Disguised::Of(object));
  if (!entry) return;
  entry->value.Take(Disguised::Of(slot));
  if (entry->value.empty()) table.Erase(entry);
}

bool AllowsWeakReference(id object) {
  Class cls = CountedClass(object);
  if (!cls) return true;
  const uint32_t traits = Traits(cls);
  if (traits & kOverridesAllowsWeakReference)
    return SendAs<BOOL>(cls, object, kAllowsWeakReference);
  if (traits & kOverridesIsDeallocating) return !SendAs<BOOL>(cls, object, kIsDeallocating);
  return !RootIsDeallocating(object);
}

bool RetainWeakReference(id object) {
  Class cls = CountedClass(object);
  if (!cls) return true;
  const uint32_t traits = Traits(cls);
  if (traits & kOverridesRetainWeakReference)
    return SendAs<BOOL>(cls, object, kRetainWeakReference);
  if (traits & kOverridesTryRetain) return SendAs<BOOL>(cls, object, kTryRetain);
  if (!RootTryRetain(object)) return false;
  // A root class that knows nothing of weak references may keep its own count, which the caller's
  // release will lower. The reference just taken only pins the object until that count is raised.
  if ((traits & kOverridesRetain) && !FindMethod(cls, Selector(kRetainWeakReference))) {
    SendAs<id>(cls, object, kRetain);
    RootReleaseWasZero(object);
  }
  return true;
}

enum class IfDeallocating { kAbort, kStoreNil };

id StoreWeak(id* slot, id object, IfDeallocating if_deallocating) {
  if (Class cls = object_getClass(object)) Initialize(cls, object);
  for (;;) {
    id old = AtomicLoad(*slot);
    const PairGuard guard(WeakLock(slot, old), WeakLock(slot, object ? object : old),
                          kWeakLockName);
    if (AtomicLoad(*slot) != old) continue;
    if (!AllowsWeakReference(object)) {
      if (if_deallocating == IfDeallocating::kAbort) {
        Fatal("cannot form a weak reference to %p of class %s, which is deallocating or refuses",
              static_cast<void*>(object), object_getClassName(object));
      }
      object = nil;
    }
    UnregisterSlot(slot, old);
    RegisterSlot(slot, object);
    AtomicStore(*slot, object);
    return object;
  }
}

id InitWeak(id* slot, id object, IfDeallocating if_deallocating) {
  AtomicStore(*slot, nil);
  return object ? StoreWeak(slot, object, if_deallocating) : nil;
}

}  // namespace

void ZeroWeakReferences(id object) {
  WeakStripe& stripe = weak_stripes.For(object);
  const Guard guard(stripe.lock, kWeakLockName);
  WeakSlots slots = stripe.slots_by_object.Take(Disguised::Of(object));
  slots.ForEach([](auto& entry) { AtomicStore(*static_cast<id*>(entry.key.address()), nil); });
  slots.Clear();
}

}  // namespace objcref

using namespace objcref;

id objc_storeWeak(id* slot, id object) { return StoreWeak(slot, object, IfDeallocating::kAbort); }

id objc_storeWeakOrNil(id* slot, id object) {
  return StoreWeak(slot, object, IfDeallocating::kStoreNil);
}

id objc_initWeak(id* slot, id object) { return InitWeak(slot, object, IfDeallocating::kAbort); }

id objc_initWeakOrNil(id* slot, id object) {
  return InitWeak(slot, object, IfDeallocating::kStoreNil);
}

void objc_destroyWeak(id* slot) { objc_storeWeak(slot, nil); }

id objc_loadWeakRetained(id* slot) {
  for (;;) {
    id object = AtomicLoad(*slot);
    if (!IsPointer(object)) return object;
    Class uninitialized = nullptr;
    {
      const Guard guard(WeakLock(slot, object), kWeakLockName);
      if (AtomicLoad(*slot) != object) continue;
      uninitialized = ClassToInitializeBeforeRetain(object);
      if (!uninitialized) return RetainWeakReference(object) ? object : nil;
    }
    Initialize(uninitialized);
  }
}

id objc_loadWeak(id* slot) { return objc_autorelease(objc_loadWeakRetained(slot)); }

void objc_copyWeak(id* to, id* from) {
  id object = objc_loadWeakRetained(from);
  objc_initWeakOrNil(to, object);
  objc_release(object);
}

void objc_moveWeak(id* to, id* from) {
  for (;;) {
    id object = AtomicLoad(*from);
    const Guard guard(WeakLock(from, object), kWeakLockName);
    if (AtomicLoad(*from) != object) continue;
    UnregisterSlot(from, object);
    RegisterSlot(to, object);
    AtomicStore(*to, object);
    AtomicStore(*from, nil);
    return;
  }
}
