// The records that clang emits for -fobjc-runtime=macosx. The class record is in class.h.
#pragma once

#include <objc/runtime.h>

#include <cstring>

#include "support.h"

struct objc_method {
  SEL name;  // A plain string until its list is prepared.
  const char* types;
  IMP imp;  // Atomic; written under the runtime lock.
};

struct objc_ivar {
  int32_t* offset;  // The low half of the variable that compiled code reads.
  const char* name;
  const char* type;
  uint32_t alignment_log2;
  uint32_t size;
};

struct objc_property {
  const char* name;
  const char* attributes;  // Atomic; written under the runtime lock.
};

namespace objcref {

// A header followed by its entries, which a later compiler may make larger than T.
template <typename T>
struct EntryList {
  using Entry = T;
  static constexpr uint32_t kPrepared = 1;
  static constexpr uint32_t kSorted = 2;

  static EntryList* New(Arena& arena, size_t capacity) {
    auto* list = arena.New<EntryList>(capacity * sizeof(T));
    list->entry_size_and_flags = sizeof(T);
    return list;
  }
  size_t entry_size() const { return entry_size_and_flags & 0xfffc; }
  T& operator[](size_t index) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(this + 1) + index * entry_size());
  }

  uint32_t entry_size_and_flags;
  uint32_t count;
};

using MethodList = EntryList<objc_method>;
using IvarList = EntryList<objc_ivar>;
using PropertyList = EntryList<objc_property>;

struct ProtocolList {
  using Entry = Protocol*;

  static ProtocolList* New(Arena& arena, size_t capacity) {
    return arena.New<ProtocolList>(capacity * sizeof(void*));
  }
  Protocol*& operator[](size_t index) { return reinterpret_cast<Protocol**>(this + 1)[index]; }

  uintptr_t count;
};

// A null list is empty, here and below.
template <typename List, typename Visit>
void ForEachEntry(List* list, Visit visit) {
  for (size_t i = 0; list && i < list->count; ++i) visit((*list)[i]);
}

template <typename List, typename Predicate>
typename List::Entry* FindEntry(List* list, Predicate matches) {
  for (size_t i = 0; list && i < list->count; ++i) {
    if (matches((*list)[i])) return &(*list)[i];
  }
  return nullptr;
}

template <typename List>
typename List::Entry* FindNamed(List* list, const char* name) {
  return FindEntry(list, [&](auto& entry) { return entry.name && !std::strcmp(entry.name, name); });
}

// Only for lists that Append made: their capacity is their count rounded up to a power of two.
template <typename List>
void Append(Arena& arena, List*& list, const typename List::Entry& entry) {
  const size_t count = list ? list->count : 0;
  if ((count & (count - 1)) == 0) {
    List* const larger = List::New(arena, count == 0 ? 1 : 2 * count);
    ForEachEntry(list, [&](auto& old) { (*larger)[larger->count++] = old; });
    list = larger;
  }
  (*list)[list->count++] = entry;
}

// What the compiler knew of a class. Only ivar sliding and class_addIvar change it.
struct ClassRo {
  static constexpr uint32_t kMeta = 1 << 0;
  static constexpr uint32_t kRoot = 1 << 1;
  static constexpr uint32_t kArc = 1 << 7;
  static constexpr uint32_t kForbidsAssociations = 1 << 10;

  uint32_t flags;
  uint32_t instance_start;
  uint32_t instance_size;
  const uint8_t* strong_layout;
  const char* name;
  MethodList* methods;
  ProtocolList* protocols;
  IvarList* ivars;
  const uint8_t* weak_layout;
  PropertyList* properties;
};

struct Category {
  const char* name;
  Class cls;  // Null if the class was weakly linked and is missing.
  MethodList* instance_methods;
  MethodList* class_methods;
  ProtocolList* protocols;
  PropertyList* instance_properties;
  PropertyList* class_properties;
};

}  // namespace objcref

struct objc_protocol {
  static constexpr uint32_t kUnderConstruction = 1u << 31;

  Class isa;
  const char* name;
  objcref::ProtocolList* protocols;
  objcref::MethodList* methods[2][2];  // [optional][class method]
  objcref::PropertyList* instance_properties;
  uint32_t size;
  uint32_t flags;
  const char** extended_method_types;
  const char* demangled_name;
  objcref::PropertyList* class_properties;
};
