// Property accessors and strong stores.
#include "oracle/lifetimes.h"
#include "oracle/pools.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

Ref SlotOf(const Model& model, const Call& call) {
  return model.objects.at(call.target).slots[call.name - 1];
}

Refusal RefuseSetter(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessHeld(model, call.target)) return refusal;
  return RefuseStoredValue(model, call, SlotOf(model, call));
}

void BeginSetter(Model& model, Frame& frame) {
  frame.entry.value = SlotOf(model, frame.call);
  BeginStore(model, frame);
}

void FinishSetter(Model& model, Frame& frame, const Reply& /*reply*/) {
  FinishStore(model, frame);
  if (CopiesValue(frame.call) || !frame.value || frame.value != frame.entry.value) return;
  const Rule rule = frame.call.op == Op::kStoreStrong ? Rule::kLife21 : Rule::kProp04;
  model.verdict.Require(rule, kRecoverable, frame.retains == 0, "same value retained again",
                        "no retain");
}

void FinishGetter(Model& model, Frame& frame, const Reply& reply) {
  RelyOnReentry(model, frame);
  const bool atomic = frame.call.mode_as<Atomicity>() == Atomicity::kAtomic;
  const Rule rule = atomic ? Rule::kProp07 : Rule::kProp08;
  const Ref value = SlotOf(model, frame.call);
  model.verdict.Expect(rule, kFatal, "wrong value", value, reply.ref);
  AddToPool(model, value, atomic, rule);
}

void FinishCopyStruct(Model& model, Frame& /*frame*/, const Reply& reply) {
  model.verdict.Require(Rule::kProp10, kRecoverable, reply.well_formed, "wrong bytes",
                        "the source's bytes, and none beyond them");
}

constexpr Semantics kSemantics[] = {
    {Op::kSetProperty, RefuseSetter, BeginSetter, FinishSetter},
    {Op::kStoreStrong, RefuseSetter, BeginSetter, FinishSetter},
    {Op::kGetProperty,
     [](const Model& model, const Call& call) { return RefuseUnlessHeld(model, call.target); },
     nullptr, FinishGetter},
    {Op::kCopyStruct, nullptr, nullptr, FinishCopyStruct},
};

}  // namespace

std::span<const Semantics> AccessorSemantics() { return kSemantics; }

}  // namespace objcfuzz
