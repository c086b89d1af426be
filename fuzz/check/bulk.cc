// Bulk steps, which cross a runtime's internal sizes. Each is a run of ordinary calls.
#include "check/interpreter.h"

namespace objcfuzz {
namespace {

constexpr Refusal kOutOfObjects = "a script has at most 200000 unnamed objects";

uint16_t Nth(uint16_t first, uint16_t offset) { return first + offset; }

}  // namespace

Refusal Interpreter::NewUnnamed(Ref cls, Ref& object) {
  object = world_.NewUnnamedObject();
  return object ? Attempt({.op = Op::kNew, .target = object, .value = cls}) : kOutOfObjects;
}

Refusal Interpreter::RunBulkPart(const Step& step, uint16_t i) {
  const Ref target = step.target;
  const Step set{.op = Op::kSet,
                 .mode = step.mode,
                 .target = target,
                 .value = step.value,
                 .name = Nth(kFirstBulkKey, i)};
  const uint16_t weak = Nth(kNamedWeakVariables + 1, i);
  Ref made;
  switch (step.op) {
    case Op::kRetainMany:
      return Attempt({.op = Op::kRetain, .target = target});
    case Op::kReleaseMany:
      return Attempt({.op = Op::kRelease, .target = target});
    case Op::kAutoreleaseMany:
      if (!oracle_.HasPool()) return "no pool is open";
      if (const Refusal refusal = Attempt({.op = Op::kRetain, .target = target})) return refusal;
      return Attempt({.op = Op::kAutorelease, .target = target});
    case Op::kSetMany:
      return Attempt(set);
    case Op::kOwnMany: {
      if (const Refusal refusal = oracle_.Refuses({{.op = Op::kSet, .target = target}}))
        return refusal;
      if (const Refusal refusal = NewUnnamed(step.value, made)) return refusal;
      Attempt({.op = Op::kSet,
               .mode = static_cast<uint16_t>(Policy::kRetain),
               .target = target,
               .value = made,
               .name = set.name});
      return Attempt({.op = Op::kRelease, .target = made});
    }
    case Op::kCrowd:
      if (const Refusal refusal = NewUnnamed(target, made)) return refusal;
      crowd_.push_back(made);
      Attempt({.op = Op::kSet, .mode = step.mode, .target = made, .value = step.value, .name = 1});
      return nullptr;
    case Op::kThinCrowd:
      if (crowd_released_ == crowd_.size()) return "the crowd is empty";
      return Attempt({.op = Op::kRelease, .target = crowd_[crowd_released_++]});
    case Op::kAddMany:
      return Attempt({.op = Op::kAddMethod, .target = target, .name = Nth(kHotSelectors + 1, i)},
                     1);
    case Op::kSendMany:
      return Attempt({.op = Op::kSend, .target = target, .name = Nth(1, i)});
    case Op::kWeakMany:
      return Attempt({.op = Op::kWeakStore, .value = step.value, .name = weak});
    default:
      if (crowd_released_ + i >= crowd_.size()) return "the crowd is empty";
      return Attempt({.op = Op::kWeakStore, .value = crowd_[crowd_released_ + i], .name = weak});
  }
}

Refusal Interpreter::RunBulk(const Step& step) {
  const uint16_t count = step.op == Op::kWeakCrowd ? kMaxBulk : step.count;
  for (uint16_t i = 0; i < count; ++i) {
    // It stops at the first part that cannot run, and counts as run if any could.
    if (const Refusal refusal = RunBulkPart(step, i)) return i == 0 ? refusal : nullptr;
  }
  return nullptr;
}

}  // namespace objcfuzz
