// Records as clang emits them for -fobjc-runtime=macosx on a 64-bit target.
#pragma once

#include <cstdint>
#include <memory>

#include "subject/image.h"

namespace objcfuzz::apple {

// Heads a list of methods, ivars or properties.
struct List {
  uint32_t entry_size;
  uint32_t count;
};

// The entries follow it, then a null.
struct ProtocolList {
  uintptr_t count;
};

struct MethodRecord {
  const char* name;
  const char* types;
  Imp imp;
};

struct IvarRecord {
  uint64_t* offset;
  const char* name;
  const char* types;
  uint32_t alignment_log2;
  uint32_t size;
};

struct PropertyRecord {
  const char* name;
  const char* attributes;
};

struct ClassData {
  uint32_t flags;
  uint32_t instance_start;
  uint32_t instance_size;
  const void* ivar_layout;
  const char* name;
  List* methods;
  ProtocolList* protocols;
  List* ivars;
  const void* weak_ivar_layout;
  List* properties;
};

struct ClassRecord {
  Class isa;
  Class superclass;
  void* cache;
  void* vtable;
  ClassData* data;
};

struct CategoryRecord {
  const char* name;
  Class cls;
  List* instance_methods;
  List* class_methods;
  ProtocolList* protocols;
  List* properties;
  List* class_properties;
  uint32_t size;
};

struct Section {
  void** begin;
  void** end;
};

// As objcref's <objc/objcref.h> lays it out.
struct Sections {
  Section classes;
  Section nonlazy_classes;
  Section categories;
  Section nonlazy_categories;
  Section selector_refs;
  Section class_refs;
  Section super_refs;
  Section protocols;
  Section protocol_refs;
};

struct Loader {
  void (*load)(const Sections*);
  // May be null, and then the records stay for good.
  void (*unload)(const Sections*);
  Class (*object_getClass)(Id);
  void* empty_cache;
};

std::unique_ptr<Image> BuildImage(const ImageSpec& spec, const Loader& loader);

}  // namespace objcfuzz::apple
