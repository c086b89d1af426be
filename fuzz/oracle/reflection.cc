// Names, versions, the class list, protocol objects, property attributes, and the runtime's hooks.
#include <algorithm>

#include "oracle/answers.h"
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"

namespace objcfuzz {
namespace {

Refusal RefuseUnregistered(const Model& model, const Call& call) {
  return RefuseUnlessRegistered(model, call.target);
}

// The items are the script's classes, from each of the runtime's two lists in turn.
void FinishListClasses(Model& model, Frame& /*frame*/, const Reply& reply) {
  model.verdict.Require(Rule::kClass36, kRecoverable, reply.well_formed, "malformed list",
                        "as many classes as were counted");
  for (auto& [cls, record] : model.classes) {
    record.used = true;
    if (cls.kind() != Ref::kClass) continue;
    const bool registered = record.stage == Stage::kRegistered;
    const int64_t times = std::ranges::count(reply.items, cls, &Item::cls);
    model.verdict.Expect<int64_t>(
        record.stage == Stage::kAllocated ? Rule::kClass23 : Rule::kClass36, kRecoverable,
        "wrong number of times listed", registered ? static_cast<int64_t>(reply.number) : 0, times);
  }
}

void FinishSetVersion(Model& model, Frame& frame, const Reply& reply) {
  ClassRecord& record = model.classes.at(frame.call.target);
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass37, "version before", std::exchange(record.version, frame.call.count));
  sheet.Expect(Rule::kClass37, "version after", frame.call.count);
  record.has_additions = true;
}

void FinishNames(Model& model, Frame& frame, const Reply& reply) {
  const Ref ref = frame.call.target;
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass33, "the name of Nil is \"nil\" or empty", true);
  sheet.Expect(Rule::kClass38, "object_isClass", ref.kind() == Ref::kClass);
  sheet.Expect(Rule::kClass38, "object_getClassName names its class", true);
  sheet.Expect(Rule::kClass38, "indexed ivars follow the instance", true);
  sheet.Expect(Rule::kClass22, "objc_getClass", ref);
  sheet.Expect(Rule::kClass22, "objc_getRequiredClass", ref);
  sheet.Expect(Rule::kClass38, "objc_getMetaClass", IsaOf(model, ref));
  // Naming a metaclass gives it an rwe.
  if (ref.kind() == Ref::kClass) model.classes.at(IsaOf(model, ref)).has_additions = true;
}

void FinishSelectors(Model& model, Frame& frame, const Reply& reply) {
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass05, "the name is copied", true);
  for (const char* question : {"sel_registerName", "sel_getUid"}) {
    sheet.Expect(Rule::kClass05, question, frame.call.name == frame.call.other_name);
  }
}

void FinishProtocol(Model& model, Frame& frame, const Reply& reply) {
  const uint32_t members = frame.call.members;
  const bool inherits = members & protocol::kInherits;
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass39, "found by name", true);
  sheet.Expect(Rule::kClass39, "listed", true);
  sheet.Expect(Rule::kClass39, "name given twice", false);
  sheet.Expect(Rule::kClass39, "equal to itself alone", true);
  sheet.Expect(Rule::kClass39, "conforms to P1", inherits);
  sheet.Expect(Rule::kClass39, "conforms to P3", false);
  sheet.Expect(Rule::kClass39, "protocols listed", inherits ? 1 : 0);
  sheet.Expect(Rule::kClass39, "methods found", members & protocol::kMethods);
  sheet.Expect(Rule::kClass39, "methods listed", members & protocol::kMethods);
  sheet.Expect(Rule::kClass39, "property found", (members & protocol::kProperty) != 0);
  sheet.Expect(Rule::kClass39, "properties listed", members & protocol::kProperty ? 1 : 0);
  sheet.Expect(Rule::kLife03, "outlives a release", true);
}

void FinishAttributes(Model& model, Frame& /*frame*/, const Reply& reply) {
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass40, "the list has the attributes that were given", true);
  sheet.Expect(Rule::kClass40, "each is found by name", true);
  sheet.Expect(Rule::kClass40, "the text has each value", true);
}

constexpr Semantics kSemantics[] = {
    {Op::kListClasses,
     [](const Model& model, const Call&) {
       return Unless(model.frames.empty(), "a class may be half set up inside a hook");
     },
     nullptr, FinishListClasses},
    {Op::kSetVersion, RefuseUnregistered, nullptr, FinishSetVersion},
    {Op::kNames,
     [](const Model& model, const Call& call) { return RefuseUnlessHeld(model, call.target); },
     nullptr, FinishNames},
    {Op::kSelectors, nullptr, nullptr, FinishSelectors},
    {Op::kProtocol, nullptr, nullptr, FinishProtocol},
    {Op::kAttributes, nullptr, nullptr, FinishAttributes},
    {Op::kHookSet, nullptr, nullptr,
     [](Model& model, Frame&, const Reply& reply) {
       AnswerSheet(model, reply).Expect(Rule::kAssoc24, "hooks that ran, in order", 21);
     }},
    {Op::kMustAbort, nullptr, nullptr,
     [](Model& model, Frame& frame, const Reply& reply) {
       const bool is_send = frame.call.mode_as<FatalCall>() == FatalCall::kUnforwardedSend;
       model.verdict.Require(is_send ? Rule::kClass10 : Rule::kRoot04, kFatal, reply.well_formed,
                             "no abort", "an abort");
     }},
    {Op::kCopyCppObject, nullptr, nullptr,
     [](Model& model, Frame&, const Reply& reply) {
       AnswerSheet(model, reply).Expect(Rule::kProp17, "copies made", 1);
     }},
};

}  // namespace

std::span<const Semantics> ReflectionSemantics() { return kSemantics; }

}  // namespace objcfuzz
