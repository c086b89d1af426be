// Protocols and property metadata.
#include <algorithm>

#include "oracle/class_graph.h"
#include "oracle/methods.h"

namespace objcfuzz {
namespace {

constexpr uint16_t kBaseProtocol = 1;
constexpr uint16_t kDerivedProtocol = 2;

Refusal RefuseMetadata(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessRegistered(model, call.target)) return refusal;
  for (Ref cls = call.target; cls; cls = model.classes.at(cls).superclass) {
    if (model.classes.at(cls).has_doubtful_category) return "a category came before its class";
  }
  return nullptr;
}

bool Conforms(const Model& model, Ref cls, uint16_t protocol) {
  const auto& adopted = model.classes.at(cls).protocols;
  return adopted.contains(protocol) ||
         (protocol == kBaseProtocol && adopted.contains(kDerivedProtocol));
}

void FinishConforms(Model& model, Frame& frame, const Reply& reply) {
  const bool expected = Conforms(model, frame.call.target, frame.call.name);
  model.verdict.Expect(expected ? Rule::kCat15 : Rule::kClass30, kRecoverable,
                       expected ? "protocol lost" : "conforms without adopting", expected,
                       reply.number != 0);
}

void FinishAddProtocol(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  const bool expected = !Conforms(model, call.target, call.name);
  model.verdict.Expect(Rule::kClass30, kRecoverable,
                       expected ? "protocol refused" : "protocol added twice", expected,
                       reply.number != 0);
  if (reply.number == 0) return;
  ClassRecord& record = model.classes.at(call.target);
  record.protocols.emplace(call.name, Source::kAdded);
  record.has_additions = true;
}

void RequireTerminated(Model& model, const Reply& reply) {
  model.verdict.Require(Rule::kClass32, kRecoverable, reply.well_formed, "malformed list",
                        "a null-terminated array, or null for none");
}

void FinishListProtocols(Model& model, Frame& frame, const Reply& reply) {
  RequireTerminated(model, reply);
  for (uint16_t name = 0; name <= kProtocolCount; ++name) {
    const Source* source = Find(model.classes.at(frame.call.target).protocols, name);
    const bool listed = std::ranges::find(reply.items, name, &Item::name) != reply.items.end();
    const Rule rule = source && *source == Source::kCategory ? Rule::kCat15 : Rule::kClass32;
    if (!model.verdict.Breaks(rule, listed == (source != nullptr))) continue;
    const std::string protocol = name ? "P" + std::to_string(name) : "an unknown protocol";
    model.verdict.Fail(rule, kRecoverable, listed ? "stray protocol" : "protocol not listed",
                       protocol + (listed ? " is absent" : " is listed"),
                       protocol + (listed ? " is listed" : " is absent"));
  }
}

Resolution ResolveProperty(const Model& model, const Call& call) {
  return Resolve(model, call.target, call.name, &ClassRecord::properties);
}

std::string ShowProperty(Body body) {
  return body == 0 ? "no property" : "the property with ivar v" + std::to_string(body);
}

void FinishChangeProperty(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  const Resolution found = ResolveProperty(model, call);
  const bool inherited = found.definitions && found.owner != call.target;
  if (call.op == Op::kAddProperty) {
    model.verdict.Expect(Rule::kClass31, kFatal,
                         found.definitions ? "property added twice" : "property refused",
                         !found.definitions, reply.number != 0);
  } else if (found.definitions) {
    if (inherited) model.verdict.Rely(Rule::kClass31);
    if (found.definitions->size() > 1) model.verdict.Rely(Rule::kCat16);
    model.classes.at(found.owner).properties.at(call.name).front().body = call.body;
  }
  if (found.definitions) return;
  ClassRecord& record = model.classes.at(call.target);
  record.properties[call.name] = {{call.body, Source::kAdded, Rule::kClass31}};
  record.has_additions = true;
}

Refusal RefuseReplaceProperty(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseMetadata(model, call)) return refusal;
  const Resolution found = ResolveProperty(model, call);
  return Unless(!found.definitions || !model.classes.at(found.owner).duplicated,
                "a duplicate may share the property or have a copy");
}

void FinishFindProperty(Model& model, Frame& frame, const Reply& reply) {
  const Resolution found = ResolveProperty(model, frame.call);
  Rule rule = Rule::kClass31;
  if (found.definitions && found.winner().source == Source::kCategory) rule = Rule::kCat16;
  if (!model.verdict.Breaks(rule, reply.number == found.body())) return;
  const char* symptom = reply.number != 0 ? "wrong property" : "property not found";
  if (found.definitions && found.owner != frame.call.target && reply.number == 0) {
    rule = Rule::kClass31;
    symptom = "inherited property not found";
  }
  model.verdict.Fail(rule, kRecoverable, symptom, ShowProperty(found.body()),
                     ShowProperty(static_cast<Body>(reply.number)));
}

void FinishListProperties(Model& model, Frame& frame, const Reply& reply) {
  RequireTerminated(model, reply);
  for (uint16_t name = 0; name <= kPropertyNames; ++name) {
    Vector<Body> expected;
    Vector<Body> actual;
    Rule rule = Rule::kClass32;
    if (const auto* definitions = Find(model.classes.at(frame.call.target).properties, name)) {
      for (const Definition& definition : *definitions) expected.push_back(definition.body);
      if (definitions->front().source == Source::kCategory) rule = Rule::kCat16;
    }
    for (const Item& item : reply.items) {
      if (item.name == name) actual.push_back(static_cast<Body>(item.value));
    }
    if (!model.verdict.Breaks(rule, expected == actual)) continue;
    const auto show = [&](const Vector<Body>& bodies) {
      std::string text = std::to_string(bodies.size()) + " named p" + std::to_string(name);
      for (const Body body : bodies) text += ", v" + std::to_string(body);
      return text;
    };
    return model.verdict.Fail(rule, kRecoverable, "wrong properties", show(expected), show(actual));
  }
}

constexpr Semantics kSemantics[] = {
    {Op::kAddProtocol, RefuseMetadata, nullptr, FinishAddProtocol},
    {Op::kConforms, RefuseMetadata, nullptr, FinishConforms},
    {Op::kListProtocols, RefuseMetadata, nullptr, FinishListProtocols},
    {Op::kAddProperty, RefuseMetadata, nullptr, FinishChangeProperty},
    {Op::kReplaceProperty, RefuseReplaceProperty, nullptr, FinishChangeProperty},
    {Op::kFindProperty, RefuseMetadata, nullptr, FinishFindProperty},
    {Op::kListProperties, RefuseMetadata, nullptr, FinishListProperties},
};

}  // namespace

std::span<const Semantics> MetadataSemantics() { return kSemantics; }

}  // namespace objcfuzz
