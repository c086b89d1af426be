#include "subject/records/gnustep_image.h"

#include <cctype>

namespace objcfuzz::gnustep {
namespace {

constexpr unsigned long kMeta = 1;
constexpr uint32_t kExtendedTypeEncoding = 1U << 2;
constexpr uint32_t kAlignmentShift = 3;

struct SelectorRecord {
  const char* name;
  const char* types;
};

struct MethodList {
  void* next;
  int32_t count;
  size_t entry_size;
};
struct MethodRecord {
  Imp imp;
  SelectorRecord* selector;
  const char* types;
};

struct IvarList {
  int32_t count;
  size_t entry_size;
};
struct IvarRecord {
  const char* name;
  const char* types;
  uint32_t* offset;
  uint32_t size;
  uint32_t flags;
};

struct PropertyList {
  int32_t count;
  int32_t entry_size;
  void* next;
};
struct PropertyRecord {
  const char* name;
  const char* attributes;
  const char* types;
  SelectorRecord* getter;
  SelectorRecord* setter;
};

struct ClassRecord {
  Class isa;
  Class superclass;
  const char* name;
  long version;
  unsigned long flags;
  long instance_size;
  IvarList* ivars;
  MethodList* methods;
  void* dispatch_state[5];
  ChainedProtocols* protocols;
  void* extra_data;
  long abi_version;
  PropertyList* properties;
};

struct CategoryRecord {
  const char* name;
  const char* class_name;
  MethodList* instance_methods;
  MethodList* class_methods;
  ChainedProtocols* protocols;
  PropertyList* properties;
  PropertyList* class_properties;
};

template <typename T>
struct Range {
  T* begin;
  T* end;

  T* Append(const T& value) { return &(*end++ = value); }
};

struct Descriptor {
  uint64_t version;
  Range<SelectorRecord> selectors;
  Range<Class> classes;
  Range<Class> class_refs;
  Range<CategoryRecord> categories;
  // Protocols, references to them, aliases and constant strings.
  Range<void*> unused[4];
};

size_t SelectorCount(const MemberSpecs& members) {
  return members.instance_methods.size() + members.class_methods.size() +
         2 * (members.properties.size() + members.class_properties.size());
}

class Builder {
 public:
  explicit Builder(const ImageSpec& spec)
      : pairs_(arena_.NewArray<ClassPair<ClassRecord>>(spec.classes.size())) {
    size_t selectors = 0;
    for (const ClassSpec& cls : spec.classes) selectors += SelectorCount(cls.members);
    for (const CategorySpec& category : spec.categories) {
      selectors += SelectorCount(category.members);
    }
    descriptor_->selectors = EmptyRange<SelectorRecord>(selectors);
    descriptor_->classes = EmptyRange<Class>(spec.classes.size());
    descriptor_->categories = EmptyRange<CategoryRecord>(spec.categories.size());
    for (size_t index = 0; index < pairs_.size(); ++index) {
      AddClass(spec.classes[index], pairs_[index]);
    }
    for (const CategorySpec& category : spec.categories) AddCategory(category);
  }

  std::unique_ptr<Image> Finish(LoadFunction* load) {
    return std::make_unique<PermanentImage<ClassRecord>>(pairs_, load, descriptor_);
  }

 private:
  template <typename T>
  Range<T> EmptyRange(size_t capacity) {
    T* begin = arena_.NewArray<T>(capacity).data();
    return {begin, begin};
  }

  SelectorRecord* AddSelector(const char* name, const char* types) {
    return descriptor_->selectors.Append({name, types});
  }

  MethodList* BuildMethods(const std::vector<MethodSpec>& methods) {
    const MethodList head{nullptr, static_cast<int32_t>(methods.size()), sizeof(MethodRecord)};
    return arena_.NewList(head, methods, [this](const MethodSpec& method) {
      const char* types = arena_.Copy(method.types);
      return MethodRecord{method.imp, AddSelector(arena_.Copy(method.name), types), types};
    });
  }

  PropertyRecord BuildProperty(const PropertySpec& property) {
    const char* name = arena_.Copy(property.name);
    const char initial = static_cast<char>(std::toupper(name[0]));
    return {name, arena_.Join({"Ti,V", property.ivar}), "i", AddSelector(name, "i16@0:8"),
            AddSelector(arena_.Join({"set", {&initial, 1}, name + 1, ":"}), "v20@0:8i16")};
  }

  PropertyList* BuildProperties(const std::vector<PropertySpec>& properties) {
    const PropertyList head{static_cast<int32_t>(properties.size()), sizeof(PropertyRecord)};
    return arena_.NewList(head, properties,
                          [this](const PropertySpec& property) { return BuildProperty(property); });
  }

  IvarList* BuildIvars(const IvarLayout& layout) {
    const IvarList head{static_cast<int32_t>(layout.ivars.size()), sizeof(IvarRecord)};
    return arena_.NewList(head, layout.ivars, [&](const PlacedIvar& ivar) {
      return IvarRecord{arena_.Copy(ivar.name), arena_.Copy(ivar.types),
                        arena_.New(ivar.offset - layout.begin), ivar.size,
                        uint32_t{ivar.alignment_log2} << kAlignmentShift | kExtendedTypeEncoding};
    });
  }

  void AddClass(const ClassSpec& spec, ClassPair<ClassRecord>& pair) {
    const IvarLayout layout = LayOutIvars(spec, kPointerSize);
    const ClassLink& super = spec.superclass;
    const char* name = arena_.Copy(spec.name);
    pair.cls = {
        .isa = &pair.meta,
        .superclass = super.index_in_image ? &pairs_[*super.index_in_image].cls : super.loaded,
        .name = name,
        .instance_size = RelativeSize(layout),
        .ivars = BuildIvars(layout),
        .methods = BuildMethods(spec.members.instance_methods),
        .protocols = BuildChainedProtocols(spec.members.protocols),
        .properties = BuildProperties(spec.members.properties)};
    pair.meta = {.name = name,
                 .flags = kMeta,
                 .methods = BuildMethods(spec.members.class_methods),
                 .properties = BuildProperties(spec.members.class_properties)};
    descriptor_->classes.Append(&pair.cls);
  }

  void AddCategory(const CategorySpec& spec) {
    const MemberSpecs& members = spec.members;
    descriptor_->categories.Append(
        {arena_.Copy(spec.name), arena_.Copy(spec.cls.name), BuildMethods(members.instance_methods),
         BuildMethods(members.class_methods), BuildChainedProtocols(members.protocols),
         BuildProperties(members.properties), BuildProperties(members.class_properties)});
  }

  Arena& arena_ = Arena::Permanent();
  Descriptor* descriptor_ = arena_.New(Descriptor{});
  std::span<ClassPair<ClassRecord>> pairs_;
};

}  // namespace

std::unique_ptr<Image> BuildImage(const ImageSpec& spec, LoadFunction* load) {
  return Builder(spec).Finish(load);
}

}  // namespace objcfuzz::gnustep
