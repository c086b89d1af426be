// Classes made, copied, moved and destroyed at run time.
#include "associations.h"
#include "cache.h"
#include "method.h"
#include "object.h"

namespace objcref {
namespace {

constexpr size_t kMostExtraBytes = UINT32_MAX;

// The class record, its ro and its name all live in the class's own arena.
Class NewClassLocked(Class superclass, const ClassRo& model, const char* name, size_t extra_bytes) {
  Arena arena{};
  auto* cls = arena.New<objc_class>(extra_bytes);
  auto* ro = arena.New<ClassRo>();
  *ro = model;
  ro->name = arena.Copy(name);
  cls->superclass = superclass;
  cls->flags = kRealized | kDynamic;
  InstallRwLocked(cls, ro, arena);
  return cls;
}

ClassRo EmptyRo(uint32_t flags, uint32_t inherited_size) {
  return {.flags = flags, .instance_start = inherited_size, .instance_size = inherited_size};
}

void SetMetaclassLocked(Class cls, Class meta) {
  AtomicStore(cls->isa, reinterpret_cast<uintptr_t>(meta));
}

// One list with every method of the class, in precedence order; null if it has none.
MethodList* CopyMethodsLocked(Arena& arena, Class cls) {
  size_t count = 0;
  for (MethodList* list : MethodListsLocked(cls)) count += list->count;
  if (count == 0) return nullptr;
  MethodList* const copy = MethodList::New(arena, count);
  for (MethodList* list : MethodListsLocked(cls)) {
    ForEachEntry(list, [&](const objc_method& method) { (*copy)[copy->count++] = method; });
  }
  PrepareMethodList(copy);
  return copy;
}

void MoveLocked(Class cls, Class superclass) {
  UnlinkFromSuperclassLocked(cls);
  AtomicStore(cls->superclass, superclass);
  LinkToSuperclassLocked(cls);
  FlushCachesLocked(cls);
}

bool InheritsFromLocked(Class cls, Class ancestor) {
  while (cls && cls != ancestor) cls = cls->superclass;
  return cls != nullptr;
}

}  // namespace
}  // namespace objcref

using namespace objcref;

Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes) {
  if (!name || extra_bytes > kMostExtraBytes) return nullptr;
  const RuntimeGuard guard;
  if (FindClassLocked(name)) return nullptr;
  if (superclass) {
    if (superclass->IsMeta() || superclass->Has(kUnderConstruction)) return nullptr;
    RealizeLocked(superclass);
  }
  const uint32_t root = superclass ? 0 : ClassRo::kRoot;
  const uint32_t size = superclass ? superclass->ro().instance_size : sizeof(objc_object);
  Class cls = NewClassLocked(superclass, EmptyRo(root, size), name, extra_bytes);
  Class meta =
      NewClassLocked(superclass ? superclass->metaclass() : cls,
                     EmptyRo(root | ClassRo::kMeta, sizeof(objc_class)), name, extra_bytes);
  SetMetaclassLocked(cls, meta);
  SetMetaclassLocked(meta, superclass ? superclass->metaclass()->metaclass() : meta);
  meta->rw().instance_class = cls;
  cls->SetLocked(kUnderConstruction);
  return cls;
}

void objc_registerClassPair(Class cls) {
  if (!cls) return;
  const RuntimeGuard guard;
  if (!cls->Has(kUnderConstruction)) {
    return Warn("objc_registerClassPair: class %s is not under construction", cls->name());
  }
  cls->ClearLocked(kUnderConstruction);
  NameClassLocked(cls);
}

Class objc_duplicateClass(Class original, const char* name, size_t extra_bytes) {
  if (!original || original->IsMeta() || !name || extra_bytes > kMostExtraBytes) return nullptr;
  const RuntimeGuard guard;
  RealizeLocked(original);
  Class cls = NewClassLocked(original->superclass, original->ro(), name, extra_bytes);
  SetMetaclassLocked(cls, original->metaclass());
  cls->SetLocked(kDuplicate | (original->flags & kForbidsAssociations));

  // Only methods are copied: the two share their ivar, property and protocol records.
  Arena& arena = cls->rw().arena;
  cls->ro().methods = CopyMethodsLocked(arena, original);
  if (ClassRwe* model = original->rw().rwe) {
    cls->ro().properties = nullptr;
    cls->ro().protocols = nullptr;
    ClassRwe& rwe = ExtendLocked(cls);
    rwe.version = model->version;
    rwe.properties.Attach(arena, model->properties.begin(), model->properties.size());
    rwe.protocols.Attach(arena, model->protocols.begin(), model->protocols.size());
  } else if (cls->ro().methods) {
    ExtendLocked(cls);
  }
  NameClassLocked(cls);
  return cls;
}

void objc_disposeClassPair(Class cls) {
  if (!cls) return;
  // A duplicate only borrows its metaclass.
  Class meta = cls->Has(kDuplicate) ? nullptr : cls->metaclass();
  do {
    DestroyAssociations(cls);
  } while (meta && DestroyAssociations(meta));
  if (!cls->Has(kDynamic) || cls->IsMeta()) {
    return Warn("objc_disposeClassPair: %s was not made by objc_allocateClassPair", cls->name());
  }
  ForgetClassObject(cls);
  if (meta) ForgetClassObject(meta);

  const RuntimeGuard guard;
  if (meta) {
    UnlinkFromSuperclassLocked(meta);
    DestroyClassLocked(meta);
  }
  UnlinkFromSuperclassLocked(cls);
  DestroyClassLocked(cls);
}

Class class_setSuperclass(Class cls, Class superclass) {
  if (!cls || !superclass) return nullptr;
  const RuntimeGuard guard;
  RealizeLocked(cls);
  RealizeLocked(superclass);
  Class meta = cls->metaclass();
  Class super_meta = superclass->metaclass();
  if (cls->IsMeta() || superclass->IsMeta() || InheritsFromLocked(superclass, cls) ||
      InheritsFromLocked(super_meta, meta)) {
    Fatal("class_setSuperclass: %s cannot inherit from %s", cls->name(), superclass->name());
  }
  Class old = cls->superclass;
  MoveLocked(cls, superclass);
  MoveLocked(meta, super_meta);
  // The new superclass may have another root.
  Class root_meta = super_meta->metaclass();
  ForEachInSubtreeLocked(meta, [=](Class below) { SetMetaclassLocked(below, root_meta); });
  return old;
}
