// What synthesized property accessors call. Locks are striped by the slot's address.
#include <objc/objc-abi.h>

#include <cstring>

#include "initialize.h"
#include "ivar.h"
#include "refcount.h"

namespace objcref {
namespace {

Striped<Lock> property_locks;
Striped<Lock> struct_locks;
Striped<Lock> cpp_object_locks;

constexpr char kPropertyLockName[] = "property";

enum class Acquire { kByRetain, kByCopy, kByMutableCopy };

id ExchangeSlot(id* slot, id value, bool atomic) {
  if (!atomic) {
    id old = *slot;
    *slot = value;
    return old;
  }
  const Guard guard(property_locks.For(slot), kPropertyLockName);
  id old = *slot;
  AtomicStore(*slot, value);  // A setter's same-value test reads it without the lock.
  return old;
}

void SetProperty(id self, ptrdiff_t offset, id value, bool atomic, Acquire acquire) {
  if (offset == 0) {
    object_setClass(self, static_cast<Class>(value));
    return;
  }
  id* const slot = SlotAt(self, offset);
  if (acquire == Acquire::kByRetain) {
    if (AtomicLoad(*slot) == value) return;
    value = objc_retain(value);
  } else {
    void* const zone = nullptr;
    value = Send(value, acquire == Acquire::kByCopy ? kCopyWithZone : kMutableCopyWithZone, zone);
  }
  objc_release(ExchangeSlot(slot, value, atomic));
}

id LoadRetained(id* slot) {
  for (;;) {
    Class uninitialized = nullptr;
    {
      const Guard guard(property_locks.For(slot), kPropertyLockName);
      uninitialized = ClassToInitializeBeforeRetain(*slot);
      if (!uninitialized) return objc_retain(*slot);
    }
    Initialize(uninitialized);
  }
}

}  // namespace
}  // namespace objcref

using namespace objcref;

id objc_getProperty(id self, SEL, ptrdiff_t offset, BOOL atomic) {
  if (offset == 0) return object_getClass(self);
  id* const slot = SlotAt(self, offset);
  return atomic ? objc_autorelease(LoadRetained(slot)) : *slot;
}

void objc_setProperty(id self, SEL, ptrdiff_t offset, id value, BOOL atomic, signed char copy) {
  const Acquire acquire = copy == 0   ? Acquire::kByRetain
                          : copy == 2 ? Acquire::kByMutableCopy
                                      : Acquire::kByCopy;
  SetProperty(self, offset, value, atomic, acquire);
}

void objc_setProperty_atomic(id self, SEL, id value, ptrdiff_t offset) {
  SetProperty(self, offset, value, /*atomic=*/true, Acquire::kByRetain);
}

void objc_setProperty_nonatomic(id self, SEL, id value, ptrdiff_t offset) {
  SetProperty(self, offset, value, /*atomic=*/false, Acquire::kByRetain);
}

void objc_setProperty_atomic_copy(id self, SEL, id value, ptrdiff_t offset) {
  SetProperty(self, offset, value, /*atomic=*/true, Acquire::kByCopy);
}

void objc_setProperty_nonatomic_copy(id self, SEL, id value, ptrdiff_t offset) {
  SetProperty(self, offset, value, /*atomic=*/false, Acquire::kByCopy);
}

void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL atomic, BOOL) {
  if (!atomic) {
    std::memmove(to, from, size);
    return;
  }
  // Either end may be the shared one.
  const PairGuard guard(struct_locks.For(to), struct_locks.For(from), "struct");
  std::memmove(to, from, size);
}

void objc_copyCppObjectAtomic(void* to, const void* from, void (*copy)(void*, const void*)) {
  const PairGuard guard(cpp_object_locks.For(to), cpp_object_locks.For(from), "C++ object");
  copy(to, from);
}
