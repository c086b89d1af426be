#include "oracle/associations.h"

#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/pools.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

Entry EntryOf(const Model& model, const Call& call) {
  const auto* entries = Find(model.associations, call.target);
  const Entry* entry = entries ? Find(*entries, call.name) : nullptr;
  return entry ? *entry : Entry{};
}

bool Forbids(const Model& model, Ref owner) {
  if (!model.has_script_classes) return false;
  const Object* object = FindObject(model, owner);
  const ClassRecord* record = Find(model.classes, object ? object->cls : owner);
  return record && record->forbids_associations;
}

// Whether the runtime has detached the entries of this dying owner.
bool IsPastItsEntries(const Model& model, Ref owner) {
  for (const Frame& frame : model.frames) {
    if (frame.call.op == Op::kDispose && frame.call.target == owner) return frame.committed;
  }
  return false;
}

Refusal RefuseOwner(const Model& model, const Call& call) {
  const Object* owner = FindObject(model, call.target);
  if (owner && owner->held > 0) return nullptr;
  if (owner && owner->life == Life::kTearingDown) {
    if (owner->has_late_entry) return "the dying owner's entries may or may not be gone";
    if (call.op != Op::kGet && !model.features.Has(Feature::kAppleProfile)) {
      return "the owner's teardown has begun";
    }
  }
  return RefuseUnlessHeldOrDying(model, call.target);
}

Refusal RefuseSet(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseOwner(model, call)) return refusal;
  if (!call.target && call.value) return "a nil owner can take only nil";
  if (Forbids(model, call.target)) return "the owner's class forbids associations; use set_aborts";
  if (!RefuseStoredValue(model, call, {})) return nullptr;
  const Entry entry = EntryOf(model, call);
  return RefuseStoredValue(model, call, Owns(entry.policy) ? entry.value : Ref());
}

void NoteEdgeCases(Model& model, const Call& call) {
  Verdict& verdict = model.verdict;
  if (!call.target) verdict.Rely(Rule::kAssoc17);
  if (call.target.kind() == Ref::kTagged) verdict.Rely(Rule::kAssoc21);
  if (call.name == 0 && call.op != Op::kRemoveAll) verdict.Rely(Rule::kAssoc18);
  if (model.frames.size() > 1) verdict.Count(Rule::kAssoc28);
}

void BeginSet(Model& model, Frame& frame) {
  NoteEdgeCases(model, frame.call);
  if (frame.call.mode_as<Policy>() == Policy::kSystem) model.verdict.Rely(Rule::kAssoc35);
  BeginStore(model, frame);
  // Asked now, since a hook may give the value's class a retain method once it has been retained.
  frame.shows_retains = Overrides(model, frame.value, selector::kRetain);
}

void FinishSet(Model& model, Frame& frame, const Reply& /*reply*/) {
  FinishStore(model, frame);
  const auto policy = frame.call.mode_as<Policy>();
  if (policy == Policy::kAssign) {
    model.verdict.Expect<int64_t>(Rule::kAssoc07, kFatal, "assigned value retained", 0,
                                  frame.retains);
  } else if (frame.shows_retains && frame.retains == 0) {
    // The runtime may have skipped the retain, or only the message.
    const Rule rule =
        model.objects.at(frame.value).custom_counting ? Rule::kAssoc12 : Rule::kLife04;
    model.verdict.Require(rule, kRecoverable, false, "no retain message", "a retain message");
  }
}

void BeginGet(Model& model, Frame& frame) {
  NoteEdgeCases(model, frame.call);
  RelyOnReentry(model, frame);
  frame.entry = EntryOf(model, frame.call);
  frame.value = frame.entry.value;
}

Rule RuleOfGet(const Model& model, const Call& call, const Entry& entry) {
  if (call.target.is_class_or_metaclass()) return Rule::kAssoc19;
  if (entry.value && !entry.value.is_instance()) return Rule::kAssoc20;
  if (entry.present && model.frames.size() > 1) {
    const Object* owner = FindObject(model, call.target);
    if (owner && owner->life == Life::kDeallocating) return Rule::kAssoc32;
  }
  return entry.blame;
}

void FinishGet(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const Entry& entry = frame.entry;
  const Object* value = FindObject(model, entry.value);
  // A later object may have the address of a dead assigned value.
  const Ref actual = value && value->address == reply.number ? entry.value : reply.ref;
  const char* symptom = !actual ? "entry lost" : (entry.value ? "wrong value" : "stray entry");
  verdict.Expect(RuleOfGet(model, frame.call, entry), kFatal, symptom, entry.value, actual);
  if (!value) return;
  if (!Owns(entry.policy)) {
    return verdict.Expect<int64_t>(Rule::kAssoc07, kFatal, "assigned value retained", 0,
                                   frame.retains);
  }
  const bool atomic = IsAtomic(entry.policy);
  AddToPool(model, entry.value, atomic, atomic ? Rule::kAssoc13 : Rule::kAssoc15);
  if (atomic && value->custom_counting && frame.retains > 0) {
    verdict.Expect<int64_t>(Rule::kAssoc14, kRecoverable, "wrong number of retains", 1,
                            frame.retains);
  }
}

void BeginRemoveAll(Model& model, Frame& frame) {
  NoteEdgeCases(model, frame.call);
  RelyOnReentry(model, frame);
}

Refusal RefuseSetAborts(const Model& model, const Call& call) {
  return FirstOf(RefuseUnlessHeld(model, call.target), RefuseUnlessHeld(model, call.value),
                 Unless(Forbids(model, call.target), "the owner's class allows associations"));
}

void FinishSetAborts(Model& model, Frame& /*frame*/, const Reply& reply) {
  model.verdict.Require(Rule::kAssoc22, kFatal, reply.well_formed, "no clean abort",
                        "an abort before any retain or copy");
}

constexpr Semantics kSemantics[] = {
    {Op::kSet, RefuseSet, BeginSet, FinishSet},
    {Op::kGet, RefuseOwner, BeginGet, FinishGet},
    {Op::kRemoveAll, RefuseOwner, BeginRemoveAll,
     [](Model& model, Frame& frame, const Reply&) { Commit(model, frame); }},
    {Op::kSetAborts, RefuseSetAborts, nullptr, FinishSetAborts},
};

}  // namespace

std::span<const Semantics> AssociationSemantics() { return kSemantics; }

void StoreEntry(Model& model, const Call& set, Ref stored) {
  if (!set.target) return;
  const auto policy = set.mode_as<Policy>();
  if (Object* owner = set.value ? FindObject(model, set.target) : nullptr) {
    owner->had_entry = true;
    if (owner->life == Life::kTearingDown) {
      owner->has_late_entry = IsPastItsEntries(model, set.target);
      model.verdict.Count(owner->has_late_entry ? Rule::kAssoc34 : Rule::kAssoc33);
      // It goes at some point before the teardown ends.
      if (owner->has_late_entry)
        return AddOwned(model, stored, Owns(policy) ? -1 : 0, Rule::kAssoc34);
    }
  }
  const Entry old = std::exchange(
      model.associations[set.target][set.name],
      set.value ? Entry{stored, policy, true, Rule::kAssoc01} : Entry{.blame = Rule::kAssoc03});
  if (!Owns(old.policy)) return;
  const bool set_again = old.value == stored && Owns(policy);
  AddOwned(model, old.value, -1, set_again ? Rule::kAssoc11 : Rule::kAssoc10);
}

void DropEntries(Model& model, Ref owner, bool owner_ends) {
  auto* entries = Find(model.associations, owner);
  if (!entries) return;
  Rule rule = owner_ends ? Rule::kAssoc26 : Rule::kAssoc04;
  if (owner_ends && owner.is_class_or_metaclass()) rule = Rule::kAssoc36;
  for (auto& [key, entry] : *entries) {
    if (entry.policy == Policy::kSystem && !owner_ends) continue;
    if (Owns(entry.policy)) AddOwned(model, entry.value, -1, rule);
    entry = {.blame = rule};
  }
  model.verdict.Count(Rule::kAssoc27);
}

void ExpectNoEntriesOf(Model& model, Ref former, Ref heir) {
  if (!model.associations.contains(former)) return;
  auto entries = model.associations.Forgetting().extract(former);
  entries.key() = heir;
  model.associations.Forgetting().insert(std::move(entries));
}

}  // namespace objcfuzz
