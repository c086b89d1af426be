#include "class.h"

#include "cache.h"
#include "category.h"
#include "hash_map.h"
#include "initialize.h"
#include "ivar.h"
#include "method.h"
#include "object.h"
#include "selector.h"

namespace objcref {

Lock runtime_lock;

namespace {

HashMap<Name, Class, 8> classes_by_name;
// A metaclass record does not point at its class.
HashMap<Disguised, Class, 8> classes_by_unrealized_metaclass;

void EmptyInitialize(id, SEL) {}

void MethodizeLocked(Class cls) {
  const ClassRo& ro = *cls->rw().ro;
  PrepareMethodList(ro.methods);
  const bool is_root_metaclass = cls->metaclass() == cls;
  if (is_root_metaclass && !FindOwnMethodLocked(cls, Selector(kInitialize))) {
    AddMethodLocked(cls, Selector(kInitialize), reinterpret_cast<IMP>(EmptyInitialize), "v16@0:8");
  }
  AttachParkedCategoriesLocked(cls);
}

void RealizePairLocked(Class cls) {
  if (cls->Has(kRealized)) return;
  Class meta = cls->metaclass();
  if (cls->superclass) {
    RealizePairLocked(cls->superclass);
    SlideIvarsLocked(cls->ro(), cls->superclass->ro().instance_size);
  }
  classes_by_unrealized_metaclass.Take(Disguised::Of(meta));
  InstallRwLocked(cls, &cls->ro(), {});
  InstallRwLocked(meta, &meta->ro(), {});
  meta->rw().instance_class = cls;
  MethodizeLocked(meta);
  MethodizeLocked(cls);
  meta->SetLocked(kRealized);
  cls->SetLocked(kRealized);
}

// The ban passes down either side, but not from a root class to its metaclass.
bool InheritsBanOnAssociations(Class cls) {
  Class superclass = cls->superclass;
  return superclass && superclass->Has(kForbidsAssociations) &&
         superclass->IsMeta() == cls->IsMeta();
}

// Disposing of a class with subclasses is the caller's error, but must not leave them dangling.
void OrphanSubclassesLocked(Class cls) {
  while (Class subclass = cls->rw().first_subclass) {
    UnlinkFromSuperclassLocked(subclass);
    AtomicStore(subclass->superclass, nullptr);
    FlushCachesLocked(subclass);
  }
}

}  // namespace

ClassRwe& ExtendLocked(Class cls) {
  ClassRw& rw = cls->rw();
  if (!rw.rwe) {
    ClassRo& ro = *rw.ro;
    rw.rwe = rw.arena.New<ClassRwe>();
    if (ro.methods) rw.rwe->methods.Attach(rw.arena, &ro.methods, 1);
    if (ro.properties) rw.rwe->properties.Attach(rw.arena, &ro.properties, 1);
    if (ro.protocols) rw.rwe->protocols.Attach(rw.arena, &ro.protocols, 1);
  }
  return *rw.rwe;
}

void ReadClassLocked(Class cls) {
  NameClassLocked(cls);
  // A library loaded earlier may have used the class already.
  if (cls->Has(kRealized)) return;
  Class meta = cls->metaclass();
  AtomicStore(cls->cache, EmptyCache());
  AtomicStore(meta->cache, EmptyCache());
  classes_by_unrealized_metaclass.FindOrInsert(Disguised::Of(meta)).value = cls;
}

bool IsMissingLocked(Class cls) {
  for (; cls; cls = cls->superclass) {
    if (cls->Has(kRealized) || (cls->ro().flags & ClassRo::kRoot)) return false;
  }
  return true;
}

void RealizeLocked(Class cls) {
  if (cls->Has(kRealized)) return;
  if (cls->IsMeta()) {
    auto* entry = classes_by_unrealized_metaclass.Find(Disguised::Of(cls));
    if (!entry) Fatal("class %s is used before its image is loaded", cls->name());
    cls = entry->value;
  }
  RealizePairLocked(cls);
}

void InstallRwLocked(Class cls, ClassRo* ro, Arena arena) {
  auto* rw = arena.New<ClassRw>();
  rw->ro = ro;
  rw->arena = arena;
  AtomicStore(cls->cache, EmptyCache());
  AtomicStore(cls->data, reinterpret_cast<uintptr_t>(rw) | objc_class::kDataIsRw);
  if ((ro->flags & ClassRo::kForbidsAssociations) || InheritsBanOnAssociations(cls)) {
    cls->SetLocked(kForbidsAssociations);
  }
  LinkToSuperclassLocked(cls);
}

void LinkToSuperclassLocked(Class cls) {
  if (!cls->superclass) return;
  Class& first = cls->superclass->rw().first_subclass;
  cls->rw().next_sibling = first;
  if (first) first->rw().previous_sibling = cls;
  first = cls;
}

void UnlinkFromSuperclassLocked(Class cls) {
  if (!cls->superclass || !cls->Has(kRealized)) return;
  Class& previous = cls->rw().previous_sibling;
  Class& next = cls->rw().next_sibling;
  (previous ? previous->rw().next_sibling : cls->superclass->rw().first_subclass) = next;
  if (next) next->rw().previous_sibling = previous;
  previous = next = nullptr;
}

Class FindClassLocked(const char* name) {
  auto* entry = classes_by_name.Find(Name::Of(name));
  return entry ? entry->value : nullptr;
}

void NameClassLocked(Class cls) {
  Class& named = classes_by_name.FindOrInsert(Name::Of(cls->name())).value;
  if (!named) named = cls;
}

void DestroyClassLocked(Class cls) {
  auto* named = classes_by_name.Find(Name::Of(cls->name()));
  if (named && named->value == cls) classes_by_name.Erase(named);
  ForgetTaggedClassLocked(cls);
  if (!cls->Has(kRealized)) {
    classes_by_unrealized_metaclass.Take(Disguised::Of(cls));
    DropParkedCategoriesLocked(cls);
    return;
  }
  ForgetInitializationLocked(cls);
  OrphanSubclassesLocked(cls);
  ClassRw& rw = cls->rw();
  if (rw.rwe) rw.rwe->method_index.Clear();
  cls->cache = EmptyCache();
  cls->flags = 0;
  cls->data = reinterpret_cast<uintptr_t>(rw.ro);
  rw.arena.Free();
}

}  // namespace objcref

using namespace objcref;

Class objc_lookUpClass(const char* name) {
  if (!name) return nullptr;
  const RuntimeGuard guard;
  Class cls = FindClassLocked(name);
  if (cls) RealizeLocked(cls);
  return cls;
}

Class objc_getClass(const char* name) { return objc_lookUpClass(name); }

Class objc_getRequiredClass(const char* name) {
  Class cls = objc_lookUpClass(name);
  if (!cls) Fatal("required class %s is not loaded", name ? name : "(null)");
  return cls;
}

Class objc_getMetaClass(const char* name) {
  Class cls = objc_lookUpClass(name);
  return cls ? cls->metaclass() : nullptr;
}

int objc_getClassList(Class* buffer, int capacity) {
  const RuntimeGuard guard;
  int count = 0;
  classes_by_name.ForEach([&](auto& entry) {
    if (buffer && count < capacity) buffer[count] = entry.value;
    ++count;
  });
  return count;
}

Class* objc_copyClassList(unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Class>(
      count, [](auto add) { classes_by_name.ForEach([&](auto& entry) { add(entry.value); }); });
}

const char* class_getName(Class cls) {
  if (!cls) return "nil";
  // Apple's runtime keeps a metaclass's display name in the rwe, and inspection shows it (CAT-19).
  if (cls->IsMeta() && cls->Has(kRealized)) {
    const RuntimeGuard guard;
    ExtendLocked(cls);
  }
  return cls->name();
}

BOOL class_isMetaClass(Class cls) { return ToBool(cls && cls->IsMeta()); }

Class class_getSuperclass(Class cls) { return cls ? AtomicLoad(cls->superclass) : nullptr; }

int class_getVersion(Class cls) {
  if (!cls) return 0;
  const RuntimeGuard guard;
  RealizeLocked(cls);
  return cls->rw().rwe ? cls->rw().rwe->version : 0;
}

void class_setVersion(Class cls, int version) {
  if (!cls) return;
  const RuntimeGuard guard;
  RealizeLocked(cls);
  ExtendLocked(cls).version = version;
}

size_t class_getInstanceSize(Class cls) {
  if (!cls) return 0;
  Realize(cls);
  return InstanceSize(cls);
}
