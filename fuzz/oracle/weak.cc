// Weak references.
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/loading.h"
#include "oracle/pools.h"

namespace objcfuzz {
namespace {

Refusal RefuseUnlessInitialized(const Model& model, uint16_t variable) {
  return Unless(model.weak_variables.contains(variable), "the weak variable is not initialized");
}

Refusal RefuseStore(const Model& model, const Call& call) {
  const Object* object = FindObject(model, call.value);
  if (!object || !object->is_dying()) return RefuseUnlessHeld(model, call.value);
  return Unless(call.mode_as<WeakStore>() == WeakStore::kOrNil && !object->disposed,
                "only or_nil can store an object that is deallocating");
}

void FinishStore(Model& model, Frame& frame, const Reply& reply) {
  Ref stored = frame.call.value;
  Rule rule = Rule::kLife12;
  NoteReferenceTo(model, stored);
  if (Object* object = FindObject(model, stored); object && object->is_dying()) {
    stored = {};
    rule = Rule::kLife16;
  } else if (object) {
    object->was_weak_target = true;
    Unsettle(model, stored, *object, rule);
    ExpectInitializedByCall(model, object->cls);
  }
  model.weak_variables[frame.call.name] = stored;
  model.verdict.Expect(rule, kRecoverable, "store returned something else", stored, reply.ref);
  if (stored) return;
  model.verdict.Require(Rule::kLife14, kRecoverable, reply.well_formed, "variable not cleared",
                        "a null word in the variable");
}

void FinishLoad(Model& model, Frame& frame, const Reply& reply) {
  Ref expected = model.weak_variables.at(frame.call.name);
  Rule rule = expected ? Rule::kLife12 : Rule::kLife14;
  if (Object* object = FindObject(model, expected)) {
    if (object->life != Life::kAlive) {
      expected = {};
      rule = Rule::kLife13;
    } else if (frame.call.mode_as<WeakLoad>() == WeakLoad::kAutoreleased) {
      AddToPool(model, expected, true, rule);
    } else {
      Unsettle(model, expected, *object, rule);
    }
  }
  const char* symptom = !reply.ref ? "target lost" : (expected ? "wrong target" : "not nil");
  model.verdict.Expect(rule, kFatal, symptom, expected, reply.ref);
}

Refusal RefuseCopy(const Model& model, const Call& call) {
  return FirstOf(
      Unless(!model.weak_variables.contains(call.name), "the first is already initialized"),
      RefuseUnlessInitialized(model, call.other_name));
}

void FinishCopy(Model& model, Frame& frame, const Reply& /*reply*/) {
  const Ref target = model.weak_variables.at(frame.call.other_name);
  model.weak_variables[frame.call.name] = target;
  const bool moves = frame.call.op == Op::kWeakMove;
  if (moves) model.weak_variables.erase(frame.call.other_name);
  model.verdict.Count(moves ? Rule::kLife15 : Rule::kLife14);
  AddOwned(model, target, 0, Rule::kLife12);
}

// The internal call asks whether every destroyed variable has been left alone.
void FinishDestroy(Model& model, Frame& frame, const Reply& reply) {
  model.weak_variables.erase(frame.call.name);
  model.verdict.Require(Rule::kLife14, kFatal, reply.well_formed, "destroyed variable written",
                        "no write to a destroyed weak variable");
}

constexpr auto kRefuseUninitialized = [](const Model& model, const Call& call) {
  return RefuseUnlessInitialized(model, call.name);
};

constexpr Semantics kSemantics[] = {
    {Op::kWeakStore, RefuseStore, nullptr, FinishStore},
    {Op::kWeakLoad, kRefuseUninitialized, nullptr, FinishLoad},
    {Op::kWeakCopy, RefuseCopy, nullptr, FinishCopy},
    {Op::kWeakMove, RefuseCopy, nullptr, FinishCopy},
    {Op::kWeakDestroy, kRefuseUninitialized, nullptr, FinishDestroy},
};

}  // namespace

std::span<const Semantics> WeakSemantics() { return kSemantics; }

}  // namespace objcfuzz
