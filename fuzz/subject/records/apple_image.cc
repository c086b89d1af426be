#include "subject/records/apple_image.h"

#include "subject/adapter.h"
#include "subject/records/arena.h"
#include "subject/records/layout.h"

namespace objcfuzz::apple {
namespace {

constexpr uint32_t kMeta = 1U << 0;
constexpr uint32_t kRoot = 1U << 1;
constexpr uint32_t kHasCxxStructors = 1U << 2;
constexpr uint32_t kArc = 1U << 7;
constexpr uint32_t kHasCxxDestructorOnly = 1U << 8;
constexpr uint32_t kForbidsAssociations = 1U << 10;

// Enough for most records, so that an image takes one chunk.
constexpr size_t kBytesPerRecord = 640;

// The flags that a class and its metaclass have in common.
uint32_t SharedFlags(const ClassSpec& spec) {
  const auto& methods = spec.members.instance_methods;
  const uint32_t flags =
      (IsRoot(spec) ? kRoot : 0) | (spec.strong_layout || spec.weak_layout ? kArc : 0);
  if (FindMethod(methods, ".cxx_construct") != nullptr) return flags | kHasCxxStructors;
  if (FindMethod(methods, ".cxx_destruct") == nullptr) return flags;
  return flags | kHasCxxStructors | kHasCxxDestructorOnly;
}

template <typename Record, typename Items>
List HeadOf(const Items& items) {
  return {sizeof(Record), static_cast<uint32_t>(items.size())};
}

class AppleImage final : public Image {
 public:
  AppleImage(const ImageSpec& spec, const Loader& loader)
      : loader_(loader),
        own_arena_(kBytesPerRecord * (spec.classes.size() + spec.categories.size())),
        arena_(loader.unload != nullptr ? own_arena_ : Arena::Permanent()),
        pairs_(arena_.NewArray<ClassPair<ClassRecord>>(spec.classes.size())),
        sections_(arena_.New(Sections{})) {
    sections_->classes = EmptySection(spec.classes.size());
    sections_->nonlazy_classes = EmptySection(spec.classes.size());
    sections_->categories = EmptySection(spec.categories.size());
    sections_->nonlazy_categories = EmptySection(spec.categories.size());
    for (size_t index = 0; index < spec.classes.size(); ++index) {
      BuildClass(spec, index);
      Publish(class_at(index), spec.classes[index].members, sections_->classes,
              sections_->nonlazy_classes);
    }
    for (const CategorySpec& category : spec.categories) {
      Publish(BuildCategory(category), category.members, sections_->categories,
              sections_->nonlazy_categories);
    }
  }

  ~AppleImage() override {
    if (loaded_ && loader_.unload != nullptr) loader_.unload(sections_);
  }

  Class class_at(size_t index) const override { return &pairs_[index].cls; }
  Class metaclass_at(size_t index) const override { return &pairs_[index].meta; }

  void Load() override {
    loaded_ = true;
    loader_.load(sections_);
  }

 private:
  Section EmptySection(size_t capacity) {
    void** begin = capacity == 0 ? nullptr : arena_.NewArray<void*>(capacity).data();
    return {begin, begin};
  }

  static void Publish(void* record, const MemberSpecs& members, Section& all, Section& nonlazy) {
    *all.end++ = record;
    if (FindMethod(members.class_methods, "load") != nullptr) *nonlazy.end++ = record;
  }

  Class ClassOf(const ClassLink& link) const {
    return link.index_in_image ? class_at(*link.index_in_image) : link.loaded;
  }

  Class MetaclassOf(const ClassLink& link) const {
    if (link.index_in_image) return metaclass_at(*link.index_in_image);
    return loader_.object_getClass(link.loaded);
  }

  Class RootMetaclassOf(const ImageSpec& spec, size_t index) const {
    while (const auto next = spec.classes[index].superclass.index_in_image) index = *next;
    const ClassSpec& top = spec.classes[index];
    return IsRoot(top) ? metaclass_at(index) : loader_.object_getClass(MetaclassOf(top.superclass));
  }

  List* BuildMethods(const std::vector<MethodSpec>& methods) {
    return arena_.NewList(HeadOf<MethodRecord>(methods), methods, [](const MethodSpec& method) {
      return MethodRecord{method.name, method.types, method.imp};
    });
  }

  List* BuildProperties(const std::vector<PropertySpec>& properties) {
    return arena_.NewList(
        HeadOf<PropertyRecord>(properties), properties, [this](const PropertySpec& property) {
          return PropertyRecord{property.name, arena_.Join({"Ti,V", property.ivar})};
        });
  }

  ProtocolList* BuildProtocols(const std::vector<Protocol>& protocols) {
    return arena_.NewList(
        ProtocolList{protocols.size()}, protocols, [](Protocol protocol) { return protocol; },
        sizeof(Protocol));
  }

  List* BuildIvars(const std::vector<PlacedIvar>& ivars) {
    return arena_.NewList(HeadOf<IvarRecord>(ivars), ivars, [this](const PlacedIvar& ivar) {
      return IvarRecord{arena_.New<uint64_t>(ivar.offset), ivar.name, ivar.types,
                        ivar.alignment_log2, ivar.size};
    });
  }

  void BuildClass(const ImageSpec& image, size_t index) {
    const ClassSpec& spec = image.classes[index];
    const IvarLayout layout = LayOutIvars(spec, kPointerSize);
    const uint32_t flags = SharedFlags(spec);
    ProtocolList* protocols = BuildProtocols(spec.members.protocols);
    ClassData* data = arena_.New(
        ClassData{.flags = flags | (spec.forbids_associations ? kForbidsAssociations : 0),
                  .instance_start = layout.ivars.empty() ? layout.end : layout.ivars.front().offset,
                  .instance_size = layout.end,
                  .ivar_layout = spec.strong_layout,
                  .name = spec.name,
                  .methods = BuildMethods(spec.members.instance_methods),
                  .protocols = protocols,
                  .ivars = BuildIvars(layout.ivars),
                  .weak_ivar_layout = spec.weak_layout,
                  .properties = BuildProperties(spec.members.properties)});
    ClassData* meta_data =
        arena_.New(ClassData{.flags = flags | kMeta,
                             .instance_start = sizeof(ClassRecord),
                             .instance_size = sizeof(ClassRecord),
                             .name = spec.name,
                             .methods = BuildMethods(spec.members.class_methods),
                             .protocols = protocols,
                             .properties = BuildProperties(spec.members.class_properties)});
    pairs_[index].cls = {metaclass_at(index), ClassOf(spec.superclass), loader_.empty_cache,
                         nullptr, data};
    pairs_[index].meta = {RootMetaclassOf(image, index),
                          IsRoot(spec) ? class_at(index) : MetaclassOf(spec.superclass),
                          loader_.empty_cache, nullptr, meta_data};
  }

  CategoryRecord* BuildCategory(const CategorySpec& spec) {
    const MemberSpecs& members = spec.members;
    return arena_.New(
        CategoryRecord{spec.name, ClassOf(spec.cls), BuildMethods(members.instance_methods),
                       BuildMethods(members.class_methods), BuildProtocols(members.protocols),
                       BuildProperties(members.properties),
                       BuildProperties(members.class_properties), sizeof(CategoryRecord)});
  }

  Loader loader_;
  Arena own_arena_;
  Arena& arena_;
  std::span<ClassPair<ClassRecord>> pairs_;
  Sections* sections_;
  bool loaded_ = false;
};

}  // namespace

std::unique_ptr<Image> BuildImage(const ImageSpec& spec, const Loader& loader) {
  return std::make_unique<AppleImage>(spec, loader);
}

}  // namespace objcfuzz::apple
