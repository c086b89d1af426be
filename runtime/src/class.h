// Classes: their data, realization, the subclass tree and the table of names.
// A function whose name ends in "Locked" needs the runtime lock.
#pragma once

#include "concurrency.h"
#include "layout.h"
#include "list_array.h"
#include "method_index.h"
#include "records.h"

namespace objcref {

struct Cache;

// Guards every class's lists, tree links and cache writes, and the tables of names.
extern Lock runtime_lock;

struct RuntimeGuard : Guard {
  RuntimeGuard() : Guard(runtime_lock, "runtime") {}
};

// The lists that can change. Most classes never need it.
struct ClassRwe {
  ListArray<MethodList> methods;
  ListArray<PropertyList> properties;
  ListArray<ProtocolList> protocols;
  MethodIndex method_index;
  int version;
};

// Made when the class is realized.
struct ClassRw {
  ClassRo* ro;
  ClassRwe* rwe;
  Class first_subclass;
  Class next_sibling;
  Class previous_sibling;
  Class instance_class;  // Of a metaclass: the class that it describes.
  ThreadId initializer;  // Of a metaclass. Atomic.
  Method constructor;    // The class's own .cxx_construct, valid with its traits. Atomic.
  Method destructor;     // Likewise .cxx_destruct.
  Arena arena;           // All that the runtime allocates for the class, this record included.
};

// The low half of objc_class::flags. The high half holds traits (traits.h).
enum ClassFlag : uint32_t {
  kRealized = 1 << 0,
  kDynamic = 1 << 1,
  kUnderConstruction = 1 << 2,
  kDuplicate = 1 << 3,
  kForbidsAssociations = 1 << 4,
  // On the metaclass, which a duplicate shares:
  kLoadScheduled = 1 << 5,
  kInitialized = 1 << 6,
};

}  // namespace objcref

// Each word is written under the runtime lock and may be read atomically without it.
struct objc_class : objc_object {
  static constexpr uintptr_t kDataIsRw = 1;

  Class metaclass() const { return reinterpret_cast<Class>(objcref::AtomicLoad(isa)); }
  bool Has(uint32_t flag) const { return objcref::AtomicLoad(flags) & flag; }
  void SetLocked(uint32_t flag) { objcref::AtomicStore(flags, flags | flag); }
  void ClearLocked(uint32_t flag) { objcref::AtomicStore(flags, flags & ~flag); }

  // The class must be realized.
  objcref::ClassRw& rw() const { return *reinterpret_cast<objcref::ClassRw*>(data & ~kDataIsRw); }
  objcref::ClassRo& ro() const {
    const uintptr_t word = objcref::AtomicLoad(data);
    if (word & kDataIsRw) return *reinterpret_cast<objcref::ClassRw*>(word & ~kDataIsRw)->ro;
    return *reinterpret_cast<objcref::ClassRo*>(word);
  }
  bool IsMeta() const { return ro().flags & objcref::ClassRo::kMeta; }
  const char* name() const { return ro().name; }

  Class superclass;
  objcref::Cache* cache;
  uint32_t flags;  // In the word that compilers leave null.
  uintptr_t data;  // The ro, and after realization the rw.
};

extern objc_class nsobject_class __asm__("OBJC_CLASS_$_NSObject");
extern objc_class protocol_class __asm__("OBJC_CLASS_$_Protocol");

namespace objcref {

inline Class MetaSide(Class cls) { return cls->IsMeta() ? cls : cls->metaclass(); }

template <typename List>
struct Lists {
  List** begin() const { return first; }
  List** end() const { return last; }
  List** first;
  List** last;
};

// A realized class's own lists in precedence order, whether or not it has an rwe.
template <typename List>
Lists<List> ListsLocked(Class cls, List* ClassRo::* base, ListArray<List> ClassRwe::* attached) {
  ClassRw& rw = cls->rw();
  if (rw.rwe) return {(rw.rwe->*attached).begin(), (rw.rwe->*attached).end()};
  List** const only = &(rw.ro->*base);
  return {only, *only ? only + 1 : only};
}
inline Lists<MethodList> MethodListsLocked(Class cls) {
  return ListsLocked(cls, &ClassRo::methods, &ClassRwe::methods);
}
inline Lists<PropertyList> PropertyListsLocked(Class cls) {
  return ListsLocked(cls, &ClassRo::properties, &ClassRwe::properties);
}
inline Lists<ProtocolList> ProtocolListsLocked(Class cls) {
  return ListsLocked(cls, &ClassRo::protocols, &ClassRwe::protocols);
}

// Makes the rwe on first need.
ClassRwe& ExtendLocked(Class cls);

// Attaches a list of one entry in front of the others.
template <typename List>
void AttachEntryLocked(Class cls, ListArray<List> ClassRwe::* lists,
                       const typename List::Entry& entry) {
  Arena& arena = cls->rw().arena;
  List* list = nullptr;
  Append(arena, list, entry);
  (ExtendLocked(cls).*lists).Attach(arena, &list, 1);
}

// Makes a compiled class known, without realizing it.
void ReadClassLocked(Class cls);
// A compiled class is missing if it, or an ancestor, is weakly linked to an absent class.
bool IsMissingLocked(Class cls);

// Realizes the class, its metaclass and their ancestors. Takes a class or a metaclass.
void RealizeLocked(Class cls);
inline void Realize(Class cls) {
  if (cls->Has(kRealized)) return;
  const RuntimeGuard guard;
  RealizeLocked(cls);
}

// Gives a class its rw, in `arena`, which the class takes over, and its place in the tree.
void InstallRwLocked(Class cls, ClassRo* ro, Arena arena);
void LinkToSuperclassLocked(Class cls);
void UnlinkFromSuperclassLocked(Class cls);

// Visits `top` and its realized descendants, parents first.
template <typename Visit>
void ForEachInSubtreeLocked(Class top, Visit visit) {
  for (Class cls = top;;) {
    visit(cls);
    if (cls->rw().first_subclass) {
      cls = cls->rw().first_subclass;
      continue;
    }
    while (cls != top && !cls->rw().next_sibling) cls = cls->superclass;
    if (cls == top) return;
    cls = cls->rw().next_sibling;
  }
}

Class FindClassLocked(const char* name);
// The first class to claim a name keeps it.
void NameClassLocked(Class cls);

// Frees what the runtime holds for one class or metaclass, which must be unlinked. A compiled
// record goes back to its unrealized state; a dynamic one is freed.
void DestroyClassLocked(Class cls);

inline size_t InstanceSize(Class realized) {
  const size_t size = RoundUp(realized->rw().ro->instance_size, sizeof(void*));
  return size < sizeof(objc_object) ? sizeof(objc_object) : size;
}

}  // namespace objcref
