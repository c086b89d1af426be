// An image as a compiler would describe it, before any ABI gives it a layout.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "subject/api.h"

namespace objcfuzz {

// Every string here outlives the image.
struct MethodSpec {
  const char* name;
  const char* types;
  Imp imp;
};

// An assign int property. Its ivar attribute (V) tells one definition from another.
struct PropertySpec {
  const char* name;
  const char* ivar;
};

struct IvarSpec {
  const char* name;
  const char* types;
  uint32_t size;
  uint8_t alignment_log2;
  // A bit-field that starts in the same byte as the ivar before it.
  bool shares_offset = false;
};

struct MemberSpecs {
  // A class method named "load" makes the record non-lazy.
  std::vector<MethodSpec> instance_methods;
  std::vector<MethodSpec> class_methods;
  std::vector<Protocol> protocols;
  std::vector<PropertySpec> properties;
  std::vector<PropertySpec> class_properties;
};

// A class that is already loaded, one in the same image, or, with neither set, a missing one.
struct ClassLink {
  const char* name = nullptr;
  Class loaded = nullptr;
  std::optional<size_t> index_in_image;
};

struct ClassSpec {
  const char* name;
  // Has no name for a root. One in the same image may stand later in the list.
  ClassLink superclass;
  MemberSpecs members;
  // Laid out as if the superclass were one pointer in size, so a larger one makes them slide.
  // As in compiled code, a root also declares "isa", ahead of these.
  std::vector<IvarSpec> ivars;
  bool forbids_associations = false;
  // In Apple's form and only for its records. A class with either was compiled with ARC.
  const char* strong_layout = nullptr;
  const char* weak_layout = nullptr;
};

struct CategorySpec {
  const char* name;
  ClassLink cls;
  MemberSpecs members;
};

struct ImageSpec {
  std::vector<ClassSpec> classes;
  std::vector<CategorySpec> categories;
};

// The records of one image in one runtime's ABI.
class Image {
 public:
  // Unloads the image where the runtime can; elsewhere its records stay for good.
  virtual ~Image() = default;
  // Known before Load, because +load methods run inside it.
  virtual Class class_at(size_t index) const = 0;
  virtual Class metaclass_at(size_t index) const = 0;
  virtual void Load() = 0;
};

}  // namespace objcfuzz
