// GNUstep's libobjc2, through its version 2 ABI.
#include "subject/adapter.h"
#include "subject/records/gnustep_image.h"

namespace objcfuzz {
namespace {

// Resolvers are missing: the runtime leaves them to a library's forwarding hook.
constexpr Features kSupported = {Feature::kAssociations,
                                 Feature::kOwnCounting,
                                 Feature::kRootRetain,
                                 Feature::kObjectCopy,
                                 Feature::kCxxMethods,
                                 Feature::kWeakOrNil,
                                 Feature::kAccessors,
                                 Feature::kSpecialisedSetters,
                                 Feature::kStoreStrong,
                                 Feature::kStructCopy,
                                 Feature::kSync,
                                 Feature::kDynamicRoots,
                                 Feature::kDisposeClass,
                                 Feature::kDuplicateClass,
                                 Feature::kSetSuperclass,
                                 Feature::kMethodHandles,
                                 Feature::kClassMethodLookup,
                                 Feature::kMessageSend,
                                 Feature::kKindOf,
                                 Feature::kAddIvar,
                                 Feature::kCompiledIvars,
                                 Feature::kProperties,
                                 Feature::kAddProperty,
                                 Feature::kTypeLayout,
                                 Feature::kClangTypes,
                                 Feature::kReturnValues,
                                 Feature::kCppCopy,
                                 Feature::kClassList,
                                 Feature::kClassVersion,
                                 Feature::kProtocolObjects,
                                 Feature::kSignatures};

// class_createInstance returns a small object for a class registered under a lower tag.
constexpr uintptr_t kSmallObjectTag = 5;

struct {
  Api api;
  LoadFunction* load;
  Id (*retain)(Id);
  Bool (*release_was_last)(Id);
  Bool (*delete_weak_refs)(Id);
  AwaitedClasses awaited;
  Sel dealloc, allows_weak_reference;
} runtime;

void DeleteWeakReferences(Id object) {
  if (runtime.delete_weak_refs != nullptr) runtime.delete_weak_refs(object);
}

// The runtime clears weak references itself only for classes that never override retain or release.
void RootRelease(Id object) {
  if (!runtime.release_was_last(object)) return;
  DeleteWeakReferences(object);
  Send<void>(runtime.api, object, runtime.dealloc);
}

Id LoadUnlessDying(Id object) {
  const Api& api = runtime.api;
  const Sel question = runtime.allows_weak_reference;
  const bool dying = api.class_respondsToSelector(api.object_getClass(object), question) &&
                     !Send<Bool>(api, object, question);
  return dying ? nullptr : object;
}

// The runtime's plain calls store nil for a dying object, if they can see its count.
template <auto kStore>
Id StoreUnlessDying(Id* variable, Id object) {
  const Api& api = runtime.api;
  const bool is_instance = object && !api.class_isMetaClass(api.object_getClass(object));
  return (api.*kStore)(variable, is_instance ? LoadUnlessDying(object) : object);
}

// libobjc2 takes the whole size, where Apple and GCC take the extra bytes.
Id CopyObject(Id object, size_t extra_bytes) {
  const Api& api = runtime.api;
  const size_t size = api.class_getInstanceSize(api.object_getClass(object)) + extra_bytes;
  return api.object_copy(object, size);
}

uintptr_t SendSuper(Super* super, Sel selector) {
  const Imp method = runtime.api.objc_msg_lookup_super(super, selector);
  return reinterpret_cast<uintptr_t (*)(Id, Sel)>(method)(super->receiver, selector);
}

void RegisterClassPair(Class cls) {
  runtime.api.objc_registerClassPair(cls);
  if (runtime.awaited.Take(runtime.api.class_getName(cls))) {
    gnustep::BuildImage({}, runtime.load)->Load();
  }
}

class Libobjc2 final : public Subject {
 public:
  explicit Libobjc2(const Library& library)
      : library_(library),
        register_tag_(library.Find<Bool(Class, uintptr_t)>("objc_registerSmallObjectClass_np")) {
    runtime.api = api_ = ExportedApi(library);
    runtime.load = library.Require<LoadFunction>("__objc_load");
    FillInCounting();
    FillIn(api_.objc_msgSendSuper, SendSuper);
    FillIn(api_.objc_initWeakOrNil, StoreUnlessDying<&Api::objc_initWeak>);
    FillIn(api_.objc_storeWeakOrNil, StoreUnlessDying<&Api::objc_storeWeak>);
    FillIn(api_.objc_copyStruct, library.Find<void(void*, const void*, ptrdiff_t, Bool, Bool)>(
                                     "objc_copyPropertyStruct"));

    auto* weak_load_hook = library.Find<Id (*)(Id)>("_objc_weak_load");
    if (weak_load_hook != nullptr) *weak_load_hook = LoadUnlessDying;
    Features supported = kSupported;
    supported.Set(Feature::kWeak, weak_load_hook != nullptr && runtime.delete_weak_refs != nullptr);
    supported.Set(Feature::kTaggedPointers, register_tag_ != nullptr);
    supported.Set(Feature::kProtocols, CanAllocateProtocols(library));
    supported.Set(Feature::kAddProtocol, CanAllocateProtocols(library));
    features_ = AvailableFeatures(library, api_, supported);

    if (api_.object_copy != nullptr) api_.object_copy = CopyObject;
    api_.objc_registerClassPair = RegisterClassPair;
    runtime.dealloc = api_.sel_registerName("dealloc");
    runtime.allows_weak_reference = api_.sel_registerName("allowsWeakReference");
  }

  std::string_view family() const override { return "libobjc2"; }
  void SetForwarder(Imp forwarder) override { SetForwardHook(library_, forwarder); }

  Protocol MakeProtocol(const char* name, Protocol parent) override {
    return AllocateProtocol(library_, name, parent);
  }

  void AddRootMethods(bool custom_counting, MemberSpecs& root) override {
    if (custom_counting) return;
    AddCountingMethods(
        {"_ARCCompliantRetainRelease", [](Id self, Sel) { return runtime.retain(self); },
         [](Id self, Sel) { RootRelease(self); },
         [](Id self, Sel) { return runtime.api.objc_autorelease(self); }},
        root);
  }

  void WillDeallocCustomCounted(Id object) override { DeleteWeakReferences(object); }

  Id MakeTagged(Class cls, uintptr_t payload) override {
    register_tag_(cls, kSmallObjectTag);
    return reinterpret_cast<Id>(payload << 3 | kSmallObjectTag);
  }

  std::unique_ptr<Image> BuildImage(const ImageSpec& spec) override {
    runtime.awaited.Note(spec, api_);
    return gnustep::BuildImage(spec, runtime.load);
  }

 private:
  void FillInCounting() {
    runtime.retain = library_.Find<Id(Id)>("objc_retain_fast_np");
    runtime.release_was_last = library_.Find<Bool(Id)>("objc_release_fast_no_destroy_np");
    runtime.delete_weak_refs = library_.Find<Bool(Id)>("objc_delete_weak_refs");
    FillIn(api_._objc_rootRetain, runtime.retain);
    if (runtime.release_was_last != nullptr) FillIn(api_._objc_rootRelease, RootRelease);
    FillIn(api_._objc_rootRetainCount, library_.Find<uintptr_t(Id)>("object_getRetainCount_np"));
    // Inside a pool this sends no message.
    FillIn(api_._objc_rootAutorelease, api_.objc_autorelease);
    FillIn(api_._objc_rootDealloc, [](Id object) { runtime.api.object_dispose(object); });
  }

  Library library_;
  Bool (*register_tag_)(Class, uintptr_t);
};

}  // namespace

namespace families {
Family libobjc2() {
  return {[](const Library& library) { return library.Has("__objc_load"); }, OpenAs<Libobjc2>};
}
}  // namespace families

}  // namespace objcfuzz
