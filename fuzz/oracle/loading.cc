// Each record of an image is a call that returns at once. The image's own call follows them, and
// the +load methods run inside that.
#include "oracle/loading.h"

#include <algorithm>

#include "oracle/class_graph.h"
#include "oracle/methods.h"

namespace objcfuzz {
namespace {

struct Sides {
  bool instance = false;
  bool meta = false;
};

Sides SidesWithMethods(uint32_t members) {
  Sides sides;
  ForEachMethod(members, [&](MethodMember method) {
    (method.is_class_method ? sides.meta : sides.instance) = true;
  });
  return sides;
}

void BeginClass(Model& model, Frame& frame) {
  const Call& call = frame.call;
  if (const ClassRecord* earlier = Find(model.classes, call.target)) {
    if (earlier->stage == Stage::kDisposed) model.verdict.Rely(Rule::kClass24);
  }
  DefineClass(model, call, Origin::kCompiled, Stage::kRegistered);
  const Sides sides = call.value ? SidesWithMethods(call.members) : Sides{true, true};
  model.classes.at(call.target).method_lists = sides.instance;
  model.classes.at(call.target.as_metaclass()).method_lists = sides.meta;
  if (call.members & member::kLoad) NoteRealized(model, call.target);
}

Refusal RefuseCategory(const Model& model, const Call& call) {
  const ClassRecord* record = Find(model.classes, call.target);
  if (record && record->stage == Stage::kMissing) return nullptr;
  return RefuseUnlessRegistered(model, call.target);
}

void CountLists(Model& model, const Call& call, bool folded) {
  ClassRecord& record = model.classes.at(call.target);
  ClassRecord& meta = model.classes.at(record.isa);
  const Sides sides = SidesWithMethods(call.members);
  if (folded) {
    record.method_lists |= static_cast<int>(sides.instance);
    meta.method_lists |= static_cast<int>(sides.meta);
    return model.verdict.Count(Rule::kLoad03);
  }
  record.method_lists += sides.instance;
  meta.method_lists += sides.meta;
  const uint32_t class_properties = call.members & member::kFirstClassProperty;
  const uint32_t properties = call.members & member::kProperties & ~class_properties;
  const uint32_t protocols = call.members & member::kProtocols;
  record.categories += sides.instance || protocols || properties;
  meta.categories += sides.meta || protocols || class_properties;
}

// The mode says whether the linker has folded it into its class.
void BeginCategory(Model& model, Frame& frame) {
  const Call& call = frame.call;
  const bool folded = call.mode_as<Linking>() == Linking::kMerged;
  ClassRecord& record = model.classes.at(call.target);
  record.referenced = true;
  const bool missing = record.stage == Stage::kMissing;
  const Body load = AddMembers(model, call, call.members, Source::kCategory);
  if (missing) {
    record.has_doubtful_category = true;
    model.classes.at(call.target.as_metaclass()).has_doubtful_category = true;
    model.verdict.Count(Rule::kCat21);
  } else {
    CountLists(model, call, folded);
  }
  if (!load) return;
  model.pending_loads.push_back(
      {call.target, load, folded ? Source::kClass : Source::kCategory, call.count, missing});
  if (!missing) NoteRealized(model, call.target);
}

void BeginMissingClass(Model& model, Frame& frame) {
  model.classes[frame.call.target];
  model.classes[frame.call.target.as_metaclass()];
}

void BeginImage(Model& model, Frame& /*frame*/) {
  if (model.running_loads == 0) return;
  model.has_nested_loads = true;
  model.verdict.Rely(Rule::kLoad10);
}

void FinishImage(Model& model, Frame& /*frame*/, const Reply& /*reply*/) {
  if (model.running_loads > 0) return;
  model.has_nested_loads = false;
  std::erase_if(model.pending_loads, [&](const PendingLoad& load) {
    if (load.doubtful) return false;
    model.verdict.Fail(Rule::kLoad04, kFatal, "missed +load", ShowBody(model, load.body),
                       "no call");
    return true;
  });
}

// A class load that has to run before this one, the most basic first.
const PendingLoad* Prerequisite(const Model& model, const PendingLoad& load) {
  const PendingLoad* found = nullptr;
  Ref cls = load.source == Source::kClass ? model.classes.at(load.cls).superclass : load.cls;
  for (; cls; cls = model.classes.at(cls).superclass) {
    for (const PendingLoad& other : model.pending_loads) {
      if (other.source == Source::kClass && other.cls == cls) found = &other;
    }
    if (load.source != Source::kClass) break;
  }
  return found;
}

Body NextLoadInImageOrder(const Model& model) {
  const PendingLoad& first =
      *std::ranges::min_element(model.pending_loads, {}, [](const PendingLoad& load) {
        return std::tuple(load.doubtful, load.source, load.position);
      });
  const PendingLoad* earlier = Prerequisite(model, first);
  return (earlier ? *earlier : first).body;
}

void FailUnexpectedLoad(Model& model, const Callback& callback) {
  const BodyOrigin* origin = Find(model.bodies, callback.body);
  const ClassRecord* record = origin ? Find(model.classes, origin->cls) : nullptr;
  const bool is_dynamic =
      record && origin->source == Source::kClass && record->origin == Origin::kDynamic;
  model.verdict.Fail(is_dynamic ? Rule::kLoad09 : Rule::kLoad04, is_dynamic ? kRecoverable : kFatal,
                     is_dynamic ? "+load of a dynamic class" : "+load ran again", "no call",
                     ShowBody(model, callback.body));
}

// Null for what is not a class of the script.
ClassRecord* MetaclassOf(Model& model, Ref cls) {
  if (!cls.is_class_or_metaclass() || cls.is_built_in()) return nullptr;
  const ClassRecord* record = Find(model.classes, cls.as_class());
  return record ? Find(model.classes, record->isa) : nullptr;
}

// Whether objc4 would get through this call without initializing a class.
bool IsQuietCall(const Model& model, const Call& call) {
  switch (call.op) {
    case Op::kFindClass:
    case Op::kNew:
    case Op::kListMethods:
    case Op::kListIvars:
    case Op::kListProtocols:
    case Op::kListProperties:
      return true;
    case Op::kFindMethod:
    case Op::kResponds:
      return call.target && Resolve(model, call.target, call.name).definitions;
    default:
      return false;
  }
}

constexpr Semantics kSemantics[] = {
    {Op::kClass, RefuseDefinition, BeginClass, nullptr},
    {Op::kCategory, RefuseCategory, BeginCategory, nullptr},
    {Op::kMissingClass,
     [](const Model& model, const Call& call) {
       return Unless(!model.classes.contains(call.target), "the name is taken");
     },
     BeginMissingClass, nullptr},
    {Op::kImage, nullptr, BeginImage, FinishImage},
};

}  // namespace

std::span<const Semantics> LoadingSemantics() { return kSemantics; }

void ExpectInitializedForMessage(Model& model, Ref cls) {
  // A message to a metaclass is one to an instance of the root metaclass.
  ClassRecord* meta = cls.kind() == Ref::kClass ? MetaclassOf(model, cls) : nullptr;
  if (!meta) return;
  const Rule rule = meta->methods.contains(selector::kInitialize) ? Rule::kLoad11 : Rule::kLoad12;
  if (!model.verdict.Breaks(rule, meta->initialization != Initialization::kNotStarted)) return;
  model.verdict.Fail(rule, kRecoverable, "missed +initialize",
                     "+initialize for " + model.verdict.Show(cls), "no call");
  meta->initialization = Initialization::kExcused;
}

void ExpectInitializedByCall(Model& model, Ref cls) {
  const ClassRecord* meta = MetaclassOf(model, cls);
  if (!meta || !meta->methods.contains(selector::kInitialize)) return;
  model.verdict.Require(Rule::kLoad14, kRecoverable,
                        meta->initialization != Initialization::kNotStarted, "no +initialize",
                        "+initialize");
}

void OnLoad(Model& model, const Callback& callback) {
  Verdict& verdict = model.verdict;
  verdict.Require(Rule::kLoad10, kRecoverable, model.running_loads++ == 0, "+load inside another",
                  "each +load returns before the next");
  const auto load = std::ranges::find(model.pending_loads, callback.body, &PendingLoad::body);
  if (load == model.pending_loads.end()) return FailUnexpectedLoad(model, callback);
  if (model.classes.at(load->cls).stage == Stage::kMissing) {
    return verdict.Require(Rule::kCat21, kFatal, false, "+load for a missing class", "no call");
  }
  verdict.Expect(Rule::kLoad04, kFatal, "+load on the wrong class", load->cls, callback.object);
  const PendingLoad* earlier = Prerequisite(model, *load);
  if (verdict.Breaks(Rule::kLoad05, !earlier)) {
    verdict.Fail(Rule::kLoad05, kRecoverable,
                 load->source == Source::kClass ? "subclass loaded first" : "category loaded first",
                 ShowBody(model, earlier->body), ShowBody(model, callback.body));
  } else if (load->doubtful) {
    verdict.Count(Rule::kCat22);
  } else if (const Body next = NextLoadInImageOrder(model);
             !model.has_nested_loads && verdict.Breaks(Rule::kLoad06, next == callback.body)) {
    verdict.Fail(Rule::kLoad06, kRecoverable, "+load out of order", ShowBody(model, next),
                 ShowBody(model, callback.body));
  }
  model.pending_loads.erase(load);
}

void OnInitialize(Model& model, const Callback& callback) {
  Verdict& verdict = model.verdict;
  const Ref cls = callback.object;
  ClassRecord* meta = cls.kind() == Ref::kClass ? MetaclassOf(model, cls) : nullptr;
  if (!meta) {
    return verdict.Fail(Rule::kLoad11, kRecoverable, "+initialize for the wrong receiver",
                        "no call", "+initialize for " + verdict.Show(cls));
  }
  const Initialization before = std::exchange(meta->initialization, Initialization::kRunning);
  verdict.Require(Rule::kLoad11, kRecoverable,
                  before == Initialization::kNotStarted || before == Initialization::kExcused,
                  "second +initialize", "one +initialize");
  NoteRealized(model, cls);
  const ClassRecord& record = model.classes.at(cls);
  ExpectInitializedForMessage(model, record.superclass);
  ExpectDispatch(model, record.isa, selector::kInitialize, callback.body, Rule::kLoad12);
  if (model.frames.empty()) return;
  const Call& call = model.frames.back().call;
  verdict.Require(Rule::kLoad09, kRecoverable, call.op != Op::kImage, "+initialize while loading",
                  "no +initialize");
  verdict.Require(Rule::kLoad14, kRecoverable, !IsQuietCall(model, call), "early +initialize",
                  "no +initialize");
}

void OnInitialized(Model& model, Ref cls) {
  if (ClassRecord* meta = MetaclassOf(model, cls)) meta->initialization = Initialization::kDone;
}

}  // namespace objcfuzz
