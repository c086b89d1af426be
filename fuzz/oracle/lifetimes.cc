#include "oracle/lifetimes.h"

#include <algorithm>

#include "oracle/associations.h"
#include "oracle/class_graph.h"
#include "oracle/loading.h"
#include "oracle/methods.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

template <typename Allowed>
Refusal RefuseObject(const Model& model, Ref ref, Refusal reason, Allowed allowed) {
  if (ref.is_class_or_metaclass()) return RefuseUnlessRegistered(model, ref);
  if (!ref.is_instance()) return nullptr;
  const Object* object = FindObject(model, ref);
  if (!object) return "the object does not exist yet";
  if (object->life == Life::kDead) return "the object is dead";
  return Unless(allowed(*object), reason);
}

// A caller keeps a call's arguments alive until it returns.
bool IsArgumentOfRunningCall(const Model& model, Ref ref) {
  return std::ranges::any_of(model.frames, [&](const Frame& frame) {
    const bool keeps = !frame.call.internal && frame.call.op != Op::kRelease;
    return keeps && (frame.call.target == ref || frame.call.value == ref);
  });
}

bool HasEmptySlots(const Object& object) { return object.slots == decltype(object.slots){}; }

Refusal RefuseNew(const Model& model, const Call& call) {
  if (model.objects.contains(call.target)) return "the name is taken by an earlier object";
  return RefuseUnlessRegistered(model, call.value);
}

Refusal RefuseConstruct(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseNew(model, call)) return refusal;
  const Ref* occupant = Find(model.places, call.name);
  return FirstOf(
      Unless(!occupant || model.objects.at(*occupant).life == Life::kDead, "the place is occupied"),
      Unless(!HasIvars(model, call.value), "a class with ivars does not fit in a place"),
      Unless(model.classes.at(call.value).custom_counting ||
                 model.features.Has(Feature::kInPlaceOwnCounting),
             "this runtime counts only objects that it allocated"));
}

Refusal RefuseClone(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessHeld(model, call.value)) return refusal;
  const Object& original = model.objects.at(call.value);
  return FirstOf(Unless(HasEmptySlots(original), "a copy of its slots would own nothing"),
                 RefuseNew(model, {{.target = call.target, .value = original.cls}}));
}

void BeginNew(Model& model, Frame& frame) {
  const Call& call = frame.call;
  const bool is_clone = call.op == Op::kClone;
  if (is_clone) model.verdict.Rely(Rule::kLife22);
  const Ref cls = is_clone ? model.objects.at(call.value).cls : call.value;
  Object& object = model.objects[call.target];
  object.cls = cls;
  object.held = 1;
  object.custom_counting = model.classes.at(cls).custom_counting;
  Unsettle(model, call.target, object, is_clone ? Rule::kLife22 : Rule::kLife01);
  if (call.op != Op::kConstruct) return;
  object.place = call.name;
  ExpectNoEntriesOf(model, std::exchange(model.places[call.name], call.target), call.target);
}

void FinishNew(Model& model, Frame& frame, const Reply& reply) {
  Object& object = model.objects.at(frame.call.target);
  object.address = reply.number;
  model.verdict.Require(Rule::kLife01, kFatal, reply.number != 0 && reply.well_formed,
                        "not a fresh instance", "a zero-filled instance");
  const size_t expected = model.classes.at(object.cls).constructors.size();
  // object_copy may construct its result or not.
  if (expected == 0 || frame.call.op == Op::kClone) return;
  model.verdict.Expect<int64_t>(Rule::kLife10, kRecoverable, "missed .cxx_construct",
                                static_cast<int64_t>(expected), frame.cxx_calls);
}

void BeginCountChange(Model& model, Frame& frame, int change, Rule rule) {
  frame.value = frame.call.target;
  Object* object = FindObject(model, frame.value);
  if (!object) return model.verdict.Count(Rule::kLife03);
  object->held += change;
  if (object->is_dying()) model.verdict.Rely(Rule::kLife06);
  Unsettle(model, frame.value, *object, rule);
}

void FinishRetain(Model& model, Frame& frame, const Reply& reply) {
  const Ref ref = frame.call.target;
  model.verdict.Expect(ref.is_instance() ? Rule::kLife02 : Rule::kLife03, kFatal,
                       "retain returned something else", ref, reply.ref);
  if (!Overrides(model, ref, selector::kRetain)) return;
  model.verdict.Expect<int64_t>(Rule::kLife04, kRecoverable, "wrong number of retain messages", 1,
                                frame.retains);
}

void BeginRelease(Model& model, Frame& frame) {
  BeginCountChange(model, frame, -1, Rule::kLife02);
  frame.shows_releases = !frame.call.replayed && Overrides(model, frame.value, selector::kRelease);
}

void FinishRelease(Model& model, Frame& frame, const Reply& /*reply*/) {
  if (!frame.shows_releases) return;
  model.verdict.Require(Rule::kLife04, kRecoverable, frame.releases > 0, "no release message",
                        "a release message");
}

Refusal RefuseRetainRelease(const Model& model, const Call& call) {
  return RefuseUnlessHeldOrDying(model, call.target);
}

Refusal RefuseDispose(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseLettingGo(model, call.target); refusal || !call.target) {
    return refusal;
  }
  const Object& object = model.objects.at(call.target);
  return FirstOf(
      Unless(object.references() + object.perhaps_pooled == 1, "it has other references"),
      Unless(model.frames.empty() || !object.unsettled,
             "a running call may have yet to release it"),
      Unless(HasEmptySlots(object) && !object.was_weak_target,
             "only dealloc clears its slots and weak references"));
}

void BeginDispose(Model& model, Frame& frame) {
  Object* object = FindObject(model, frame.call.target);
  if (!object) return;
  object->life = Life::kTearingDown;
  object->disposed = !frame.call.internal;
  object->held = 0;
}

void FinishDispose(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  verdict.Require(Rule::kLife11, kFatal, reply.well_formed, "wrong result", "its argument");
  Object* object = FindObject(model, frame.call.target);
  if (!object) return;
  Commit(model, frame);
  object->life = Life::kDead;
  const size_t expected = model.classes.at(object->cls).constructors.size();
  if (expected == 0) return;
  verdict.Expect<int64_t>(Rule::kLife10, kRecoverable, "missed .cxx_destruct",
                          static_cast<int64_t>(expected), frame.cxx_calls);
}

Refusal RefuseSetClass(const Model& model, const Call& call) {
  if (const Refusal refusal = FirstOf(RefuseUnlessHeld(model, call.target),
                                      RefuseUnlessRegistered(model, call.value))) {
    return refusal;
  }
  const Object& object = model.objects.at(call.target);
  return FirstOf(Unless(object.custom_counting == model.classes.at(call.value).custom_counting,
                        "the two classes keep their counts in different places"),
                 Unless(!HasIvars(model, object.cls) && !HasIvars(model, call.value),
                        "the two classes have different layouts"));
}

void BeginSetClass(Model& model, Frame& frame) {
  Object& object = model.objects.at(frame.call.target);
  frame.value = std::exchange(object.cls, frame.call.value);
  object.changed_class = true;
  const ClassRecord& before = model.classes.at(frame.value);
  const ClassRecord& after = model.classes.at(object.cls);
  if (object.had_entry || object.was_weak_target || object.was_locked ||
      before.constructors != after.constructors) {
    model.verdict.Rely(Rule::kLife20);
  }
  Unsettle(model, frame.call.target, object, Rule::kLife20);
}

void FinishSetClass(Model& model, Frame& frame, const Reply& reply) {
  const bool direct = frame.call.mode_as<ClassChange>() == ClassChange::kDirect;
  // The accessors return no former class, so the reply is what the getter then gives.
  model.verdict.Expect(direct ? Rule::kLife19 : Rule::kProp09, kRecoverable, "wrong class",
                       direct ? frame.value : frame.call.value, reply.ref);
  ExpectInitializedByCall(model, frame.call.value);
}

template <typename AnyModel>
auto* LocksOf(AnyModel& model, Ref ref) {
  if (ref.is_instance()) return &model.objects.at(ref).locks;
  return ref ? &model.classes.at(ref).locks : nullptr;
}

Refusal RefuseSync(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessHeld(model, call.target)) return refusal;
  const int* locks = LocksOf(model, call.target);
  return Unless(call.op == Op::kSyncEnter || !locks || *locks > 0, "it is not locked");
}

void FinishSync(Model& model, Frame& frame, const Reply& reply) {
  if (int* locks = LocksOf(model, frame.call.target))
    *locks += frame.call.op == Op::kSyncEnter ? 1 : -1;
  if (Object* object = FindObject(model, frame.call.target)) object->was_locked = true;
  model.verdict.Expect<int64_t>(Rule::kSync01, kFatal, "wrong status", 0,
                                static_cast<int>(reply.number));
}

constexpr Semantics kSemantics[] = {
    {Op::kNew, RefuseNew, BeginNew, FinishNew},
    {Op::kConstruct, RefuseConstruct, BeginNew, FinishNew},
    {Op::kClone, RefuseClone, BeginNew, FinishNew},
    {Op::kRetain,
     [](const Model& model, const Call& call) { return RefuseUnlessAlive(model, call.target); },
     [](Model& model, Frame& frame) { BeginCountChange(model, frame, 1, Rule::kLife02); },
     FinishRetain},
    {Op::kRelease,
     [](const Model& model, const Call& call) { return RefuseLettingGo(model, call.target); },
     BeginRelease, FinishRelease},
    {Op::kRetainRelease, RefuseRetainRelease,
     [](Model& model, Frame& frame) { BeginCountChange(model, frame, 0, Rule::kLife02); },
     [](Model& model, Frame& frame, const Reply& reply) {
       model.verdict.Expect(Rule::kLife06, kFatal, "retain returned something else",
                            frame.call.target, reply.ref);
     }},
    {Op::kDispose, RefuseDispose, BeginDispose, FinishDispose},
    {Op::kSetClass, RefuseSetClass, BeginSetClass, FinishSetClass},
    {Op::kSyncEnter, RefuseSync, nullptr, FinishSync},
    {Op::kSyncExit, RefuseSync, nullptr, FinishSync},
};

}  // namespace

std::span<const Semantics> LifetimeSemantics() { return kSemantics; }

Refusal RefuseUnlessHeld(const Model& model, Ref ref) {
  return RefuseObject(model, ref, "the script holds no reference to the object",
                      [](const Object& object) { return object.held > 0; });
}

Refusal RefuseUnlessHeldOrDying(const Model& model, Ref ref) {
  return RefuseObject(model, ref, "the script holds no reference to the object",
                      [](const Object& object) { return object.held > 0 || object.is_dying(); });
}

Refusal RefuseUnlessAlive(const Model& model, Ref ref) {
  return RefuseObject(model, ref, "nothing is sure to keep the object alive",
                      [](const Object& object) { return object.references() > 0; });
}

Refusal RefuseLettingGo(const Model& model, Ref ref) {
  return RefuseObject(model, ref, "the script has no reference that it may give up",
                      [&](const Object& object) {
                        if (object.held != 1) return object.held > 1;
                        return object.locks == 0 && !IsArgumentOfRunningCall(model, ref);
                      });
}

bool Overrides(const Model& model, Ref ref, Selector counting) {
  const Object* object = FindObject(model, ref);
  if (!object || object->custom_counting || object->cls.is_built_in()) {
    return object && object->custom_counting;
  }
  return Resolve(model, object->cls, counting).definitions != nullptr;
}

Object* CheckReceiver(Model& model, Ref ref, const char* message) {
  Object* object = FindObject(model, ref);
  if (object ? object->life == Life::kDead : ref == kUnknownPointer) {
    const Rule rule = object ? object->blame : Rule::kLife02;
    model.verdict.Fail(rule, kFatal, "message to a dead object", "no message to a dead object",
                       std::string(message) + " sent to " + model.verdict.Show(ref));
    return nullptr;
  }
  if (model.has_script_classes) ExpectInitializedForMessage(model, object ? object->cls : ref);
  return object;
}

void OnCountingMessage(Model& model, const Callback& callback) {
  constexpr const char* kMessages[] = {"retain", "release", "autorelease"};
  Object* object = CheckReceiver(model, callback.object, kMessages[callback.kind]);
  if (object) Unsettle(model, callback.object, *object, object->blame);
  if (model.frames.empty()) return;
  Frame& frame = model.frames.back();
  if (callback.kind == Callback::kRetain && callback.object == frame.value)
    OnRetainOfValue(model, frame);
  if (callback.kind != Callback::kRelease || !object) return;
  frame.releases += callback.object == frame.value;
  Commit(model, frame);
}

void OnDealloc(Model& model, const Callback& callback) {
  if (!model.frames.empty()) Commit(model, model.frames.back());
  Verdict& verdict = model.verdict;
  Object* object = CheckReceiver(model, callback.object, "dealloc");
  if (!object) {
    return verdict.Require(Rule::kLife03, kFatal, false, "dealloc of what is never freed",
                           "no dealloc");
  }
  verdict.Require(Rule::kLife02, kFatal, object->life == Life::kAlive, "second dealloc",
                  "one dealloc");
  if (verdict.Breaks(object->blame, object->references() == 0)) {
    const std::string name = verdict.Show(callback.object);
    verdict.Fail(object->blame, kFatal, "reference lost",
                 name + " has a count of " + std::to_string(object->references()),
                 name + " is deallocated");
  }
  object->life = Life::kDeallocating;
  if (object->changed_class || !object->cls.is_built_in()) {
    ExpectDispatch(model, object->cls, selector::kDealloc, callback.body,
                   object->changed_class ? std::optional(Rule::kLife19) : std::nullopt);
  }
}

void OnCxxMethod(Model& model, const Callback& callback) {
  const bool constructs = callback.kind == Callback::kConstruct;
  const Object* object = FindObject(model, callback.object);
  Frame* frame = model.frames.empty() ? nullptr : &model.frames.back();
  const bool in_place = object && frame && frame->call.target == callback.object &&
                        constructs != (frame->call.op == Op::kDispose);
  Body expected = 0;
  if (in_place) {
    const Vector<Body>& chain = model.classes.at(object->cls).constructors;
    const size_t done = frame->cxx_calls++;
    if (done < chain.size())
      expected = constructs ? chain[done] : chain[chain.size() - 1 - done] + 1;
    if (!constructs) {
      model.verdict.Require(Rule::kLife09, kRecoverable, !frame->committed,
                            "associations released before .cxx_destruct", ".cxx_destruct first");
    }
  }
  if (model.verdict.Breaks(Rule::kLife10, callback.body == expected)) {
    model.verdict.Fail(Rule::kLife10, kFatal,
                       constructs ? "wrong .cxx_construct" : "wrong .cxx_destruct",
                       ShowBody(model, expected), ShowBody(model, callback.body));
  }
}

}  // namespace objcfuzz
