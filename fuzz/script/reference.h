// How a script names an object or a class.
#pragma once

#include <compare>
#include <cstdint>

namespace objcfuzz {

class Ref {
 public:
  // Stored in files: never renumber. Unnamed objects (copies, crowds) exist only during a run.
  enum Kind : uint8_t { kNil, kObject, kClass, kMetaclass, kTagged, kUnnamed };
  static constexpr int kKindBits = 3;

  constexpr Ref() = default;
  constexpr Ref(Kind kind, uint32_t index) : bits_(index << kKindBits | kind) {}
  static constexpr Ref FromBits(uint32_t bits) {
    return {static_cast<Kind>(bits & kKindMask), bits >> kKindBits};
  }

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & kKindMask); }
  constexpr uint32_t index() const { return bits_ >> kKindBits; }
  constexpr uint32_t bits() const { return bits_; }
  constexpr explicit operator bool() const { return bits_ != 0; }

  // Only instances are counted, and only they die.
  constexpr bool is_instance() const { return kind() == kObject || kind() == kUnnamed; }
  constexpr bool is_class_or_metaclass() const { return kind() == kClass || kind() == kMetaclass; }
  constexpr bool is_built_in() const;
  constexpr Ref as_class() const { return {kClass, index()}; }
  constexpr Ref as_metaclass() const { return {kMetaclass, index()}; }

  friend constexpr auto operator<=>(Ref, Ref) = default;

 private:
  static constexpr uint32_t kKindMask = (1U << kKindBits) - 1;
  uint32_t bits_ = 0;
};

// Class indexes below this belong to the classes that every script shares and none may change.
inline constexpr uint32_t kFirstScriptClass = 8;
inline constexpr uint32_t kMaxClasses = 256;
inline constexpr uint32_t kMaxObjects = 20'000;
inline constexpr uint32_t kTaggedPointers = 4;

constexpr bool Ref::is_built_in() const {
  return is_class_or_metaclass() && index() < kFirstScriptClass;
}

}  // namespace objcfuzz
