// The meanings of Step::mode. Stored in files: append only.
#pragma once

#include <cstdint>

namespace objcfuzz {

enum class Policy : uint16_t {
  kAssign,
  kRetain,
  kRetainNonatomic,
  kCopy,
  kCopyNonatomic,
  kSystem,  // retain_nonatomic with Apple's private bit, which survives remove-all
};
constexpr bool Owns(Policy policy) { return policy != Policy::kAssign; }
constexpr bool Copies(Policy policy) {
  return policy == Policy::kCopy || policy == Policy::kCopyNonatomic;
}
constexpr bool IsAtomic(Policy policy) {
  return policy == Policy::kRetain || policy == Policy::kCopy;
}
constexpr uintptr_t PolicyBits(Policy policy) {
  constexpr uintptr_t kBits[] = {0, 0x301, 1, 0x303, 3, 0x10001};
  return kBits[static_cast<int>(policy)];
}

enum class Setter : uint16_t {
  kRetain,
  kRetainNonatomic,
  kCopy,
  kCopyNonatomic,
  kMutableCopy,
  kMutableCopyNonatomic,
  kSpecialisedRetain,
  kSpecialisedRetainNonatomic,
  kSpecialisedCopy,
  kSpecialisedCopyNonatomic,
};
constexpr bool IsAtomic(Setter setter) { return static_cast<int>(setter) % 2 == 0; }
constexpr bool IsSpecialised(Setter setter) { return setter >= Setter::kSpecialisedRetain; }
// objc_setProperty's shouldCopy: 0 retains, 1 copies, 2 makes a mutable copy.
constexpr int ShouldCopy(Setter setter) { return static_cast<int>(setter) / 2 % 3; }

enum class Atomicity : uint16_t { kAtomic, kNonatomic };
enum class CopyResult : uint16_t { kNew, kSelf, kNil };
enum class Linking : uint16_t { kSeparate, kMerged };
enum class Dispatch : uint16_t { kLookup, kMessageSend };
enum class ClassChange : uint16_t { kDirect, kThroughAccessor };
enum class WeakStore : uint16_t { kPlain, kOrNil };
enum class WeakLoad : uint16_t { kRetained, kAutoreleased };
enum class Threading : uint16_t { kScheduled, kFree };
enum class HandOver : uint16_t { kPooled, kRetained, kClaimed };
enum class Allocation : uint16_t { kNew, kAllocInit, kAllocWithZone };
enum class Ownership : uint16_t { kUnretained, kStrong, kWeak };
enum class FatalCall : uint16_t {
  kUnforwardedSend,
  kDoesNotRecognize,
  kRequiredClass,
  kEnumerationMutation,
};

// The bits of Step::members on a protocol.
namespace protocol {
inline constexpr uint32_t kMethods = 15;
inline constexpr uint32_t kProperty = 1U << 4;
inline constexpr uint32_t kInherits = 1U << 5;
}  // namespace protocol

struct IvarShape {
  const char* types;
  uint8_t size;
  uint8_t alignment_log2;
};
inline constexpr IvarShape kIvarShapes[] = {
    {"i", 4, 2},    {"c", 1, 0},  {"s", 2, 1},     {"d", 8, 3},
    {"[3c]", 3, 0}, {"D", 16, 4}, {"[5i]", 20, 2},
};

}  // namespace objcfuzz
