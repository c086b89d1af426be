#include "property.h"

#include <cstring>

#include "class.h"

namespace objcref {
namespace {

struct Text {
  const char* start;
  size_t length;
};

// Attributes are separated by commas. A name is one character, or several in quotes.
template <typename Visit>
void ForEachAttribute(objc_property_t property, Visit visit) {
  const char* next = property ? AtomicLoad(property->attributes) : nullptr;
  while (next && *(next += std::strspn(next, ","))) {
    const char* const end = next + std::strcspn(next, ",");
    Text name{next, 1};
    const char* value = next + 1;
    if (*next == '"') {
      name = {next + 1, std::strcspn(next + 1, "\",")};
      value = name.start + name.length + 1;
    }
    if (value <= end) visit(name, Text{value, static_cast<size_t>(end - value)});
    next = end;
  }
}

template <typename Write>
void WriteAttributes(const objc_property_attribute_t* attributes, unsigned count, Write write) {
  const char* separator = "";
  for (unsigned i = 0; i < count; ++i) {
    const auto [name, value] = attributes[i];
    if (!name || !*name || !value) continue;
    const char* const quote = name[1] ? "\"" : "";
    for (const char* part : (const char*[]){separator, quote, name, quote, value}) write(part);
    separator = ",";
  }
}

struct FoundProperty {
  objc_property_t property;
  Class holder;
};

FoundProperty FindPropertyLocked(Class cls, const char* name) {
  RealizeLocked(cls);
  for (; cls; cls = cls->superclass) {
    for (PropertyList* list : PropertyListsLocked(cls)) {
      if (objc_property_t property = FindNamed(list, name)) return {property, cls};
    }
  }
  return {};
}

void AddPropertyLocked(Class cls, const char* name, const objc_property_attribute_t* attributes,
                       unsigned count) {
  Arena& arena = cls->rw().arena;
  AttachEntryLocked(cls, &ClassRwe::properties,
                    {arena.Copy(name), JoinAttributes(arena, attributes, count)});
}

}  // namespace

const char* JoinAttributes(Arena& arena, const objc_property_attribute_t* attributes,
                           unsigned count) {
  size_t length = 0;
  WriteAttributes(attributes, count, [&](const char* part) { length += std::strlen(part); });
  char* const joined = static_cast<char*>(arena.Allocate(length + 1));
  char* end = joined;
  WriteAttributes(attributes, count, [&](const char* part) { end = stpcpy(end, part); });
  return joined;
}

}  // namespace objcref

using namespace objcref;

objc_property_t class_getProperty(Class cls, const char* name) {
  if (!cls || !name) return nullptr;
  const RuntimeGuard guard;
  return FindPropertyLocked(cls, name).property;
}

objc_property_t* class_copyPropertyList(Class cls, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<objc_property_t>(count, [&](auto add) {
    if (!cls) return;
    RealizeLocked(cls);
    for (PropertyList* list : PropertyListsLocked(cls)) {
      ForEachEntry(list, [&](objc_property& property) { add(&property); });
    }
  });
}

BOOL class_addProperty(Class cls, const char* name, const objc_property_attribute_t* attributes,
                       unsigned count) {
  if (!cls || !name) return NO;
  const RuntimeGuard guard;
  if (FindPropertyLocked(cls, name).property) return NO;
  AddPropertyLocked(cls, name, attributes, count);
  return YES;
}

void class_replaceProperty(Class cls, const char* name, const objc_property_attribute_t* attributes,
                           unsigned count) {
  if (!cls || !name) return;
  const RuntimeGuard guard;
  const auto [property, holder] = FindPropertyLocked(cls, name);
  if (!property) return AddPropertyLocked(cls, name, attributes, count);
  // The old text stays, since property_getAttributes may have handed it out. The new text goes with
  // the metaclass, since a duplicate shares its properties with an original that outlives it.
  Arena& arena = MetaSide(holder)->rw().arena;
  AtomicStore(property->attributes, JoinAttributes(arena, attributes, count));
}

const char* property_getName(objc_property_t property) {
  return property ? property->name : nullptr;
}

const char* property_getAttributes(objc_property_t property) {
  return property ? AtomicLoad(property->attributes) : nullptr;
}

objc_property_attribute_t* property_copyAttributeList(objc_property_t property, unsigned* count) {
  const RuntimeGuard guard;  // Both passes must see the same text.
  unsigned found = 0;
  size_t text_size = 0;
  ForEachAttribute(property, [&](Text name, Text value) {
    ++found;
    text_size += name.length + value.length + 2;
  });
  if (count) *count = found;
  if (found == 0) return nullptr;

  // The strings follow the array, so that one free() releases everything.
  const size_t array_size = (found + 1) * sizeof(objc_property_attribute_t);
  auto* const list = static_cast<objc_property_attribute_t*>(Allocate(1, array_size + text_size));
  char* strings = reinterpret_cast<char*>(list) + array_size;
  auto keep = [&](Text text) {
    auto* const kept = static_cast<char*>(std::memcpy(strings, text.start, text.length));
    strings += text.length + 1;
    return kept;
  };
  objc_property_attribute_t* next = list;
  ForEachAttribute(property, [&](Text name, Text value) { *next++ = {keep(name), keep(value)}; });
  return list;
}

char* property_copyAttributeValue(objc_property_t property, const char* name) {
  if (!name) return nullptr;
  char* copy = nullptr;
  ForEachAttribute(property, [&](Text key, Text value) {
    if (!copy && key.length == std::strlen(name) && !std::memcmp(key.start, name, key.length)) {
      copy = CopyText(value.start, value.length);
    }
  });
  return copy;
}
