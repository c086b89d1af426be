#include "oracle/class_graph.h"

#include <algorithm>

#include "oracle/lifetimes.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

// Chains are walked on every lookup, and some runtimes recurse along them.
constexpr int kLongestChain = 64;

Stage StageOf(const Model& model, Ref cls) {
  const ClassRecord* record = Find(model.classes, cls);
  return record ? record->stage : Stage::kMissing;
}

int ChainLength(const Model& model, Ref cls) {
  int length = 0;
  for (; cls; cls = model.classes.at(cls).superclass) ++length;
  return length;
}

template <typename Change>
void ChangeBothSides(Model& model, Ref cls, Change change) {
  for (const Ref side : {cls.as_class(), cls.as_metaclass()}) {
    if (ClassRecord* record = Find(model.classes, side)) change(*record);
  }
}

template <typename Change>
void ChangeChain(Model& model, Ref cls, Change change) {
  if (!cls.is_class_or_metaclass()) return;
  for (cls = cls.as_class(); cls && !cls.is_built_in();) {
    const ClassRecord* record = Find(model.classes, cls);
    if (!record || record->stage == Stage::kMissing) return;
    ChangeBothSides(model, cls, change);
    cls = record->superclass;
  }
}

void Link(Model& model, Ref cls, Ref superclass) {
  ClassRecord& record = model.classes.at(cls);
  ClassRecord& meta = model.classes.at(cls.as_metaclass());
  record.superclass = superclass;
  record.isa = cls.as_metaclass();
  record.root = meta.root = superclass ? model.classes.at(superclass).root : cls;
  // Object's real root is NSObject, which scripts cannot name.
  const bool under_nsobject = record.root == kObjectClass;
  meta.isa = under_nsobject ? kUnknownPointer : model.classes.at(record.root).isa;
  meta.superclass = superclass ? model.classes.at(superclass).isa : (under_nsobject ? Ref() : cls);
  NoteReferenceTo(model, superclass);
}

bool IsSettingUpClasses(const Model& model) {
  return std::ranges::any_of(model.frames, [](const Frame& frame) {
    const Op op = frame.call.op;
    return op == Op::kOnLoad || op == Op::kOnInitialize || op == Op::kOnResolve;
  });
}

Refusal RefuseAllocate(const Model& model, const Call& call) {
  if (StageOf(model, call.target) != Stage::kRegistered) return RefuseDefinition(model, call);
  return RefuseUnlessRegistered(model, call.value);
}

void BeginAllocate(Model& model, Frame& frame) {
  const Stage stage = StageOf(model, frame.call.target);
  frame.committed = stage != Stage::kRegistered;
  if (stage == Stage::kDisposed) model.verdict.Rely(Rule::kClass24);
  if (!frame.committed) return;
  DefineClass(model, frame.call, Origin::kDynamic, Stage::kAllocated);
  NoteRealized(model, frame.call.target);
}

void FinishAllocate(Model& model, Frame& frame, const Reply& reply) {
  model.verdict.Expect(Rule::kClass22, kFatal,
                       frame.committed ? "class refused" : "name given twice", frame.committed,
                       reply.number != 0);
  // A category that came early may have brought the same selectors.
  if (model.classes.at(frame.call.target).has_doubtful_category) return;
  model.verdict.Require(Rule::kClass12, kFatal, reply.well_formed, "method refused",
                        "a new class takes every method");
}

Refusal RefuseRegister(const Model& model, const Call& call) {
  return Unless(StageOf(model, call.target) == Stage::kAllocated,
                "the class is not just allocated");
}

void BeginRegister(Model& model, Frame& frame) {
  ChangeBothSides(model, frame.call.target,
                  [](ClassRecord& side) { side.stage = Stage::kRegistered; });
}

Refusal RefuseDispose(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessDefined(model, call.target)) return refusal;
  const ClassRecord& record = model.classes.at(call.target);
  const bool has_instances = std::ranges::any_of(model.objects, [&](const auto& named) {
    return named.second.cls == call.target && named.second.life != Life::kDead;
  });
  return FirstOf(Unless(record.origin == Origin::kDynamic, "the class is not dynamic"),
                 Unless(!has_instances, "the class has instances"),
                 Unless(!record.referenced && !record.duplicated && record.locks == 0,
                        "something may still point at the class"),
                 Unless(model.frames.empty(), "a running call may be using the class"));
}

void FinishDispose(Model& model, Frame& frame, const Reply& /*reply*/) {
  Commit(model, frame);
  ChangeBothSides(model, frame.call.target,
                  [](ClassRecord& side) { side = {.stage = Stage::kDisposed}; });
}

Refusal RefuseDuplicate(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessRegistered(model, call.value)) return refusal;
  const ClassRecord& original = model.classes.at(call.value);
  return FirstOf(Unless(!model.classes.contains(call.target), "the name is taken"),
                 Unless(original.superclass && !original.has_doubtful_category,
                        "a root class, or one with a waiting category, has no sure duplicate"),
                 Unless(!IsSettingUpClasses(model), "the class may be half set up"));
}

void BeginDuplicate(Model& model, Frame& frame) {
  model.verdict.Rely(Rule::kClass29);
  ClassRecord& original = model.classes.at(frame.call.value);
  original.duplicated = true;
  NoteRealized(model, frame.call.value);
  ClassRecord& duplicate = model.classes[frame.call.target] = original;
  duplicate.origin = Origin::kDuplicate;
  duplicate.seen.clear();
  duplicate.locks = 0;
}

Refusal RefuseSetSuperclass(const Model& model, const Call& call) {
  if (const Refusal refusal = FirstOf(RefuseUnlessRegistered(model, call.target),
                                      RefuseUnlessRegistered(model, call.value))) {
    return refusal;
  }
  const ClassRecord& record = model.classes.at(call.target);
  if (!record.superclass) return "a root class stays a root";
  if (InheritsFrom(model, call.value, call.target)) return "the classes would form a cycle";
  const ClassRecord& before = model.classes.at(record.superclass);
  const ClassRecord& after = model.classes.at(call.value);
  const auto started = [&](const ClassRecord& cls) {
    return model.classes.at(cls.isa).initialization != Initialization::kNotStarted;
  };
  return FirstOf(
      Unless(before.root == after.root && before.constructors == after.constructors &&
                 before.forbids_associations == after.forbids_associations &&
                 !HasIvars(model, record.superclass) && !HasIvars(model, call.value),
             "the two superclasses build their instances differently"),
      Unless(!record.duplicated, "the class shares its metaclass"),
      Unless(!started(record) || started(after), "the new superclass is not initialized"),
      Unless(!IsSettingUpClasses(model), "the class may be half set up"));
}

void BeginSetSuperclass(Model& model, Frame& frame) {
  frame.value = model.classes.at(frame.call.target).superclass;
  Link(model, frame.call.target, frame.call.value);
  ChangeBothSides(model, frame.call.target, [](ClassRecord& side) { side.reparented = true; });
  NoteRealized(model, frame.call.target);
}

void FinishSetSuperclass(Model& model, Frame& frame, const Reply& reply) {
  model.verdict.Expect(Rule::kClass34, kFatal, "wrong former superclass", frame.value, reply.ref);
}

void FinishFindClass(Model& model, Frame& frame, const Reply& reply) {
  constexpr Rule kRuleByStage[] = {Rule::kClass22, Rule::kClass23, Rule::kClass22, Rule::kClass24};
  const Stage stage = StageOf(model, frame.call.target);
  model.verdict.Expect(kRuleByStage[static_cast<int>(stage)], kRecoverable,
                       "wrong class for the name",
                       stage == Stage::kRegistered ? frame.call.target : Ref(), reply.ref);
}

// The reply has the isa and, for a class, one item with its superclass.
void FinishGraph(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const Ref ref = frame.call.target;
  verdict.Expect(Rule::kClass01, kRecoverable, "wrong isa", IsaOf(model, ref), reply.ref);
  if (!ref.is_class_or_metaclass()) return;
  verdict.Expect(Rule::kClass02, kRecoverable, "wrong superclass", model.classes.at(ref).superclass,
                 reply.items[0].cls);
  verdict.Expect(Rule::kClass01, kRecoverable, "wrong side", ref.kind() == Ref::kMetaclass,
                 reply.number != 0);
  verdict.Require(Rule::kClass22, kRecoverable, reply.well_formed, "wrong name",
                  "the name it was given");
}

void FinishKindOf(Model& model, Frame& frame, const Reply& reply) {
  const Ref ref = frame.call.target;
  Rule rule = ref.is_class_or_metaclass() ? Rule::kClass20 : Rule::kClass19;
  if (!ref) rule = Rule::kClass21;
  model.verdict.Expect(rule, kRecoverable, "wrong answer",
                       InheritsFrom(model, IsaOf(model, ref), frame.call.value), reply.number != 0);
}

constexpr Semantics kSemantics[] = {
    {Op::kAllocateClass, RefuseAllocate, BeginAllocate, FinishAllocate},
    {Op::kDynamicClass, RefuseDefinition, BeginAllocate, FinishAllocate},
    {Op::kRegisterClass, RefuseRegister, BeginRegister, nullptr},
    {Op::kDisposeClass, RefuseDispose, nullptr, FinishDispose},
    {Op::kDuplicateClass, RefuseDuplicate, BeginDuplicate,
     [](Model& model, Frame&, const Reply& reply) {
       model.verdict.Expect(Rule::kClass29, kFatal, "class refused", true, reply.number != 0);
     }},
    {Op::kSetSuperclass, RefuseSetSuperclass, BeginSetSuperclass, FinishSetSuperclass},
    {Op::kFindClass, nullptr, nullptr, FinishFindClass},
    {Op::kGraph,
     [](const Model& model, const Call& call) {
       return RefuseUnlessHeldOrDying(model, call.target);
     },
     nullptr, FinishGraph},
    {Op::kKindOf,
     [](const Model& model, const Call& call) {
       return FirstOf(RefuseUnlessHeld(model, call.target),
                      RefuseUnlessRegistered(model, call.value));
     },
     nullptr, FinishKindOf},
};

}  // namespace

std::span<const Semantics> ClassSemantics() { return kSemantics; }

Refusal RefuseUnlessDefined(const Model& model, Ref cls) {
  if (!cls || cls.is_built_in()) return nullptr;
  const Stage stage = StageOf(model, cls);
  if (stage == Stage::kDisposed) return "the class has been disposed of";
  return Unless(stage != Stage::kMissing, "the class does not exist yet");
}

Refusal RefuseUnlessRegistered(const Model& model, Ref cls) {
  if (!cls || cls.is_built_in() || StageOf(model, cls) == Stage::kRegistered) return nullptr;
  return FirstOf(RefuseUnlessDefined(model, cls), "the class is not registered yet");
}

Refusal RefuseDefinition(const Model& model, const Call& call) {
  if (!RefuseUnlessDefined(model, call.target)) return "the name is taken by an earlier class";
  if (const Refusal refusal = RefuseUnlessRegistered(model, call.value)) return refusal;
  return FirstOf(
      Unless(!call.value || !(call.members & member::kCustomCounting),
             "only a root class chooses how it counts"),
      Unless(ChainLength(model, call.value) < kLongestChain, "a class has at most 63 ancestors"));
}

void DefineClass(Model& model, const Call& call, Origin origin, Stage stage) {
  model.has_script_classes = !call.target.is_built_in();
  const uint32_t members = call.value ? call.members : RootMembers(call.members, model.features);
  const ClassRecord none;
  const ClassRecord& parent = call.value ? model.classes.at(call.value) : none;
  for (const Ref side : {call.target, call.target.as_metaclass()}) {
    // The record may already hold categories that came early.
    ClassRecord& record = model.classes[side];
    record.stage = stage;
    record.origin = origin;
    record.custom_counting = parent.custom_counting || (members & member::kCustomCounting);
    record.forbids_associations =
        parent.forbids_associations || (members & member::kForbidsAssociations);
  }
  ClassRecord& record = model.classes.at(call.target);
  record.isa = call.target.as_metaclass();
  Link(model, call.target, call.value);
  const Body load = AddMembers(model, call, members, Source::kClass);
  if (load && origin == Origin::kCompiled) {
    model.pending_loads.push_back({call.target, load, Source::kClass, call.count});
  }
  record.constructors = parent.constructors;
  if (members & member::kCxx) {
    record.constructors.push_back(record.methods.at(selector::kCxxConstruct).front().body);
  }
  for (const CompiledIvar& ivar : kCompiledIvars) {
    if (members & ivar.member)
      record.ivars.push_back({ivar.number, ivar.shape, ivar.shares_offset});
  }
}

Body AddMembers(Model& model, const Call& call, uint32_t members, Source source) {
  ClassRecord& record = model.classes.at(call.target);
  const Ref meta_ref = record.isa ? record.isa : call.target.as_metaclass();
  ClassRecord& meta = model.classes.at(meta_ref);
  const bool doubtful = record.stage == Stage::kMissing;
  const bool is_category = source == Source::kCategory;
  const int ordinal = is_category ? ++model.category_ordinal : 0;
  const Definition first{call.body, source, is_category ? Rule::kCat01 : Rule::kCat02, doubtful,
                         static_cast<uint16_t>(ordinal)};

  Body load = 0;
  Definition next = first;
  ForEachMethod(members, [&](MethodMember method) {
    Vector<Definition>& same_name =
        (method.is_class_method ? meta : record).methods[method.selector];
    // In front of earlier lists, but behind an earlier entry of this one.
    const bool repeats = !same_name.empty() && same_name.front().body >= first.body &&
                         same_name.front().body < next.body;
    same_name.insert(same_name.begin() + (repeats ? 1 : 0), next);
    model.bodies[next.body] = {method.is_class_method ? meta_ref : call.target, method.selector,
                               source, ordinal};
    if (method.selector == selector::kLoad) load = next.body;
    ++next.body;
  });
  const auto add_property = [&](ClassRecord& side, uint16_t name) {
    side.properties[name].insert(side.properties[name].begin(), first);
  };
  for (uint16_t name = 1; name <= kCompiledProperties; ++name) {
    if (members & member::kFirstProperty << (name - 1)) add_property(record, name);
  }
  if (members & member::kFirstClassProperty) add_property(meta, 1);
  for (uint16_t name = 1; name <= kProtocolCount; ++name) {
    if (members & member::kFirstProtocol << (name - 1)) record.protocols.emplace(name, source);
  }
  return load;
}

Ref IsaOf(const Model& model, Ref receiver) {
  if (receiver.is_instance()) return model.objects.at(receiver).cls;
  if (receiver.kind() == Ref::kTagged) return kRootClass;
  return receiver ? model.classes.at(receiver).isa : Ref();
}

bool InheritsFrom(const Model& model, Ref cls, Ref ancestor) {
  while (cls && cls != ancestor) cls = model.classes.at(cls).superclass;
  return static_cast<bool>(cls);
}

bool HasIvars(const Model& model, Ref cls) {
  while (cls && !cls.is_built_in()) {
    const ClassRecord& record = model.classes.at(cls);
    if (!record.ivars.empty()) return true;
    cls = record.superclass;
  }
  return false;
}

void NoteUse(Model& model, const Call& call) {
  const Op op = call.op;
  if (op == Op::kClass || op == Op::kCategory || op == Op::kInspectClass) return;
  for (const Ref cls : {call.target, call.value}) {
    ChangeChain(model, cls, [](ClassRecord& side) { side.used = true; });
  }
}

void NoteRealized(Model& model, Ref cls) {
  ChangeChain(model, cls, [](ClassRecord& side) { side.used = side.realized = true; });
}

}  // namespace objcfuzz
