// NSObject's methods, and the ways to make and count an object that the other operations leave out.
#include "oracle/answers.h"
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/methods.h"
#include "oracle/pools.h"

namespace objcfuzz {
namespace {

// The class that an instance has, or that a class is.
Ref ClassOf(const Model& model, Ref receiver) {
  return receiver.is_instance() ? IsaOf(model, receiver) : receiver;
}

Refusal RefuseQuestion(const Model& model, const Call& call) {
  if (const Refusal refusal = FirstOf(RefuseUnlessHeld(model, call.target),
                                      RefuseUnlessRegistered(model, call.value))) {
    return refusal;
  }
  return Unless(model.classes.at(ClassOf(model, call.target)).root == kObjectClass,
                "the receiver does not inherit from Object");
}

void FinishAskObject(Model& model, Frame& frame, const Reply& reply) {
  const Ref receiver = frame.call.target;
  const Ref other = frame.call.value;
  const Ref cls = ClassOf(model, receiver);
  const Ref isa = IsaOf(model, receiver);
  const Ref superclass = model.classes.at(cls).superclass;
  const Rule kind = receiver.is_instance() ? Rule::kClass19 : Rule::kClass20;
  CheckReceiver(model, receiver, "a message");
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kRoot01, "self", receiver);
  sheet.Expect(Rule::kRoot01, "isEqual: itself", true);
  sheet.Expect(Rule::kRoot01, "isEqual: the class", receiver == other);
  sheet.Expect(Rule::kRoot01, "hash is steady", true);
  sheet.Expect(Rule::kRoot01, "isProxy", false);
  sheet.Expect(Rule::kRoot01, "class", cls);
  sheet.Expect(Rule::kRoot01, "superclass", superclass ? superclass : kUnknownPointer);
  sheet.Expect(Rule::kRoot01, "isSubclassOfClass:", InheritsFrom(model, cls, other));
  sheet.Expect(Rule::kRoot01, "conformsToProtocol:", *sheet.Take("class_conformsToProtocol"));
  sheet.Expect(kind, "isKindOfClass:", InheritsFrom(model, isa, other));
  sheet.Expect(kind, "isMemberOfClass:", isa == other);
}

void FinishAskMethod(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  CheckReceiver(model, call.target, "a message");
  AnswerSheet sheet(model, reply);
  // Returns whether there is a method.
  const auto expect_dispatch = [&](std::string_view question, Ref cls) {
    const auto body = static_cast<Body>(*sheet.Take(question));
    ExpectDispatch(model, cls, call.name, body == kForwarder ? 0 : body, Rule::kRoot02);
    return body != kForwarder;
  };
  const Ref isa = IsaOf(model, call.target);
  for (const char* question :
       {"performSelector:", "performSelector:withObject:", "performSelector:withObject:withObject:",
        "class_getMethodImplementation_stret"}) {
    expect_dispatch(question, isa);
  }
  sheet.Expect(Rule::kRoot02, "respondsToSelector:", expect_dispatch("methodForSelector:", isa));
  sheet.Expect(Rule::kClass05, "method_getDescription", call.name);
  if (call.target.is_instance()) return;
  sheet.Expect(Rule::kRoot02, "instancesRespondToSelector:",
               expect_dispatch("instanceMethodForSelector:", call.target));
}

void FinishPlainObject(Model& model, Frame& /*frame*/, const Reply& reply) {
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kRoot03, "is an NSObject", true);
  sheet.Expect(Rule::kRoot03, "a class copies to itself", true);
  sheet.Expect(Rule::kLife01, "count when new", 1);
  sheet.Expect(Rule::kRoot03, "count after retain", 2);
  sheet.Expect(Rule::kLife17, "count in the pool", 2);
  sheet.Expect(Rule::kLife17, "count after the pop", 1);
  sheet.Expect(Rule::kLife12, "allowsWeakReference", true);
  sheet.Expect(Rule::kLife12, "count after retainWeakReference", 2);
  sheet.Expect(Rule::kLife13, "weak reference after the last release", Ref());
}

void FinishRawObject(Model& model, Frame& frame, const Reply& reply) {
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kLife05, "count after the retains", frame.call.count + 1);
  sheet.Expect(Rule::kAssoc25, "_noteAssociatedObjects messages", 2);
  sheet.Expect(Rule::kLife12, "weak reference while alive", true);
  sheet.Expect(Rule::kLife02, "releases until the last", frame.call.count + 1);
  sheet.Expect(Rule::kLife13, "weak reference after the last release", Ref());
  sheet.Expect(Rule::kLife01, "count of the next object there", 1);
}

// The answers have a digit for each class, numbered from the root.
void FinishFailingConstruct(Model& model, Frame& frame, const Reply& reply) {
  int64_t constructed = 0;
  int64_t destructed = 0;
  for (int level = 1; level <= frame.call.count; ++level) {
    constructed = constructed * 10 + level;
    if (level > 1) destructed = destructed * 10 + (frame.call.count - level + 1);
  }
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kLife24, "an instance is returned", false);
  sheet.Expect(Rule::kLife24, "classes constructed", constructed);
  sheet.Expect(Rule::kLife24, "classes destructed", destructed);
}

void FinishObjectIvar(Model& model, Frame& frame, const Reply& reply) {
  const auto ownership = frame.call.mode_as<Ownership>();
  const int owned = ownership == Ownership::kStrong ? 1 : 0;
  AnswerSheet sheet(model, reply);
  sheet.Expect(Rule::kClass35, "the class keeps its layouts and types", true);
  sheet.Expect(Rule::kClass35, "object_getIvar gives the value", true);
  sheet.Expect(Rule::kClass35, "count after object_setIvar", 1 + owned);
  sheet.Expect(Rule::kClass35, "count after object_copy", 1 + 2 * owned);
  sheet.Expect(Rule::kClass35, "found by name", true);
  sheet.Expect(Rule::kClass35, "count after setting nil", 1 + owned);
  sheet.Expect(Rule::kClass35, "the copy's ivar outlasts the last release",
               ownership != Ownership::kWeak);
}

Refusal RefuseHandOver(const Model& model, const Call& call) {
  return FirstOf(Unless(HasPool(model), "no pool is open"), RefuseUnlessHeld(model, call.target));
}

// A runtime may pass a returned reference straight to the caller, without the pool.
void FinishHandOver(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  model.verdict.Expect(Rule::kLife23, kFatal, "wrong object", call.target, reply.ref);
  AddToPool(model, call.target, call.mode_as<HandOver>() == HandOver::kPooled, Rule::kLife23);
}

constexpr Semantics kSemantics[] = {
    {Op::kAskObject, RefuseQuestion, nullptr, FinishAskObject},
    {Op::kAskMethod, RefuseQuestion, nullptr, FinishAskMethod},
    {Op::kPlainObject, nullptr, nullptr, FinishPlainObject},
    {Op::kRawObject, nullptr, nullptr, FinishRawObject},
    {Op::kFailingConstruct, nullptr, nullptr, FinishFailingConstruct},
    {Op::kObjectIvar, nullptr, nullptr, FinishObjectIvar},
    {Op::kHandOver, RefuseHandOver, nullptr, FinishHandOver},
};

}  // namespace

std::span<const Semantics> RootClassSemantics() { return kSemantics; }

}  // namespace objcfuzz
