// What a runtime may or may not offer. A step that needs a missing feature is left out.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace objcfuzz {

// X(name, what a runtime without it lacks)
#define OBJCFUZZ_FEATURES(X)                                                   \
  X(kCore, "classes, categories and messages")                                 \
  X(kAssociations, "associated objects")                                       \
  X(kOwnCounting, "reference counts of its own")                               \
  X(kRootRetain, "root retain and release for overriding classes to call")     \
  X(kInPlace, "objc_constructInstance")                                        \
  X(kInPlaceOwnCounting, "counts for objects that it did not allocate")        \
  X(kObjectCopy, "object_copy")                                                \
  X(kCxxMethods, ".cxx_construct and .cxx_destruct")                           \
  X(kTaggedPointers, "tagged pointers")                                        \
  X(kWeak, "weak references")                                                  \
  X(kWeakOrNil, "objc_storeWeakOrNil")                                         \
  X(kAccessors, "objc_setProperty")                                            \
  X(kSpecialisedSetters, "objc_setProperty_atomic and its kin")                \
  X(kStoreStrong, "objc_storeStrong")                                          \
  X(kStructCopy, "objc_copyStruct")                                            \
  X(kSync, "objc_sync_enter")                                                  \
  X(kDynamicRoots, "root classes from objc_allocateClassPair")                 \
  X(kDisposeClass, "disposal of registered classes")                           \
  X(kDuplicateClass, "objc_duplicateClass")                                    \
  X(kSetSuperclass, "class_setSuperclass")                                     \
  X(kMethodHandles, "method_setImplementation")                                \
  X(kClassMethodLookup, "class_getClassMethod")                                \
  X(kResolvers, "method resolvers")                                            \
  X(kMessageSend, "objc_msgSend")                                              \
  X(kKindOf, "objc_opt_isKindOfClass")                                         \
  X(kAddIvar, "class_addIvar")                                                 \
  X(kCompiledIvars, "compiled ivars that slide")                               \
  X(kProtocols, "protocols in class and category records")                     \
  X(kAddProtocol, "class_addProtocol")                                         \
  X(kProperties, "properties in class and category records")                   \
  X(kAddProperty, "class_addProperty")                                         \
  X(kTypeLayout, "objc_sizeof_type")                                           \
  X(kSignatures, "method_copyArgumentType")                                    \
  X(kClangTypes, "the types that only clang has")                              \
  X(kReturnValues, "ARC's calls for returned objects")                         \
  X(kCppCopy, "objc_copyCppObjectAtomic")                                      \
  X(kClassList, "objc_getClassList and its kin")                               \
  X(kClassVersion, "class_setVersion")                                         \
  X(kProtocolObjects, "protocols made at run time")                            \
  X(kNSObject, "an NSObject class")                                            \
  X(kAppleProfile, "Apple's handling of nil owners, null keys and their like") \
  X(kInspection, "objcref's inspection API")                                   \
  X(kUnload, "a way to forget classes")                                        \
  X(kProbes, "all of objcref's own calls")

enum class Feature : uint8_t {
#define X(name, description) name,
  OBJCFUZZ_FEATURES(X)
#undef X
};

inline constexpr std::string_view kFeatureDescriptions[] = {
#define X(name, description) description,
    OBJCFUZZ_FEATURES(X)
#undef X
};

constexpr std::string_view Describe(Feature feature) {
  return kFeatureDescriptions[static_cast<int>(feature)];
}

class Features {
 public:
  constexpr Features() = default;
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) Set(feature, true);
  }
  static constexpr Features All() {
    Features all;
    all.bits_ = ~uint64_t{0};
    return all;
  }

  constexpr bool Has(Feature feature) const { return (bits_ & Bit(feature)) != 0; }
  constexpr void Set(Feature feature, bool present) {
    bits_ = present ? bits_ | Bit(feature) : bits_ & ~Bit(feature);
  }
  friend constexpr bool operator==(Features, Features) = default;

 private:
  static constexpr uint64_t Bit(Feature feature) {
    return uint64_t{1} << static_cast<int>(feature);
  }
  uint64_t bits_ = Bit(Feature::kCore);
};

}  // namespace objcfuzz
