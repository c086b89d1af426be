// What a class or category declares: the bits of Step::members, and the methods they stand for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "script/feature.h"
#include "script/reference.h"

namespace objcfuzz {

// Stored in files: append only.
namespace member {
inline constexpr uint32_t kFirstInstanceMethod = 1U << 0;  // -m1 to -m4
inline constexpr uint32_t kFirstClassMethod = 1U << 4;     // +m1 to +m4
inline constexpr uint32_t kLoad = 1U << 8;
inline constexpr uint32_t kInitialize = 1U << 9;
inline constexpr uint32_t kPadded = 1U << 10;  // also -m5 to -m24
inline constexpr uint32_t kTwice = 1U << 11;   // m1 to m4 stand twice in their list
inline constexpr uint32_t kResolver = 1U << 12;
inline constexpr uint32_t kOverridesRetain = 1U << 13;
inline constexpr uint32_t kFirstProtocol = 1U << 14;       // P1 to P3
inline constexpr uint32_t kFirstProperty = 1U << 17;       // @p1, @p2
inline constexpr uint32_t kFirstClassProperty = 1U << 19;  // +@p1
inline constexpr uint32_t kDealloc = 1U << 20;
inline constexpr uint32_t kCxx = 1U << 21;
inline constexpr uint32_t kCustomCounting = 1U << 22;
inline constexpr uint32_t kForbidsAssociations = 1U << 23;
inline constexpr uint32_t kFirstIvar = 1U << 24;  // i1 to i3
// The buffer with the name is overwritten once objc_allocateClassPair has returned.
inline constexpr uint32_t kTransientName = 1U << 27;
// Without retain, unless kOverridesRetain brings both.
inline constexpr uint32_t kOverridesRelease = 1U << 28;
inline constexpr uint32_t kBitFields = 1U << 29;

inline constexpr uint32_t kNamedMethods = 0xff;
inline constexpr uint32_t kProtocols = kFirstProtocol * 7;
inline constexpr uint32_t kProperties = kFirstProperty * 7;
inline constexpr uint32_t kIvars = kFirstIvar * 7 | kBitFields;
inline constexpr uint32_t kOfCategory = (kDealloc - 1) | kOverridesRelease;
inline constexpr uint32_t kOfClass = (kFirstIvar - 1) | kIvars | kOverridesRelease;
inline constexpr uint32_t kOfDynamicClass =
    kTransientName |
    (kOfClass & ~(kTwice | kProtocols | kProperties | kCxx | kForbidsAssociations | kIvars));
}  // namespace member

inline constexpr uint16_t kHotSelectors = 4;
inline constexpr uint16_t kPaddedSelectors = 24;
inline constexpr uint16_t kLastSelector = 400;
// P2 inherits P1, and P3 stands alone.
inline constexpr uint16_t kProtocolCount = 3;
inline constexpr uint16_t kCompiledProperties = 2;

// In the order of their declarations.
struct CompiledIvar {
  uint32_t member;
  const char* name;
  uint16_t number;
  // An index of kIvarShapes.
  uint16_t shape;
  const char* declaration;
  // It is a bit-field that starts in the same byte as the one before, and fills their unit.
  bool shares_offset = false;
};
inline constexpr CompiledIvar kCompiledIvars[] = {
    // The empty bit-field keeps it out of the superclass's last unit.
    {member::kBitFields, "i5", 5, 2, "short : 0; short i5 : 3"},
    {member::kBitFields, "i6", 6, 2, "short i6 : 13", true},
    {member::kFirstIvar, "i1", 1, 1, "char i1"},
    {member::kFirstIvar << 1, "i2", 2, 3, "double i2"},
    {member::kFirstIvar << 2, "i3", 3, 2, "short i3"},
};

// 1 to kLastSelector are m1, m2 and so on. The rest mean something to a runtime.
using Selector = uint16_t;
namespace selector {
enum : Selector {
  kLoad = kLastSelector + 1,
  kInitialize,
  kResolveInstanceMethod,
  kResolveClassMethod,
  kRetain,
  kRelease,
  kDealloc,
  kCxxConstruct,
  kCxxDestruct,
  kEnd,
};
}  // namespace selector

inline std::string SelectorName(Selector number) {
  constexpr std::string_view kSpecial[] = {
      "load",    "initialize", "resolveInstanceMethod:", "resolveClassMethod:", "retain",
      "release", "dealloc",    ".cxx_construct",         ".cxx_destruct"};
  if (number > kLastSelector) return std::string(kSpecial[number - selector::kLoad]);
  return "m" + std::to_string(number);
}

// Each method definition has a function of its own, known by this number. 0 is no method.
using Body = uint16_t;

struct MethodMember {
  bool is_class_method;
  Selector selector;
};

// Visits the methods that `members` stands for, in list order. They take consecutive bodies.
template <typename Visit>
constexpr void ForEachMethod(uint32_t members, Visit visit) {
  for (int copy = (members & member::kTwice) ? 2 : 1; copy > 0; --copy) {
    for (Selector number = 1; number <= kHotSelectors; ++number) {
      if (members & member::kFirstInstanceMethod << (number - 1)) visit({false, number});
      if (members & member::kFirstClassMethod << (number - 1)) visit({true, number});
    }
  }
  if (members & member::kPadded) {
    for (Selector number = kPaddedSelectors; number > kHotSelectors; --number) {
      visit({false, number});
    }
  }
  constexpr struct {
    uint32_t bit;
    MethodMember method;
  } kSpecial[] = {
      {member::kLoad, {true, selector::kLoad}},
      {member::kInitialize, {true, selector::kInitialize}},
      {member::kResolver, {true, selector::kResolveInstanceMethod}},
      {member::kResolver, {true, selector::kResolveClassMethod}},
      {member::kOverridesRetain, {false, selector::kRetain}},
      {member::kOverridesRetain | member::kOverridesRelease, {false, selector::kRelease}},
      {member::kDealloc, {false, selector::kDealloc}},
      {member::kCxx, {false, selector::kCxxConstruct}},
      {member::kCxx, {false, selector::kCxxDestruct}},
  };
  for (const auto& special : kSpecial) {
    if (members & special.bit) visit(special.method);
  }
}

// A root class always has +initialize and dealloc. It keeps its own count if it says so, or if the
// runtime keeps none; it then has retain and release too.
constexpr uint32_t RootMembers(uint32_t members, Features features) {
  if (!features.Has(Feature::kOwnCounting)) members |= member::kCustomCounting;
  if (members & member::kCustomCounting) members |= member::kOverridesRetain;
  return members | member::kInitialize | member::kDealloc;
}

// The classes that every script shares, by class index. Stored in files: append only.
struct BuiltInClass {
  std::string_view name;
  Ref superclass;
  uint32_t members;
  Feature needs = Feature::kCore;
};
inline constexpr Ref kRootClass{Ref::kClass, 0};
inline constexpr Ref kCustomClass{Ref::kClass, 1};
inline constexpr Ref kObjectClass{Ref::kClass, 4};
inline constexpr BuiltInClass kBuiltInClasses[] = {
    {"Root", {}, 0},
    {"Custom", {}, member::kCustomCounting},
    {"RootCxx", kRootClass, member::kCxx, Feature::kCxxMethods},
    {"CustomCxx", kCustomClass, member::kCxx, Feature::kCxxMethods},
    // A subclass of NSObject, which scripts see as a root.
    {"Object", {}, 0, Feature::kNSObject},
};

}  // namespace objcfuzz
