#include "oracle/methods.h"

#include <algorithm>

#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/loading.h"

namespace objcfuzz {
namespace {

// The rule by which `winner` hides `hidden`, both of one class.
Rule PrecedenceRule(const Definition& winner, const Definition& hidden) {
  if (hidden.source == Source::kAdded || hidden.blame == Rule::kClass13) return Rule::kCat23;
  if (winner.source != hidden.source) return Rule::kCat03;
  return winner.list == hidden.list ? Rule::kCat11 : Rule::kCat04;
}

// A change goes to the winner, and other runtimes may pick another.
void RelyOnPrecedence(Model& model, const Vector<Definition>& definitions) {
  if (definitions.size() > 1) model.verdict.Rely(PrecedenceRule(definitions[0], definitions[1]));
}

bool IsDoubtfulBody(const Model& model, Ref cls, Selector selector, Body body) {
  for (; cls; cls = model.classes.at(cls).superclass) {
    const auto* definitions = Find(model.classes.at(cls).methods, selector);
    if (!definitions) continue;
    const auto found = std::ranges::find(*definitions, body, &Definition::body);
    if (found != definitions->end()) return found->doubtful;
  }
  return false;
}

Rule BlameForDispatch(const Model& model, Ref cls, const Resolution& resolution, bool stale) {
  const Rule change = resolution.definitions ? resolution.winner().blame : Rule::kCat02;
  if (change == Rule::kClass13 || change == Rule::kClass14 || change == Rule::kClass15)
    return change;
  for (; cls; cls = model.classes.at(cls).superclass) {
    if (model.classes.at(cls).reparented) return Rule::kClass34;
  }
  return stale ? Rule::kCat09 : change;
}

Refusal RefuseDoubtful(const Model& model, Ref cls, Selector selector) {
  if (const Refusal refusal = RefuseUnlessDefined(model, cls)) return refusal;
  return Unless(!Resolve(model, cls, selector).doubtful,
                "a category that came early may define it");
}

Refusal RefuseQuery(const Model& model, const Call& call) {
  return RefuseUnlessRegistered(model, call.target);
}

Refusal RefuseChange(const Model& model, const Call& call) {
  return RefuseDoubtful(model, call.target, call.name);
}

void NoteAddedBody(Model& model, const Call& call) {
  model.bodies[call.body] = {call.target, call.name, Source::kAdded, ++model.addition_ordinal};
}

void Add(Model& model, const Call& call, Rule rule) {
  ClassRecord& record = model.classes.at(call.target);
  record.methods[call.name] = {{call.body, Source::kAdded, rule}};
  record.has_additions = true;
}

void ExpectBody(Model& model, Rule rule, const char* symptom, Body expected, uintptr_t actual) {
  if (!model.verdict.Breaks(rule, expected == actual)) return;
  model.verdict.Fail(rule, kFatal, symptom, ShowBody(model, expected),
                     ShowBody(model, static_cast<Body>(actual)));
}

void FinishAdd(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  NoteAddedBody(model, call);
  const bool is_new = !model.classes.at(call.target).methods.contains(call.name);
  model.verdict.Expect(Rule::kClass12, kFatal, is_new ? "method refused" : "method added twice",
                       is_new, reply.number != 0);
  if (is_new) Add(model, call, Rule::kClass12);
}

void ChangeWinner(Model& model, Vector<Definition>& definitions, const Call& call,
                  const Reply& reply, Rule rule) {
  RelyOnPrecedence(model, definitions);
  ExpectBody(model, rule, "wrong former function", definitions[0].body, reply.number);
  definitions[0].body = call.body;
  definitions[0].blame = rule;
}

void FinishReplace(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  NoteAddedBody(model, call);
  if (auto* own = Find(model.classes.at(call.target).methods, call.name)) {
    return ChangeWinner(model, *own, call, reply, Rule::kClass13);
  }
  ExpectBody(model, Rule::kClass13, "inherited method replaced", 0, reply.number);
  Add(model, call, Rule::kClass13);
}

// Null if there is no such method.
Vector<Definition>* MethodFor(Model& model, Ref cls, Selector selector) {
  const Resolution resolution = Resolve(model, cls, selector);
  if (resolution.definitions) return &model.classes.at(resolution.owner).methods.at(selector);
  // The miss may now be cached.
  model.classes.at(cls).seen[selector] = 0;
  model.verdict.Rely(Rule::kClass16);
  return nullptr;
}

Refusal RefuseHandle(const Model& model, Ref cls, Selector selector) {
  if (const Refusal refusal =
          FirstOf(RefuseUnlessRegistered(model, cls), RefuseDoubtful(model, cls, selector))) {
    return refusal;
  }
  return Unless(
      Resolve(model, cls, selector).definitions || model.features.Has(Feature::kAppleProfile),
      "the class has no such method");
}

void FinishSetImplementation(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  NoteAddedBody(model, call);
  Vector<Definition>* method = MethodFor(model, call.target, call.name);
  if (!method) return ExpectBody(model, Rule::kClass16, "wrong former function", 0, reply.number);
  ChangeWinner(model, *method, call, reply, Rule::kClass14);
}

void FinishExchange(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  Vector<Definition>* first = MethodFor(model, call.target, call.name);
  Vector<Definition>* second = MethodFor(model, call.value, call.other_name);
  if (!first || !second) return;
  model.verdict.Require(Rule::kClass06, kFatal, reply.well_formed, "method not found", "a method");
  std::swap(first->front().body, second->front().body);
  for (Vector<Definition>* method : {first, second}) {
    RelyOnPrecedence(model, *method);
    method->front().blame = Rule::kClass15;
  }
}

// A miss in `cls` should have asked the resolver, unless the same miss may be cached.
void ExpectResolverAsked(Model& model, const Frame& frame, Ref cls) {
  const ClassRecord& record = model.classes.at(cls);
  const bool is_meta = cls.kind() == Ref::kMetaclass;
  const Selector resolver =
      is_meta ? selector::kResolveClassMethod : selector::kResolveInstanceMethod;
  if (!Resolve(model, is_meta ? cls : record.isa, resolver).definitions) return;
  const Resolution resolution = Resolve(model, cls, frame.call.name);
  if (resolution.definitions || resolution.doubtful) return;
  if (record.seen.contains(frame.call.name)) return model.verdict.Count(Rule::kClass18);
  model.verdict.Require(Rule::kClass17, kRecoverable, frame.asked_resolver, "resolver not asked",
                        "a call of the resolver");
}

// For calls that give the forwarder where there is no method.
void ExpectImplementation(Model& model, const Frame& frame, Ref cls, const Reply& reply,
                          std::optional<Rule> rule) {
  const auto body = static_cast<Body>(reply.number);
  model.verdict.Require(rule ? Rule::kClass09 : Rule::kClass10, kRecoverable, body != 0,
                        "no forwarding", "a method or the forwarder");
  if (model.has_script_classes) ExpectResolverAsked(model, frame, cls);
  ExpectDispatch(model, cls, frame.call.name, body == kForwarder ? 0 : body, rule);
}

void FinishSend(Model& model, Frame& frame, const Reply& reply) {
  const Ref receiver = frame.call.target;
  if (!receiver) return ExpectBody(model, Rule::kLife03, "nil answered", 0, reply.number);
  const Object* object = CheckReceiver(model, receiver, "a message");
  // A hook may have changed the receiver's class while the method was being looked up.
  if (frame.value != IsaOf(model, receiver)) {
    // The former class may still have cached the result.
    if (!frame.value.is_built_in())
      model.classes.at(frame.value).seen.try_emplace(frame.call.name, 0);
    return;
  }
  const bool changed = object && object->changed_class;
  model.verdict.Count(changed ? Rule::kLife19 : Rule::kClass05);
  ExpectImplementation(model, frame, frame.value, reply, std::nullopt);
}

Refusal RefuseSendSuper(const Model& model, const Call& call) {
  if (const Refusal refusal = FirstOf(RefuseUnlessHeld(model, call.target),
                                      RefuseUnlessRegistered(model, call.value))) {
    return refusal;
  }
  const Ref cls = call.target.is_instance() ? model.objects.at(call.target).cls : call.target;
  const ClassRecord& record = model.classes.at(call.value);
  return FirstOf(Unless(InheritsFrom(model, cls, call.value), "the receiver is not of that class"),
                 Unless(static_cast<bool>(record.superclass), "a root class has no super"),
                 Unless(model.classes.at(model.classes.at(cls).isa).initialization !=
                            Initialization::kNotStarted,
                        "no method of the receiver can be running before its first message"));
}

void FinishSendSuper(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  const Ref side = call.target.is_instance() ? call.value : model.classes.at(call.value).isa;
  const auto body = static_cast<Body>(reply.number);
  ExpectDispatch(model, model.classes.at(side).superclass, call.name, body == kForwarder ? 0 : body,
                 std::nullopt);
}

void FinishLookup(Model& model, Frame& frame, const Reply& reply) {
  const Ref cls = frame.call.target;
  if (!cls) return ExpectBody(model, Rule::kClass09, "answer for Nil", 0, reply.number);
  ExpectInitializedByCall(model, cls);
  ExpectImplementation(model, frame, cls, reply, Rule::kClass09);
}

void FinishFindMethod(Model& model, Frame& frame, const Reply& reply) {
  Ref cls = frame.call.target;
  Rule rule = Rule::kClass06;
  if (!cls) return ExpectBody(model, rule, "answer for Nil", 0, reply.number);
  if (frame.call.op == Op::kFindClassMethod) {
    rule = cls.kind() == Ref::kClass ? Rule::kClass07 : Rule::kClass08;
    if (cls.kind() == Ref::kClass) cls = model.classes.at(cls).isa;
  }
  model.verdict.Require(Rule::kClass05, kRecoverable, reply.well_formed, "wrong name or types",
                        "the selector and the types that the method was given");
  ExpectDispatch(model, cls, frame.call.name, static_cast<Body>(reply.number), rule);
}

void FinishResponds(Model& model, Frame& frame, const Reply& reply) {
  const Resolution resolution = Resolve(model, frame.call.target, frame.call.name);
  if (frame.call.target && !frame.call.target.is_built_in()) {
    model.classes.at(frame.call.target).seen[frame.call.name] = resolution.body();
  }
  if (resolution.doubtful) return;
  const bool expected = resolution.definitions != nullptr;
  model.verdict.Expect(Rule::kClass11, kRecoverable, expected ? "method not found" : "stray method",
                       expected, reply.number != 0);
}

Refusal RefuseList(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessRegistered(model, call.target); refusal || !call.target)
    return refusal;
  return Unless(!model.classes.at(call.target).has_doubtful_category,
                "a category came before the class");
}

std::string ShowBodies(const Model& model, const Vector<Body>& bodies) {
  std::string text;
  for (const Body body : bodies) text += (text.empty() ? "" : ", ") + ShowBody(model, body);
  return text.empty() ? "no method" : text;
}

void FinishList(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  verdict.Require(Rule::kCat12, kRecoverable, reply.well_formed, "malformed list",
                  "a null-terminated array, or null for none");
  verdict.Count(Rule::kCat14);
  // Expected, then actual.
  Map<Selector, std::pair<Vector<Body>, Vector<Body>>> lists;
  const Definitions none;
  const Definitions& own = frame.call.target ? model.classes.at(frame.call.target).methods : none;
  for (const auto& [selector, definitions] : own) {
    if (selector > kLastSelector) break;
    for (const Definition& definition : definitions)
      lists[selector].first.push_back(definition.body);
  }
  for (const Item& item : reply.items) lists[item.name].second.push_back(item.value);
  for (const auto& [selector, both] : lists) {
    const auto& [expected, actual] = both;
    const bool plain = expected.empty() ||
                       (expected.size() == 1 && own.at(selector)[0].source != Source::kCategory);
    const Rule rule = plain ? Rule::kCat12 : Rule::kCat13;
    if (!verdict.Breaks(rule, expected == actual)) continue;
    const bool reordered = std::ranges::is_permutation(expected, actual);
    return verdict.Fail(rule, kRecoverable, reordered ? "wrong order" : "wrong methods",
                        ShowBodies(model, expected), ShowBodies(model, actual));
  }
}

constexpr Semantics kSemantics[] = {
    {Op::kAddMethod, RefuseChange, nullptr, FinishAdd},
    {Op::kReplaceMethod, RefuseChange, nullptr, FinishReplace},
    {Op::kSetImplementation,
     [](const Model& model, const Call& call) {
       return RefuseHandle(model, call.target, call.name);
     },
     nullptr, FinishSetImplementation},
    {Op::kExchange,
     [](const Model& model, const Call& call) {
       return FirstOf(RefuseHandle(model, call.target, call.name),
                      RefuseHandle(model, call.value, call.other_name));
     },
     nullptr, FinishExchange},
    {Op::kSend,
     [](const Model& model, const Call& call) {
       return RefuseUnlessHeldOrDying(model, call.target);
     },
     [](Model& model, Frame& frame) { frame.value = IsaOf(model, frame.call.target); }, FinishSend},
    {Op::kSendSuper, RefuseSendSuper, nullptr, FinishSendSuper},
    {Op::kLookup, RefuseQuery, nullptr, FinishLookup},
    {Op::kFindMethod, RefuseQuery, nullptr, FinishFindMethod},
    {Op::kFindClassMethod, RefuseQuery, nullptr, FinishFindMethod},
    {Op::kResponds, RefuseQuery, nullptr, FinishResponds},
    {Op::kListMethods, RefuseList, nullptr, FinishList},
};

}  // namespace

std::span<const Semantics> MethodSemantics() { return kSemantics; }

const Definition& Resolution::winner() const {
  return *std::ranges::find(*definitions, false, &Definition::doubtful);
}

Resolution Resolve(const Model& model, Ref cls, uint16_t name, Definitions ClassRecord::* table) {
  Resolution resolution;
  while (cls && !resolution.definitions) {
    const ClassRecord& record = model.classes.at(cls);
    if (const auto* definitions = Find(record.*table, name)) {
      for (const Definition& definition : *definitions) {
        resolution.doubtful |= definition.doubtful;
        if (!definition.doubtful) resolution.definitions = definitions;
      }
      resolution.owner = cls;
    }
    cls = record.superclass;
  }
  return resolution;
}

void ExpectDispatch(Model& model, Ref cls, Selector selector, Body actual,
                    std::optional<Rule> rule) {
  Verdict& verdict = model.verdict;
  const Resolution resolution = Resolve(model, cls, selector);
  const Body expected = resolution.body();
  bool stale = false;
  if (!cls.is_built_in()) {
    const auto [seen, is_first] = model.classes.at(cls).seen.try_emplace(selector, expected);
    if (seen->second != expected) verdict.Count(Rule::kCat09);
    stale = !is_first && seen->second == actual;
    if (actual == expected) seen->second = expected;
  }
  if (resolution.doubtful && IsDoubtfulBody(model, cls, selector, actual)) return;
  if (resolution.doubtful) verdict.Count(Rule::kCat22);
  Rule blame = BlameForDispatch(model, cls, resolution, stale && actual != expected);
  // An answer that only Apple gives is no sign of a stale cache.
  stale &= !rule || InfoOf(*rule).grade == Grade::kContract;
  if (rule && (!stale || actual == expected)) blame = *rule;
  const char* symptom = stale ? "stale method" : (actual ? "wrong method" : "method not found");
  if (resolution.definitions) {
    for (const Definition& other : *resolution.definitions) {
      if (other.body == expected || other.doubtful) continue;
      const Rule precedence = PrecedenceRule(resolution.winner(), other);
      verdict.Count(precedence);
      if (other.body != actual) continue;
      blame = precedence;
      symptom = stale ? "stale method" : "hidden method won";
    }
  }
  if (!verdict.Breaks(blame, actual == expected)) return;
  verdict.Fail(blame, kRecoverable, symptom, ShowBody(model, expected), ShowBody(model, actual));
}

std::string ShowBody(const Model& model, Body body) {
  const BodyOrigin* origin = Find(model.bodies, body);
  if (!origin) return body == 0 ? "no method" : "an unknown function";
  std::string where = model.verdict.Show(origin->cls.as_class());
  if (origin->source != Source::kClass) {
    where += origin->source == Source::kCategory ? "(category " : "(addition ";
    where += std::to_string(origin->ordinal) + ")";
  }
  return (origin->cls.kind() == Ref::kMetaclass ? "+[" : "-[") + where + " " +
         SelectorName(origin->selector) + "]";
}

void OnResolve(Model& model, const Callback& callback) {
  model.verdict.Require(Rule::kClass17, kRecoverable, callback.object != kUnknownPointer,
                        "resolver sent to what is no class", "a class as the receiver");
  if (model.frames.empty()) return;
  Frame& frame = model.frames.back();
  frame.asked_resolver |= callback.detail == frame.call.name;
}

}  // namespace objcfuzz
