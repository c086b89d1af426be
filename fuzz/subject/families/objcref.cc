// objcref, which has Apple's API and reads Apple's records.
#include "subject/adapter.h"
#include "subject/records/apple_image.h"

namespace objcfuzz {
namespace {

constexpr uintptr_t kTag = 3;

class Objcref final : public Subject {
 public:
  explicit Objcref(const Library& library)
      : library_(library),
        loader_{library.Require<void(const apple::Sections*)>("objcref_loadImage"),
                library.Find<void(const apple::Sections*)>("objcref_unloadImage"),
                library.Require<Class(Id)>("object_getClass"),
                library.Find<void>("_objc_empty_cache")},
        register_tag_(library.Find<void(uintptr_t, Class)>("_objc_registerTaggedPointerClass")) {
    api_ = ExportedApi(library);
    Features supported = Features::All();
    supported.Set(Feature::kUnload, loader_.unload != nullptr);
    supported.Set(Feature::kTaggedPointers, register_tag_ != nullptr);
    supported.Set(Feature::kNSObject, library.Has("OBJC_CLASS_$_NSObject"));
    supported.Set(Feature::kProbes, supported.Has(Feature::kNSObject));
    supported.Set(Feature::kProtocols, CanAllocateProtocols(library));
    supported.Set(Feature::kAddProtocol, CanAllocateProtocols(library));
    features_ = AvailableFeatures(library, api_, supported);
  }

  std::string_view family() const override { return "objcref"; }
  void SetForwarder(Imp forwarder) override { SetForwardHandler(library_, forwarder); }

  Protocol MakeProtocol(const char* name, Protocol parent) override {
    return AllocateProtocol(library_, name, parent);
  }

  // objcref counts for any class that does not override retain and release.
  void AddRootMethods(bool /*custom_counting*/, MemberSpecs& /*root*/) override {}

  Id MakeTagged(Class cls, uintptr_t payload) override {
    if (tagged_class_ != cls) register_tag_(kTag, cls);
    tagged_class_ = cls;
    return reinterpret_cast<Id>(payload << 4 | kTag << 1 | 1);
  }

  std::unique_ptr<Image> BuildImage(const ImageSpec& spec) override {
    return apple::BuildImage(spec, loader_);
  }

 private:
  Library library_;
  apple::Loader loader_;
  void (*register_tag_)(uintptr_t, Class);
  Class tagged_class_ = nullptr;
};

}  // namespace

namespace families {
Family objcref() {
  return {[](const Library& library) { return library.Has("objcref_loadImage"); }, OpenAs<Objcref>};
}
}  // namespace families

}  // namespace objcfuzz
