// GCC's libobjc. It leaves reference counts and autorelease pools to the root class.
#include "subject/adapter.h"
#include "subject/records/module_image.h"

namespace objcfuzz {
namespace {

constexpr Features kSupported = {
    Feature::kObjectCopy, Feature::kAccessors,         Feature::kStructCopy,
    Feature::kSync,       Feature::kDynamicRoots,      Feature::kMethodHandles,
    Feature::kResolvers,  Feature::kClassMethodLookup, Feature::kAddIvar,
    Feature::kProtocols,  Feature::kAddProtocol,       Feature::kTypeLayout,
    Feature::kClassList,  Feature::kClassVersion,      Feature::kSignatures};

struct {
  Api api;
  module::Loader loader;
  AwaitedClasses awaited;
  Sel retain, release, autorelease;
} runtime;

// A pool's token is the size that this had when it was pushed, plus one.
thread_local std::vector<Id> autoreleased;

Id Retain(Id object) { return Send<Id>(runtime.api, object, runtime.retain); }
void Release(Id object) { Send<void>(runtime.api, object, runtime.release); }
Id Autorelease(Id object) { return Send<Id>(runtime.api, object, runtime.autorelease); }

Id AddToPool(Id object) { return autoreleased.emplace_back(object); }
void* PushPool() { return reinterpret_cast<void*>(autoreleased.size() + 1); }

void PopPool(void* token) {
  while (autoreleased.size() >= reinterpret_cast<uintptr_t>(token)) {
    const Id object = autoreleased.back();
    autoreleased.pop_back();
    Release(object);
  }
}

// An inline function in GCC's header.
Class GetClass(Id object) { return object == nullptr ? nullptr : *static_cast<Class*>(object); }

// As in compiled code, a root class declares its own isa.
Class AllocateClassPair(Class superclass, const char* name, size_t extra_bytes) {
  const Class cls = runtime.api.objc_allocateClassPair(superclass, name, extra_bytes);
  if (cls != nullptr && superclass == nullptr) {
    runtime.api.class_addIvar(cls, kIsaIvar.name, kIsaIvar.size, kIsaIvar.alignment_log2,
                              kIsaIvar.types);
  }
  return cls;
}

void RegisterClassPair(Class cls) {
  runtime.api.objc_registerClassPair(cls);
  if (runtime.awaited.Take(runtime.api.class_getName(cls))) {
    module::BuildImage({}, runtime.loader)->Load();
  }
}

class Gcc final : public Subject {
 public:
  explicit Gcc(const Library& library) : library_(library) {
    runtime.api = api_ = ExportedApi(library);
    runtime.loader = {library.Require<LoadFunction>("__objc_exec_class"),
                      api_.class_getInstanceSize};
    FillIn(api_.object_getClass, GetClass);
    api_.objc_retain = Retain;
    api_.objc_release = Release;
    api_.objc_autorelease = Autorelease;
    api_._objc_rootAutorelease = AddToPool;
    api_.objc_autoreleasePoolPush = PushPool;
    api_.objc_autoreleasePoolPop = PopPool;
    api_._objc_rootDealloc = [](Id object) { runtime.api.object_dispose(object); };
    features_ = AvailableFeatures(library, api_, kSupported);

    if (api_.class_addIvar == nullptr) features_.Set(Feature::kDynamicRoots, false);
    api_.objc_allocateClassPair = AllocateClassPair;
    api_.objc_registerClassPair = RegisterClassPair;
    runtime.retain = api_.sel_registerName("retain");
    runtime.release = api_.sel_registerName("release");
    runtime.autorelease = api_.sel_registerName("autorelease");
  }

  std::string_view family() const override { return "gcc"; }
  void SetForwarder(Imp forwarder) override { SetForwardHook(library_, forwarder); }

  Protocol MakeProtocol(const char* name, Protocol parent) override {
    return module::LoadProtocol(name, parent, runtime.loader);
  }

  // Every root keeps its own count, and the runtime copies its methods to the metaclass.
  void AddRootMethods(bool /*custom_counting*/, MemberSpecs& /*root*/) override {}

  std::unique_ptr<Image> BuildImage(const ImageSpec& spec) override {
    runtime.awaited.Note(spec, api_);
    return module::BuildImage(spec, runtime.loader);
  }

 private:
  Library library_;
};

}  // namespace

namespace families {
Family gcc() {
  return {[](const Library& library) {
            return library.Has("__objc_exec_class") &&
                   library.Has("objc_setGetUnknownClassHandler");
          },
          OpenAs<Gcc>};
}
}  // namespace families

}  // namespace objcfuzz
