#include "subject/adapter.h"

#include <algorithm>

namespace objcfuzz {
namespace {

// Only a build with switch points has the scheduler.
const char* AnyMissingCall(const Api& api) {
#define X(name, type) std::pair{#name, api.name != nullptr},
  for (const auto& [name, present] : {OBJCFUZZ_API(X)}) {
    if (!present && std::string_view(name) != "objcref_setScheduler") return name;
  }
#undef X
  return nullptr;
}

// The first call that `feature` stands for and `api` lacks, or null.
const char* MissingCall(const Api& api, Feature feature) {
#define NEEDS(call) \
  if (api.call == nullptr) return #call;
  // clang-format off
  switch (feature) {
    case Feature::kCore:
      NEEDS(class_createInstance) NEEDS(object_dispose) NEEDS(object_getClass)
      NEEDS(object_setClass) NEEDS(objc_retain) NEEDS(objc_release) NEEDS(objc_autorelease)
      NEEDS(objc_autoreleasePoolPush) NEEDS(objc_autoreleasePoolPop) NEEDS(_objc_rootAutorelease)
      NEEDS(_objc_rootDealloc) NEEDS(sel_registerName) NEEDS(sel_getName) NEEDS(objc_msg_lookup)
      NEEDS(objc_msg_lookup_super) NEEDS(objc_allocateClassPair) NEEDS(objc_registerClassPair)
      NEEDS(objc_lookUpClass) NEEDS(class_getName) NEEDS(class_getSuperclass)
      NEEDS(class_isMetaClass) NEEDS(class_getInstanceSize) NEEDS(class_addMethod)
      NEEDS(class_replaceMethod) NEEDS(class_getMethodImplementation)
      NEEDS(class_respondsToSelector) NEEDS(class_getInstanceMethod) NEEDS(class_copyMethodList)
      NEEDS(method_getName) NEEDS(method_getImplementation) NEEDS(method_getTypeEncoding)
      break;
    case Feature::kAssociations:
      NEEDS(objc_setAssociatedObject) NEEDS(objc_getAssociatedObject)
      NEEDS(objc_removeAssociatedObjects)
      break;
    case Feature::kOwnCounting: NEEDS(_objc_rootRetainCount) [[fallthrough]];
    case Feature::kRootRetain: NEEDS(_objc_rootRetain) NEEDS(_objc_rootRelease) break;
    case Feature::kInPlace:
    case Feature::kInPlaceOwnCounting:
      NEEDS(objc_constructInstance) NEEDS(objc_destructInstance)
      break;
    case Feature::kObjectCopy: NEEDS(object_copy) break;
    case Feature::kWeakOrNil:
      NEEDS(objc_initWeakOrNil) NEEDS(objc_storeWeakOrNil)
      [[fallthrough]];
    case Feature::kWeak:
      NEEDS(objc_initWeak) NEEDS(objc_storeWeak) NEEDS(objc_loadWeak) NEEDS(objc_loadWeakRetained)
      NEEDS(objc_copyWeak) NEEDS(objc_moveWeak) NEEDS(objc_destroyWeak)
      break;
    case Feature::kSpecialisedSetters:
      NEEDS(objc_setProperty_atomic) NEEDS(objc_setProperty_nonatomic)
      NEEDS(objc_setProperty_atomic_copy) NEEDS(objc_setProperty_nonatomic_copy)
      [[fallthrough]];
    case Feature::kAccessors: NEEDS(objc_getProperty) NEEDS(objc_setProperty) break;
    case Feature::kStoreStrong: NEEDS(objc_storeStrong) break;
    case Feature::kStructCopy: NEEDS(objc_copyStruct) break;
    case Feature::kSync: NEEDS(objc_sync_enter) NEEDS(objc_sync_exit) break;
    case Feature::kDisposeClass: NEEDS(objc_disposeClassPair) break;
    case Feature::kDuplicateClass: NEEDS(objc_duplicateClass) break;
    case Feature::kSetSuperclass: NEEDS(class_setSuperclass) break;
    case Feature::kMethodHandles:
      NEEDS(method_setImplementation) NEEDS(method_exchangeImplementations)
      break;
    case Feature::kClassMethodLookup: NEEDS(class_getClassMethod) break;
    case Feature::kMessageSend: NEEDS(objc_msgSend) NEEDS(objc_msgSendSuper) break;
    case Feature::kKindOf: NEEDS(objc_opt_isKindOfClass) break;
    case Feature::kAddIvar: NEEDS(class_addIvar) [[fallthrough]];
    case Feature::kCompiledIvars:
      NEEDS(class_getInstanceVariable) NEEDS(class_copyIvarList) NEEDS(ivar_getName)
      NEEDS(ivar_getOffset)
      break;
    case Feature::kAddProtocol: NEEDS(class_addProtocol) [[fallthrough]];
    case Feature::kProtocols:
      NEEDS(class_conformsToProtocol) NEEDS(class_copyProtocolList) NEEDS(protocol_getName)
      break;
    case Feature::kAddProperty:
      NEEDS(class_addProperty) NEEDS(class_replaceProperty) NEEDS(property_getAttributes)
      NEEDS(property_copyAttributeList)
      [[fallthrough]];
    case Feature::kProperties:
      NEEDS(class_getProperty) NEEDS(class_copyPropertyList) NEEDS(property_getName)
      NEEDS(property_copyAttributeValue)
      break;
    case Feature::kTypeLayout:
      NEEDS(objc_sizeof_type) NEEDS(objc_alignof_type) NEEDS(objc_skip_typespec)
      break;
    case Feature::kSignatures:
      NEEDS(method_getNumberOfArguments) NEEDS(method_copyReturnType)
      NEEDS(method_copyArgumentType) NEEDS(method_getReturnType) NEEDS(method_getArgumentType)
      break;
    case Feature::kReturnValues:
      NEEDS(objc_retainAutorelease) NEEDS(objc_autoreleaseReturnValue)
      NEEDS(objc_retainAutoreleaseReturnValue) NEEDS(objc_retainAutoreleasedReturnValue)
      break;
    case Feature::kCppCopy: NEEDS(objc_copyCppObjectAtomic) break;
    case Feature::kClassList:
      NEEDS(objc_getClassList) NEEDS(objc_getClass) NEEDS(objc_getRequiredClass)
      NEEDS(object_getClassName) NEEDS(sel_isEqual)
      break;
    case Feature::kClassVersion: NEEDS(class_getVersion) NEEDS(class_setVersion) break;
    case Feature::kProtocolObjects:
      NEEDS(objc_getProtocol) NEEDS(objc_copyProtocolList) NEEDS(objc_allocateProtocol)
      NEEDS(objc_registerProtocol) NEEDS(protocol_isEqual) NEEDS(protocol_conformsToProtocol)
      NEEDS(protocol_addProtocol) NEEDS(protocol_copyProtocolList) NEEDS(protocol_addProperty)
      NEEDS(protocol_getProperty) NEEDS(protocol_copyPropertyList)
      NEEDS(protocol_addMethodDescription) NEEDS(protocol_getMethodDescription)
      NEEDS(protocol_copyMethodDescriptionList)
      break;
    case Feature::kNSObject:
      NEEDS(objc_alloc_init) NEEDS(objc_allocWithZone) NEEDS(_objc_rootInit)
      NEEDS(class_getMethodImplementation_stret) NEEDS(method_getDescription)
      break;
    case Feature::kInspection:
      NEEDS(objcref_inspectClass) NEEDS(objcref_inspectObject)
      NEEDS(objc_setHook_setAssociatedObject)
      break;
    case Feature::kProbes: return AnyMissingCall(api);
    default: break;
  }
    // clang-format on
#undef NEEDS
  return nullptr;
}

Imp hooked_forwarder = nullptr;

Id ReturnSelf(Id self, Sel /*selector*/) { return self; }
void DoNothing(Id /*self*/, Sel /*selector*/) {}

}  // namespace

Api ExportedApi(const Library& library) {
  Api api;
#define X(name, type) api.name = library.Find<type>(#name);
  OBJCFUZZ_API(X)
#undef X
  return api;
}

Features AvailableFeatures(const Library& library, const Api& api, Features supported) {
  if (const char* call = MissingCall(api, Feature::kCore)) library.ThrowMissing(call);
  Features available;
  for (size_t index = 0; index < std::size(kFeatureDescriptions); ++index) {
    const auto feature = static_cast<Feature>(index);
    available.Set(feature, supported.Has(feature) && MissingCall(api, feature) == nullptr);
  }
  return available;
}

bool CanAllocateProtocols(const Library& library) {
  return library.Has("objc_allocateProtocol") && library.Has("protocol_addProtocol") &&
         library.Has("objc_registerProtocol");
}

Protocol AllocateProtocol(const Library& library, const char* name, Protocol parent) {
  const Protocol protocol = library.Require<Protocol(const char*)>("objc_allocateProtocol")(name);
  if (parent != nullptr) {
    library.Require<void(Protocol, Protocol)>("protocol_addProtocol")(protocol, parent);
  }
  library.Require<void(Protocol)>("objc_registerProtocol")(protocol);
  return protocol;
}

void SetForwardHandler(const Library& library, Imp forwarder) {
  library.Require<void(Imp, Imp)>("objc_setForwardHandler")(forwarder, forwarder);
}

void SetForwardHook(const Library& library, Imp forwarder) {
  hooked_forwarder = forwarder;
  *library.Require<Imp (*)(Id, Sel)>("__objc_msg_forward2") = [](Id, Sel) {
    return hooked_forwarder;
  };
}

const MethodSpec* FindMethod(std::span<const MethodSpec> methods, std::string_view name) {
  const auto found = std::ranges::find(methods, name, &MethodSpec::name);
  return found == methods.end() ? nullptr : &*found;
}

void AddIfAbsent(std::vector<MethodSpec>& methods, const MethodSpec& method) {
  if (FindMethod(methods, method.name) == nullptr) methods.push_back(method);
}

void AddCountingMethods(const CountingMethods& counting, MemberSpecs& root) {
  // The marker lets the runtime skip both methods. A root with its own retain has release too.
  if (counting.marker != nullptr && FindMethod(root.instance_methods, "release") == nullptr) {
    root.instance_methods.push_back(MethodWithoutArguments(counting.marker, DoNothing));
  }
  AddIfAbsent(root.instance_methods, MethodWithoutArguments("retain", counting.retain));
  AddIfAbsent(root.instance_methods, MethodWithoutArguments("release", counting.release));
  AddIfAbsent(root.instance_methods, MethodWithoutArguments("autorelease", counting.autorelease));
  AddIfAbsent(root.class_methods, MethodWithoutArguments("retain", ReturnSelf));
  AddIfAbsent(root.class_methods, MethodWithoutArguments("release", DoNothing));
  AddIfAbsent(root.class_methods, MethodWithoutArguments("autorelease", ReturnSelf));
}

}  // namespace objcfuzz
