#include "oracle/stores.h"

#include "oracle/associations.h"
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"

namespace objcfuzz {
namespace {

bool OwnsValue(const Call& call) { return call.op != Op::kSet || Owns(call.mode_as<Policy>()); }

bool UsesSlots(Op op) {
  return op == Op::kSetProperty || op == Op::kGetProperty || op == Op::kStoreStrong;
}

Rule OwnershipRule(const Call& call) {
  if (call.op == Op::kSet) return CopiesValue(call) ? Rule::kAssoc09 : Rule::kAssoc08;
  if (call.op == Op::kStoreStrong) return call.internal ? Rule::kLife02 : Rule::kLife21;
  if (IsSpecialised(call.mode_as<Setter>())) return Rule::kProp06;
  return CopiesValue(call) ? Rule::kProp02 : Rule::kProp01;
}

Rule OrderRule(Op op) {
  if (op == Op::kSet) return Rule::kAssoc12;
  return op == Op::kSetProperty ? Rule::kProp05 : Rule::kLife21;
}

void Store(Model& model, const Frame& frame) {
  const Call& call = frame.call;
  if (call.op == Op::kSet) return StoreEntry(model, call, frame.value);
  const Ref old = std::exchange(model.objects.at(call.target).slots[call.name - 1], frame.value);
  AddOwned(model, old, -1, OwnershipRule(call));
}

CopyMessage ExpectedCopyMessage(const Call& call) {
  if (call.op == Op::kSet) return kCopyMessage;
  return ShouldCopy(call.mode_as<Setter>()) == 2 ? kMutableCopyWithZone : kCopyWithZone;
}

}  // namespace

Refusal RefuseStoredValue(const Model& model, const Call& call, Ref current) {
  if (call.value.kind() == Ref::kMetaclass && CopiesValue(call))
    return "a metaclass cannot be copied";
  if (!OwnsValue(call)) return RefuseUnlessHeldOrDying(model, call.value);
  return call.value == current ? nullptr : RefuseUnlessHeld(model, call.value);
}

void BeginStore(Model& model, Frame& frame) {
  const Call& call = frame.call;
  RelyOnReentry(model, frame);
  NoteReferenceTo(model, call.value);
  if (CopiesValue(call)) return;
  frame.value = call.value;
  Object* value = FindObject(model, call.value);
  if (!value) return;
  if (OwnsValue(call)) ++value->owned;
  Unsettle(model, call.value, *value, OwnsValue(call) ? OwnershipRule(call) : Rule::kAssoc07);
}

void FinishStore(Model& model, Frame& frame) {
  Commit(model, frame);
  if (!CopiesValue(frame.call)) return;
  model.verdict.Expect<int64_t>(OwnershipRule(frame.call), kFatal, "wrong number of copies",
                                frame.call.value ? 1 : 0, frame.copies);
}

void CommitPending(Model& model, Frame& frame) {
  const Op op = frame.call.op;
  if (IsSetter(op)) {
    Store(model, frame);
  } else if (op == Op::kRemoveAll || op == Op::kDispose) {
    DropEntries(model, frame.call.target, op == Op::kDispose);
  } else if (op == Op::kDisposeClass) {
    DropEntries(model, frame.call.target, true);
    DropEntries(model, frame.call.target.as_metaclass(), true);
  }
  frame.committed = true;
}

void RelyOnOuterCalls(Model& model, const Frame& inner) {
  for (const Frame* outer = model.frames.data(); outer != &inner; ++outer) {
    const Op op = outer->call.op;
    if (outer->call.target != inner.call.target || UsesSlots(op) != UsesSlots(inner.call.op))
      continue;
    if (op == Op::kSet) {
      model.verdict.Rely(outer->committed ? Rule::kAssoc29 : Rule::kAssoc31);
    } else if (op == Op::kRemoveAll || op == Op::kDispose) {
      model.verdict.Rely(outer->committed ? Rule::kAssoc30 : Rule::kLife09);
    } else if (IsSetter(op)) {
      model.verdict.Rely(OrderRule(op));
    }
  }
}

void OnRetainOfValue(Model& model, Frame& frame) {
  ++frame.retains;
  if (!IsSetter(frame.call.op) || !frame.value.is_instance()) return;
  model.verdict.Require(OrderRule(frame.call.op), kRecoverable, !frame.committed,
                        "old value released first", "the new value is acquired first");
}

void OnCopy(Model& model, const Callback& callback) {
  Verdict& verdict = model.verdict;
  CheckReceiver(model, callback.object, "copy");
  Frame* frame = model.frames.empty() ? nullptr : &model.frames.back();
  if (!frame || !CopiesValue(frame->call) || frame->call.value != callback.object) {
    const Rule rule =
        frame && IsSetter(frame->call.op) ? OwnershipRule(frame->call) : Rule::kAssoc09;
    return verdict.Require(rule, kFatal, false, "unwanted copy", "no copy");
  }
  verdict.Expect<int64_t>(OwnershipRule(frame->call), kFatal, "wrong number of copies", 1,
                          ++frame->copies);
  verdict.Require(OrderRule(frame->call.op), kRecoverable, !frame->committed,
                  "old value released first", "the new value is acquired first");
  constexpr const char* kMessages[] = {"copy",
                                       "copyWithZone:", "mutableCopyWithZone:", "mutableCopy"};
  const CopyMessage expected = ExpectedCopyMessage(frame->call);
  const Rule rule = frame->call.op == Op::kSet ? Rule::kAssoc12 : Rule::kProp03;
  if (verdict.Breaks(rule, callback.detail == expected)) {
    verdict.Fail(rule, kRecoverable, "wrong copy message", kMessages[expected],
                 kMessages[callback.detail % std::size(kMessages)]);
  }
}

void OnCopied(Model& model, Ref copy) {
  Frame& frame = model.frames.back();
  frame.value = copy;
  if (!copy && frame.call.op == Op::kSet) model.verdict.Rely(Rule::kAssoc16);
  if (Object* object = FindObject(model, copy)) {
    --object->held;
    AddOwned(model, copy, 1, OwnershipRule(frame.call));
  }
  if (frame.committed) Store(model, frame);
}

}  // namespace objcfuzz
