#include "script/operations.h"

#include <algorithm>
#include <array>
#include <bit>

#include "script/members.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

constexpr Op kThreadSteps[] = {
    Op::kPreempt,     Op::kRetain,     Op::kRelease,     Op::kAutorelease,   Op::kPoolPush,
    Op::kPoolPop,     Op::kSet,        Op::kGet,         Op::kRemoveAll,     Op::kSetProperty,
    Op::kGetProperty, Op::kCopyShared, Op::kWeakStore,   Op::kWeakLoad,      Op::kWeakCopy,
    Op::kWeakDestroy, Op::kCategory,   Op::kAddMethod,   Op::kReplaceMethod, Op::kSetImplementation,
    Op::kExchange,    Op::kSend,       Op::kLookup,      Op::kFindMethod,    Op::kResponds,
    Op::kAddProtocol, Op::kConforms,   Op::kAddProperty, Op::kFindProperty};

constexpr uint8_t BitOf(Block block) { return 1U << static_cast<int>(block); }

// For each operation, the kinds of block that it may stand in.
constexpr auto kHomes = [] {
  std::array<uint8_t, kOpCodes> homes{};
  const auto of = [&](Op op) -> uint8_t& { return homes[static_cast<size_t>(op)]; };
  for (size_t code = 0; code < kOpCodes; ++code) {
    homes[code] = BitOf(IsType(static_cast<Op>(code)) ? Block::kTypes : Block::kSteps);
  }
  of(Op::kThread) = BitOf(Block::kThreads);
  of(Op::kPreempt) = of(Op::kCopyShared) = 0;
  for (const Op op : {Op::kClass, Op::kCategory, Op::kCategoryMany})
    of(op) |= BitOf(Block::kRecords);
  for (const Op op : kThreadSteps) of(op) |= BitOf(Block::kThreadSteps);
  return homes;
}();

// 0 for a reference that no script may hold.
uint8_t KindBit(Ref ref) {
  const uint32_t index = ref.index();
  const bool is_script_class = index >= kFirstScriptClass && index < kMaxClasses;
  switch (ref.kind()) {
    case Ref::kNil:
      return index == 0 ? may::kNil : 0;
    case Ref::kObject:
      return index < kMaxObjects ? may::kObject : 0;
    case Ref::kClass:
      if (index < std::size(kBuiltInClasses)) return may::kBuiltInClass;
      return is_script_class ? may::kClass : 0;
    case Ref::kMetaclass:
      return is_script_class ? may::kMetaclass : 0;
    case Ref::kTagged:
      return index < kTaggedPointers ? may::kTagged : 0;
    default:
      return 0;
  }
}

// Arbitrary bytes should name few variables, or no two steps would meet.
Ref NearbyReference(uint8_t kinds, uint32_t number) {
  const uint32_t index = number % 4;
  if (kinds & may::kObject) return {Ref::kObject, index + 1};
  if (kinds & may::kBuiltInClass) return {Ref::kClass, index};
  return {Ref::kClass, kFirstScriptClass + index};
}

Feature FeatureOf(const Operand& operand, uint32_t value, Features features) {
  if (value == 0 && operand.zero_is_apple_only) return Feature::kAppleProfile;
  if (operand.form == Operand::Form::kChoice) return operand.words[value].needs;
  if (operand.form == Operand::Form::kReference) {
    const Ref ref = Ref::FromBits(value);
    if (ref.kind() == Ref::kTagged) return Feature::kTaggedPointers;
    if (ref.is_built_in()) return kBuiltInClasses[ref.index()].needs;
  }
  if (operand.form == Operand::Form::kMembers) {
    for (uint32_t rest = value; rest != 0; rest &= rest - 1) {
      const Feature needs = operand.words[std::countr_zero(rest)].needs;
      if (!features.Has(needs)) return needs;
    }
  }
  return Feature::kCore;
}

}  // namespace

bool Operand::Accepts(uint32_t value) const {
  switch (form) {
    case Form::kReference:
      return (KindBit(Ref::FromBits(value)) & kinds) != 0;
    case Form::kName:
    case Form::kCount:
      return value >= first && value <= last;
    case Form::kChoice:
      return value < words.size();
    case Form::kMembers:
      return (value & ~allowed_members) == 0;
  }
  return false;
}

uint32_t Operand::Normalise(uint32_t value) const {
  if (Accepts(value)) return value;
  switch (form) {
    case Form::kReference:
      return NearbyReference(kinds, value).bits();
    case Form::kName:
    case Form::kCount:
      return first + value % (hot - first + 1);
    case Form::kChoice:
      return value % words.size();
    case Form::kMembers:
      return value & allowed_members;
  }
  return 0;
}

bool FitsIn(Op op, Block block) { return kHomes[static_cast<size_t>(op)] & BitOf(block); }

bool DefinesRootClass(const Step& step) {
  return !step.value &&
         (step.op == Op::kClass || step.op == Op::kDynamicClass || step.op == Op::kAllocateClass);
}

bool UsesMetaclassAsObject(const Step& step) {
  return std::ranges::any_of(OperationOf(step.op).operands, [&](const Operand& operand) {
    return (operand.kinds & may::kObject) &&
           Ref::FromBits(operand.Read(step)).kind() == Ref::kMetaclass;
  });
}

std::optional<Feature> MissingFeature(const Step& step, Features features) {
  const Operation& operation = OperationOf(step.op);
  if (!features.Has(operation.needs)) return operation.needs;
  for (const Operand& operand : operation.operands) {
    const Feature needs = FeatureOf(operand, operand.Read(step), features);
    if (!features.Has(needs)) return needs;
  }
  if (DefinesRootClass(step) && step.op != Op::kClass && !features.Has(Feature::kDynamicRoots)) {
    return Feature::kDynamicRoots;
  }
  return std::nullopt;
}

void RepairNesting(Script& script) {
  std::array<Block, kMaxDepth + 2> open{Block::kSteps};
  int deepest = 0;
  size_t kept = 0;
  for (const Step& step : script) {
    int depth = step.op == Op::kNextScript ? 0 : std::min<int>(step.depth, deepest);
    while (depth >= 0 && !FitsIn(step.op, open[depth])) --depth;
    if (depth < 0) continue;

    const Block block = open[depth + 1] = OperationOf(step.op).block;
    deepest = std::min<int>(depth + (block != Block::kNone), kMaxDepth);
    script[kept] = step;
    script[kept++].depth = static_cast<uint8_t>(depth);
  }
  script.resize(kept);
}

}  // namespace objcfuzz
