// The shape of an operation's declaration. Parser, printer, encoder, generator, mutator and
// shrinker all follow from it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "script/feature.h"
#include "script/script.h"

namespace objcfuzz {

// Parts of the object model. A fuzz target draws on some of them.
namespace area {
inline constexpr uint32_t kObjects = 1U << 0;
inline constexpr uint32_t kLifetimes = 1U << 1;
inline constexpr uint32_t kAssociations = 1U << 2;
inline constexpr uint32_t kMethods = 1U << 3;
inline constexpr uint32_t kCategories = 1U << 4;
inline constexpr uint32_t kClasses = 1U << 5;
inline constexpr uint32_t kLoading = 1U << 6;
inline constexpr uint32_t kAccessors = 1U << 7;
inline constexpr uint32_t kWeak = 1U << 8;
inline constexpr uint32_t kEncodings = 1U << 9;
inline constexpr int kCount = 16;
// An operation that is only a guest in an area appears in few of its scripts.
constexpr uint32_t Guest(uint32_t areas) { return areas << kCount; }
}  // namespace area

// What a reference operand may name.
namespace may {
inline constexpr uint8_t kNil = 1U << 0;
inline constexpr uint8_t kObject = 1U << 1;
inline constexpr uint8_t kClass = 1U << 2;
inline constexpr uint8_t kMetaclass = 1U << 3;
inline constexpr uint8_t kTagged = 1U << 4;
inline constexpr uint8_t kBuiltInClass = 1U << 5;
}  // namespace may

struct Word {
  std::string_view text;
  // How often it is generated: relative to the other choices, or in 100 for a member.
  uint8_t weight = 10;
  Feature needs = Feature::kCore;
};

struct Operand {
  enum class Form : uint8_t { kReference, kName, kCount, kChoice, kMembers };
  enum class Field : uint8_t { kTarget, kValue, kName, kOtherName, kMode, kCount, kMembers };

  std::string_view label;
  Form form;
  Field field;
  // References: the `may` bits. One that defines a variable stands before the equals sign.
  uint8_t kinds = 0;
  bool defines = false;
  // References and names: 0 (nil, or the null key) is defined only in Apple's profile.
  bool zero_is_apple_only = false;
  // Names (prefix and number) and counts: the range. Most generated names are at most `hot`.
  std::string_view prefix;
  uint16_t first = 1;
  uint16_t hot = 1;
  uint16_t last = 1;
  // Choices and members. A script may leave out a trailing choice, meaning the first word.
  std::span<const Word> words;
  uint32_t allowed_members = 0;

  bool is_optional() const { return form == Form::kChoice || form == Form::kMembers; }
  uint32_t Read(const Step& step) const;
  void Write(Step& step, uint32_t value) const;
  bool Accepts(uint32_t value) const;
  // Maps any number to one that is accepted, and each accepted one to itself.
  uint32_t Normalise(uint32_t value) const;
};

inline uint32_t Operand::Read(const Step& step) const {
  switch (field) {
    case Field::kTarget:
      return step.target.bits();
    case Field::kValue:
      return step.value.bits();
    case Field::kName:
      return step.name;
    case Field::kOtherName:
      return step.other_name;
    case Field::kMode:
      return step.mode;
    case Field::kCount:
      return step.count;
    case Field::kMembers:
      return step.members;
  }
  return 0;
}

inline void Operand::Write(Step& step, uint32_t value) const {
  const auto narrow = static_cast<uint16_t>(value);
  switch (field) {
    case Field::kTarget:
      step.target = Ref::FromBits(value);
      break;
    case Field::kValue:
      step.value = Ref::FromBits(value);
      break;
    case Field::kName:
      step.name = narrow;
      break;
    case Field::kOtherName:
      step.other_name = narrow;
      break;
    case Field::kMode:
      step.mode = narrow;
      break;
    case Field::kCount:
      step.count = narrow;
      break;
    case Field::kMembers:
      step.members = value;
      break;
  }
}

// Which steps may stand in an operation's block.
enum class Block : uint8_t { kNone, kSteps, kRecords, kTypes, kThreads, kThreadSteps };

struct Operation {
  Op op;
  std::string_view name;
  uint32_t areas;
  uint8_t weight;
  std::vector<Operand> operands;
  std::string_view summary;
  Feature needs = Feature::kCore;
  Block block = Block::kNone;

  bool defines_variable() const { return !operands.empty() && operands.front().defines; }
};

std::span<const Operation> Operations();
// Null for a code that no operation has.
inline const Operation* FindOperation(uint8_t code) {
  extern const std::array<const Operation*, kOpCodes> kOperationByCode;
  return code < kOpCodes ? kOperationByCode[code] : nullptr;
}
inline const Operation& OperationOf(Op op) { return *FindOperation(static_cast<uint8_t>(op)); }

// Whether `op` may stand in a block of this kind. The top level is a block of steps.
bool FitsIn(Op op, Block block);

bool DefinesRootClass(const Step& step);
// As an owner, a value or the like, not as the place of class methods.
bool UsesMetaclassAsObject(const Step& step);

// The first feature that the step needs and `features` lacks.
std::optional<Feature> MissingFeature(const Step& step, Features features);

// Makes the depths well formed: a step with no block to stand in moves out to one that takes it,
// or is dropped if none does.
void RepairNesting(Script& script);

}  // namespace objcfuzz
