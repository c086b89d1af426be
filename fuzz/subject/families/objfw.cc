// ObjFW's runtime, libobjfwrt.
#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "subject/adapter.h"
#include "subject/records/module_image.h"

namespace objcfuzz {
namespace {

// Properties are missing: its records have no place for a category's.
constexpr Features kSupported = {
    Feature::kAssociations,  Feature::kRootRetain,    Feature::kInPlace,
    Feature::kCxxMethods,    Feature::kWeak,          Feature::kAccessors,
    Feature::kStoreStrong,   Feature::kStructCopy,    Feature::kSync,
    Feature::kDynamicRoots,  Feature::kMethodHandles, Feature::kClassMethodLookup,
    Feature::kReturnValues,  Feature::kClassList,     Feature::kResolvers,
    Feature::kCompiledIvars, Feature::kProtocols};

using StructAccessor = void(void*, const void*, ptrdiff_t, bool, bool);

struct {
  Api api;
  module::Loader loader;
  unsigned (*retain_count)(Id);
  bool (*try_retain)(Id);
  StructAccessor* get_struct;
  StructAccessor* set_struct;
} runtime;

bool IsTagged(Id object) { return (reinterpret_cast<uintptr_t>(object) & 1) != 0; }

bool AllowsWeakReference(Id self, Sel /*selector*/) {
  if (on_weak_message) on_weak_message();
  return IsTagged(self) || runtime.retain_count(self) != 0;
}
bool RetainWeakReference(Id self, Sel /*selector*/) {
  if (on_weak_message) on_weak_message();
  return IsTagged(self) || runtime.try_retain(self);
}
bool Always(Id /*self*/, Sel /*selector*/) { return true; }

// The class objects of a root from objc_allocateClassPair do not inherit its instance methods.
void RepeatAsClassMethods(MemberSpecs& root) {
  for (const char* name :
       {"retain", "release", "autorelease", "allowsWeakReference", "retainWeakReference"}) {
    if (const MethodSpec* method = FindMethod(root.instance_methods, name)) {
      AddIfAbsent(root.class_methods, *method);
    }
  }
}

// The getter locks the source and the setter the destination.
void CopyStruct(void* destination, const void* source, ptrdiff_t size, Bool atomic, Bool strong) {
  std::vector<std::byte> value(static_cast<size_t>(size) + 1);
  runtime.get_struct(value.data(), source, size, atomic != 0, strong != 0);
  runtime.set_struct(destination, value.data(), size, atomic != 0, strong != 0);
}

// A Method is the record that the compiler emits.
Imp GetImplementation(Method method) {
  return method == nullptr ? nullptr : static_cast<module::MethodRecord*>(method)->imp;
}

Ivar FindIvar(Class cls, const char* name) {
  const Api& api = runtime.api;
  Ivar found = nullptr;
  for (; cls != nullptr && found == nullptr; cls = api.class_getSuperclass(cls)) {
    unsigned count = 0;
    Ivar* ivars = api.class_copyIvarList(cls, &count);
    for (const Ivar ivar : std::span(ivars, count)) {
      if (std::strcmp(api.ivar_getName(ivar), name) == 0) found = ivar;
    }
    std::free(static_cast<void*>(ivars));
  }
  return found;
}

// The runtime remembers a name by its address, so each gets one of its own, as a literal has.
Class LookUpClass(const char* name) {
  static auto* const literals = new std::unordered_set<std::string>;
  return runtime.api.objc_lookUpClass(literals->emplace(name).first->c_str());
}

// Here the extra bytes go to each instance, and a root has no other way to make room for its isa.
Class AllocateClassPair(Class superclass, const char* name, size_t extra_bytes) {
  const size_t isa_size = superclass == nullptr ? kPointerSize : 0;
  return runtime.api.objc_allocateClassPair(superclass, name, extra_bytes + isa_size);
}

// A program gets a compiled class from a message or a lookup by name, either of which links it to
// its superclass first; the bare record is of no use before that. So a class of our own leads each
// module, and its +load, which runs before all others, looks up the rest.
class LookedUpImage final : public Image {
 public:
  explicit LookedUpImage(ImageSpec spec) : class_count_(spec.classes.size()) {
    static uint64_t serial = 0;
    const std::string name = "ObjcfuzzImage" + std::to_string(++serial);
    for (ClassSpec& cls : spec.classes) {
      if (cls.superclass.index_in_image) ++*cls.superclass.index_in_image;
    }
    const MemberSpecs members = {.class_methods = {MethodWithoutArguments("load", LookUpAll)}};
    spec.classes.insert(spec.classes.begin(), {.name = name.c_str(), .members = members});
    records_ = module::BuildImage(spec, runtime.loader);
  }

  Class class_at(size_t index) const override { return records_->class_at(index + 1); }
  Class metaclass_at(size_t index) const override { return records_->metaclass_at(index + 1); }

  void Load() override {
    loading_ = this;
    records_->Load();
  }

 private:
  static void LookUpAll(Id /*self*/, Sel /*selector*/) {
    for (size_t index = 0; index < loading_->class_count_; ++index) {
      runtime.api.objc_lookUpClass(runtime.api.class_getName(loading_->class_at(index)));
    }
  }

  static inline thread_local const LookedUpImage* loading_ = nullptr;
  size_t class_count_;
  std::unique_ptr<Image> records_;
};

class Objfw final : public Subject {
 public:
  explicit Objfw(const Library& library)
      : library_(library),
        register_tag_(library.Find<int(Class)>("objc_registerTaggedPointerClass")),
        create_tagged_(library.Find<Id(int, uintptr_t)>("objc_createTaggedPointer")) {
    runtime.api = api_ = ExportedApi(library);
    runtime.loader = {library.Require<LoadFunction>("__objc_exec_class"), nullptr};
    runtime.retain_count = library.Find<unsigned(Id)>("_objc_rootRetainCount");
    runtime.try_retain = library.Find<bool(Id)>("_objc_rootTryRetain");
    runtime.get_struct = library.Find<StructAccessor>("objc_getPropertyStruct");
    runtime.set_struct = library.Find<StructAccessor>("objc_setPropertyStruct");
    if (runtime.get_struct != nullptr && runtime.set_struct != nullptr) {
      FillIn(api_.objc_copyStruct, CopyStruct);
    }
    FillIn(api_._objc_rootDealloc, [](Id object) { runtime.api.object_dispose(object); });
    FillIn(api_.method_getImplementation, GetImplementation);
    FillIn(api_.class_getInstanceVariable, FindIvar);

    Features supported = kSupported;
    supported.Set(Feature::kOwnCounting, runtime.try_retain != nullptr);
    supported.Set(Feature::kTaggedPointers, register_tag_ != nullptr && create_tagged_ != nullptr);
    features_ = AvailableFeatures(library, api_, supported);

    if (runtime.retain_count != nullptr) {
      api_._objc_rootRetainCount = [](Id object) -> uintptr_t {
        return runtime.retain_count(object);
      };
    }
    api_.objc_lookUpClass = LookUpClass;
    api_.objc_allocateClassPair = AllocateClassPair;
  }

  std::string_view family() const override { return "objfw"; }
  void SetForwarder(Imp forwarder) override { SetForwardHandler(library_, forwarder); }

  Protocol MakeProtocol(const char* name, Protocol parent) override {
    return module::LoadProtocol(name, parent, runtime.loader);
  }

  void AddRootMethods(bool custom_counting, MemberSpecs& root) override {
    if (custom_counting) return RepeatAsClassMethods(root);
    AddCountingMethods(
        {"_usesRuntimeRR", [](Id self, Sel) { return runtime.api._objc_rootRetain(self); },
         [](Id self, Sel) { runtime.api._objc_rootRelease(self); },
         [](Id self, Sel) { return runtime.api._objc_rootAutorelease(self); }},
        root);
    for (const MethodSpec& method :
         {MethodWithoutArguments("allowsWeakReference", AllowsWeakReference),
          MethodWithoutArguments("retainWeakReference", RetainWeakReference)}) {
      AddIfAbsent(root.instance_methods, method);
      AddIfAbsent(root.class_methods, MethodWithoutArguments(method.name, Always));
    }
  }

  Id MakeTagged(Class cls, uintptr_t payload) override {
    if (tag_ < 0) tag_ = register_tag_(cls);
    return create_tagged_(tag_, payload);
  }

  std::unique_ptr<Image> BuildImage(const ImageSpec& spec) override {
    if (spec.classes.empty()) return module::BuildImage(spec, runtime.loader);
    return std::make_unique<LookedUpImage>(spec);
  }

 private:
  Library library_;
  int (*register_tag_)(Class);
  Id (*create_tagged_)(int, uintptr_t);
  int tag_ = -1;
};

}  // namespace

namespace families {
Family objfw() {
  return {[](const Library& library) {
            return library.Has("__objc_exec_class") && library.Has("objc_setForwardHandler");
          },
          OpenAs<Objfw>};
}
}  // namespace families

}  // namespace objcfuzz
