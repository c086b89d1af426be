#include "subject/records/module_image.h"

namespace objcfuzz::module {
namespace {

constexpr unsigned long kClass = 0x1;
constexpr unsigned long kMeta = 0x2;
// GCC's runtime gives this bit another meaning.
constexpr unsigned long kSlidingIvars = 0x10;

struct MethodList {
  void* next;
  int32_t count;
};

struct alignas(void*) IvarList {
  int32_t count;
};
struct IvarRecord {
  const char* name;
  const char* types;
  uint32_t offset;
};

struct ClassRecord {
  const void* isa;
  const char* superclass_name;
  const char* name;
  long version;
  unsigned long flags;
  long instance_size;
  IvarList* ivars;
  MethodList* methods;
  void* dispatch_state[3];
  ChainedProtocols* protocols;
  void* gc_object_type;
  // gcc's records end here.
  long abi_version;
  uint32_t** ivar_offsets;
  void* properties;
  uintptr_t ownership_bitmaps[2];
};

struct CategoryRecord {
  const char* name;
  const char* class_name;
  MethodList* instance_methods;
  MethodList* class_methods;
  ChainedProtocols* protocols;
};

struct ProtocolRecord {
  uintptr_t version;
  const char* name;
  ChainedProtocols* protocols;
  void* method_descriptions[2];
};

struct StaticInstance {
  const char* class_name;
  Id instances[2];
};

// Followed by the classes, the categories, and a null-terminated list of static instances or null.
struct SymbolTable {
  unsigned long selector_count;
  void* selectors;
  uint16_t class_count;
  uint16_t category_count;
};

struct Module {
  unsigned long version;
  unsigned long size;
  const char* name;
  SymbolTable* symbols;
};

class Builder {
 public:
  Builder(const ImageSpec& spec, const Loader& loader)
      : spec_(spec),
        loader_(loader),
        pairs_(arena_.NewArray<ClassPair<ClassRecord>>(spec.classes.size())) {}

  std::unique_ptr<Image> Build(void* static_instances) {
    std::vector<void*> definitions;
    definitions.reserve(pairs_.size() + spec_.categories.size() + 1);
    for (size_t index = 0; index < pairs_.size(); ++index) {
      definitions.push_back(BuildClass(spec_.classes[index], pairs_[index]));
    }
    for (const CategorySpec& category : spec_.categories) {
      definitions.push_back(BuildCategory(category));
    }
    definitions.push_back(static_instances);
    const SymbolTable head{0, nullptr, static_cast<uint16_t>(pairs_.size()),
                           static_cast<uint16_t>(spec_.categories.size())};
    SymbolTable* symbols = arena_.NewList(head, definitions, [](void* record) { return record; });
    Module* module = arena_.New(Module{ivars_slide() ? 9U : 8U, sizeof(Module), "", symbols});
    return std::make_unique<PermanentImage<ClassRecord>>(pairs_, loader_.load, module);
  }

 private:
  bool ivars_slide() const { return loader_.class_getInstanceSize == nullptr; }

  uint32_t SizeOf(const ClassLink& link) const {
    if (link.index_in_image) {
      const ClassSpec& spec = spec_.classes[*link.index_in_image];
      return RoundUp(LayOutIvars(spec, SizeOf(spec.superclass)).end, kPointerSize);
    }
    if (link.loaded == nullptr) return kPointerSize;
    return static_cast<uint32_t>(loader_.class_getInstanceSize(link.loaded));
  }

  MethodList* BuildMethods(const std::vector<MethodSpec>& methods) {
    const MethodList head{nullptr, static_cast<int32_t>(methods.size())};
    return arena_.NewList(head, methods, [this](const MethodSpec& method) {
      return MethodRecord{arena_.Copy(method.name), arena_.Copy(method.types), method.imp};
    });
  }

  IvarList* BuildIvars(const std::vector<PlacedIvar>& ivars, uint32_t origin) {
    const IvarList head{static_cast<int32_t>(ivars.size())};
    return arena_.NewList(head, ivars, [&](const PlacedIvar& ivar) {
      return IvarRecord{arena_.Copy(ivar.name), arena_.Copy(ivar.types), ivar.offset - origin};
    });
  }

  void AddFixedIvars(const ClassSpec& spec, ClassPair<ClassRecord>& pair) {
    const IvarLayout layout = LayOutIvars(spec, SizeOf(spec.superclass));
    pair.cls.instance_size = RoundUp(layout.end, kPointerSize);
    pair.cls.ivars = BuildIvars(layout.ivars, 0);
    pair.meta.instance_size = offsetof(ClassRecord, abi_version);
    pair.meta.superclass_name = pair.cls.superclass_name;
  }

  void AddSlidingIvars(const ClassSpec& spec, ClassPair<ClassRecord>& pair) {
    const IvarLayout layout = LayOutIvars(spec, kPointerSize);
    pair.cls.instance_size = RelativeSize(layout);
    pair.cls.ivars = BuildIvars(layout.ivars, layout.begin);
    uint32_t** variable = arena_.NewArray<uint32_t*>(layout.ivars.size()).data();
    pair.cls.ivar_offsets = variable;
    for (const PlacedIvar& ivar : layout.ivars) {
      *variable++ = arena_.New(ivar.offset - layout.begin);
    }
    pair.meta.instance_size = sizeof(ClassRecord);
    for (ClassRecord* record : {&pair.cls, &pair.meta}) {
      record->flags |= kSlidingIvars;
      record->abi_version = 1;
    }
  }

  Class BuildClass(const ClassSpec& spec, ClassPair<ClassRecord>& pair) {
    const char* name = arena_.Copy(spec.name);
    pair.cls = {.isa = &pair.meta,
                .superclass_name = IsRoot(spec) ? nullptr : arena_.Copy(spec.superclass.name),
                .name = name,
                .flags = kClass,
                .methods = BuildMethods(spec.members.instance_methods),
                .protocols = BuildChainedProtocols(spec.members.protocols)};
    pair.meta = {.name = name, .flags = kMeta, .methods = BuildMethods(spec.members.class_methods)};
    if (ivars_slide()) {
      AddSlidingIvars(spec, pair);
    } else {
      AddFixedIvars(spec, pair);
    }
    return &pair.cls;
  }

  CategoryRecord* BuildCategory(const CategorySpec& spec) {
    return arena_.New(CategoryRecord{arena_.Copy(spec.name), arena_.Copy(spec.cls.name),
                                     BuildMethods(spec.members.instance_methods),
                                     BuildMethods(spec.members.class_methods),
                                     BuildChainedProtocols(spec.members.protocols)});
  }

  Arena& arena_ = Arena::Permanent();
  const ImageSpec& spec_;
  const Loader& loader_;
  std::span<ClassPair<ClassRecord>> pairs_;
};

}  // namespace

std::unique_ptr<Image> BuildImage(const ImageSpec& spec, const Loader& loader) {
  return Builder(spec, loader).Build(nullptr);
}

Protocol LoadProtocol(const char* name, Protocol parent, const Loader& loader) {
  constexpr uintptr_t kProtocolVersion = 2;
  Arena& arena = Arena::Permanent();
  ChainedProtocols* parents = parent == nullptr ? nullptr : BuildChainedProtocols({parent});
  const Protocol protocol = arena.New(ProtocolRecord{kProtocolVersion, arena.Copy(name), parents});
  const std::span<StaticInstance*> statics = arena.NewArray<StaticInstance*>(2);
  statics[0] = arena.New(StaticInstance{"Protocol", {protocol, nullptr}});
  Builder({}, loader).Build(statics.data())->Load();
  return protocol;
}

}  // namespace objcfuzz::module
