#include "object.h"

#include <objc/objc-abi.h>

#include <cstdlib>
#include <cstring>

#include "associations.h"
#include "initialize.h"
#include "ivar.h"
#include "monitor.h"
#include "refcount.h"
#include "weak.h"

namespace objcref {

Class tagged_classes[kTagCount];

namespace {

uintptr_t FreshIsa(Class cls) {
  return reinterpret_cast<uintptr_t>(cls) | isa::kPacked | isa::kOneReference;
}

id AllocateInstance(Class realized, size_t extra_bytes) {
  size_t size = 0;
  if (__builtin_add_overflow(InstanceSize(realized), extra_bytes, &size)) return nil;
  // glibc's calloc bypasses the per-thread cache that makes malloc fast.
  auto* object = static_cast<id>(std::malloc(size));
  if (!object) return nil;
  object->isa = FreshIsa(realized);
  std::memset(object + 1, 0, size - sizeof(objc_object));
  return object;
}

// Most derived first.
void RunDestructors(id object, Class cls) {
  for (; cls && (Traits(cls) & kHasDestructor); cls = AtomicLoad(cls->superclass)) {
    if (Method destructor = AtomicLoad(cls->rw().destructor)) Call<void>(destructor, object);
  }
}

// Root first. If one fails, those that succeeded are undone.
bool RunConstructors(id object, Class cls) {
  if (!cls || !(Traits(cls) & kHasConstructor)) return true;
  Class superclass = AtomicLoad(cls->superclass);
  if (!RunConstructors(object, superclass)) return false;
  Method constructor = AtomicLoad(cls->rw().constructor);
  if (!constructor || Call<id>(constructor, object)) return true;
  RunDestructors(object, superclass);
  return false;
}

// Each flag is read only when its turn comes, since the steps before it run user code.
void ClearTables(id object) {
  if (HasIsaFlag(object, isa::kHasAssociations)) DestroyAssociations(object);
  if (HasIsaFlag(object, isa::kWeaklyReferenced)) ZeroWeakReferences(object);
  if (HasIsaFlag(object, isa::kSynchronized)) DestroyMonitor(object);
  if (HasRawIsa(object)) EraseSideCount(object);
}

bool NeedsTeardown(id object) {
  constexpr uintptr_t kInSomeTable =
      isa::kHasAssociations | isa::kWeaklyReferenced | isa::kSynchronized | isa::kHasSideCount;
  return HasIsaFlag(object, kInSomeTable) || (Traits(ClassOf(object)) & kHasDestructor);
}

bool Construct(id object, Class cls) {
  if (RunConstructors(object, cls)) return true;
  MarkDeallocating(object);
  ClearTables(object);
  return false;
}

}  // namespace

void ForgetClassObject(Class cls) {
  ZeroWeakReferences(cls);
  DestroyMonitor(cls);
}

void ForgetTaggedClassLocked(Class cls) {
  for (Class& tagged : tagged_classes) {
    if (tagged == cls) AtomicStore(tagged, nullptr);
  }
}

}  // namespace objcref

using namespace objcref;

id class_createInstance(Class cls, size_t extra_bytes) {
  if (!cls) return nil;
  const bool has_constructor = Traits(cls) & kHasConstructor;
  id object = AllocateInstance(cls, extra_bytes);
  if (!object || !has_constructor || Construct(object, cls)) return object;
  std::free(object);
  return nil;
}

id objc_constructInstance(Class cls, void* zeroed_bytes) {
  if (!cls || !zeroed_bytes) return nil;
  auto* object = static_cast<id>(zeroed_bytes);
  object->isa = FreshIsa(cls);
  return Construct(object, cls) ? object : nil;
}

void* objc_destructInstance(id object) {
  if (!IsPointer(object)) return object;
  MarkDeallocating(object);
  RunDestructors(object, ClassOf(object));
  ClearTables(object);
  return object;
}

id object_dispose(id object) {
  if (!IsPointer(object)) return nil;
  if (NeedsTeardown(object)) objc_destructInstance(object);
  std::free(object);
  return nil;
}

id _objc_rootAlloc(Class cls) { return objc_allocWithZone(cls); }

id _objc_rootAllocWithZone(Class cls, void*) { return class_createInstance(cls, 0); }

id _objc_rootInit(id object) { return object; }

void _objc_rootDealloc(id object) { object_dispose(object); }

id object_copy(id object, size_t extra_bytes) {
  Class cls = CountedClass(object);
  if (!cls) return object;
  Realize(cls);
  id copy = AllocateInstance(cls, extra_bytes);
  if (!copy) return nil;
  std::memcpy(copy + 1, object + 1, InstanceSize(cls) + extra_bytes - sizeof(objc_object));
  AdoptCopiedIvars(cls, copy, object);
  return copy;
}

Class object_getClass(id object) { return object ? ClassOf(object) : nullptr; }

Class object_setClass(id object, Class cls) {
  if (!object) return nullptr;
  if (IsTagged(object) || !cls) Fatal("object_setClass: given a tagged pointer or no class");
  Initialize(cls);
  uintptr_t old = AtomicLoad(object->isa);
  // Zeroed memory becomes a new instance; anything else keeps its count and flags.
  auto changed = [&] {
    if (old == 0 && !cls->IsMeta()) return FreshIsa(cls);
    return (old & ~isa::kClassMask) | reinterpret_cast<uintptr_t>(cls);
  };
  while (!CompareExchange(object->isa, old, changed())) {
  }
  return isa::ClassIn(old);
}

const char* object_getClassName(id object) {
  Class cls = object_getClass(object);
  return cls ? cls->name() : "nil";
}

BOOL object_isClass(id object) { return class_isMetaClass(object_getClass(object)); }

void* object_getIndexedIvars(id object) {
  if (!IsPointer(object)) return nullptr;
  return reinterpret_cast<char*>(object) + class_getInstanceSize(ClassOf(object));
}

void _objc_registerTaggedPointerClass(uint16_t tag, Class cls) {
  if (tag >= kTagCount) Fatal("tag %u is out of range: tags go from 0 to %zu", tag, kTagCount - 1);
  const RuntimeGuard guard;
  Class& registered = tagged_classes[tag];
  if (cls && registered && registered != cls) {
    Fatal("tag %u cannot stand for both %s and %s", tag, registered->name(), cls->name());
  }
  if (cls) RealizeLocked(cls);
  AtomicStore(registered, cls);
}
