// Ivars, protocols and property metadata.
#include <string>

#include "check/calls.h"
#include "script/tokens.h"

namespace objcfuzz {
namespace {

constexpr const char* kIvars[kIvarNames + 1] = {"", "i1", "i2", "i3", "i4"};
constexpr const char* kProperties[kPropertyNames + 1] = {"", "p1", "p2", "p3"};

// 0 for a name that the harness did not give.
uint32_t NumberIn(std::string_view prefix, const char* name) {
  return NumberAfter(prefix, name ? name : "").value_or(0);
}

// Visits the target and each of its ancestors that the script defined.
template <typename Visit>
void ForEachScriptClass(const Invocation& it, Visit visit) {
  for (Class cls = it.target; cls; cls = it.api.class_getSuperclass(cls)) {
    const Ref ref = it.world.Identify(cls);
    if (ref.kind() != Ref::kClass || ref.is_built_in()) break;
    visit(cls, ref);
  }
}

Reply AddIvar(const Invocation& it) {
  const IvarShape& shape = kIvarShapes[it.call.mode];
  return {.number = it.api.class_addIvar(it.target, kIvars[it.call.name], shape.size,
                                         shape.alignment_log2, shape.types) != 0};
}

Reply FindIvar(const Invocation& it) {
  Ivar wanted = it.api.class_getInstanceVariable(it.target, kIvars[it.call.name]);
  if (!wanted) return {};
  Reply reply{.ref = kUnknownPointer};
  if (NumberIn("i", it.api.ivar_getName(wanted)) != it.call.name) return reply;
  ForEachScriptClass(it, [&](Class cls, Ref ref) {
    VisitCopiedList(it.api.class_copyIvarList, cls, [&](Ivar ivar) {
      if (ivar == wanted && reply.ref == kUnknownPointer) reply.ref = ref;
    });
  });
  return reply;
}

Reply ListIvars(const Invocation& it) {
  std::vector<Item>& items = it.storage.items;
  items.clear();
  Reply reply{.number = it.api.class_getInstanceSize(it.target)};
  ForEachScriptClass(it, [&](Class cls, Ref ref) {
    reply.well_formed &= VisitCopiedList(it.api.class_copyIvarList, cls, [&](Ivar ivar) {
      const uint32_t name = NumberIn("i", it.api.ivar_getName(ivar));
      if (name != 0)
        items.push_back({name, static_cast<uint32_t>(it.api.ivar_getOffset(ivar)), ref});
    });
  });
  reply.items = items;
  return reply;
}

template <auto kFunction>
Reply WithProtocol(const Invocation& it) {
  return {.number = (it.api.*kFunction)(it.target, it.world.protocols[it.call.name]) != 0};
}

Reply ListProtocols(const Invocation& it) {
  std::vector<Item>& items = it.storage.items;
  items.clear();
  const bool well_formed =
      VisitCopiedList(it.api.class_copyProtocolList, it.target, [&](Protocol protocol) {
        items.push_back({NumberIn("FuzzP", it.api.protocol_getName(protocol))});
      });
  return {.well_formed = well_formed, .items = items};
}

Reply AddOrReplaceProperty(const Invocation& it) {
  const PropertyAttribute attributes[] = {{"T", "i"}, {"V", it.world.IvarNameOf(it.call.body)}};
  const char* name = kProperties[it.call.name];
  if (it.call.op == Op::kAddProperty) {
    return {.number =
                it.api.class_addProperty(it.target, name, attributes, std::size(attributes)) != 0};
  }
  it.api.class_replaceProperty(it.target, name, attributes, std::size(attributes));
  return {};
}

Item Describe(const Api& api, Property property) {
  char* ivar = api.property_copyAttributeValue(property, "V");
  const uint32_t body = NumberIn("v", ivar);
  std::free(ivar);
  return {NumberIn("p", api.property_getName(property)), body != 0 ? body : kForwarder};
}

Reply FindProperty(const Invocation& it) {
  Property property = it.api.class_getProperty(it.target, kProperties[it.call.name]);
  if (!property) return {};
  const Item item = Describe(it.api, property);
  return {.number = item.name == it.call.name ? item.value : kForwarder};
}

Reply ListProperties(const Invocation& it) {
  std::vector<Item>& items = it.storage.items;
  items.clear();
  const bool well_formed =
      VisitCopiedList(it.api.class_copyPropertyList, it.target,
                      [&](Property property) { items.push_back(Describe(it.api, property)); });
  return {.well_formed = well_formed, .items = items};
}

constexpr Caller kCallers[] = {
    {Op::kAddIvar, AddIvar},
    {Op::kFindIvar, FindIvar},
    {Op::kListIvars, ListIvars},
    {Op::kAddProtocol, WithProtocol<&Api::class_addProtocol>},
    {Op::kConforms, WithProtocol<&Api::class_conformsToProtocol>},
    {Op::kListProtocols, ListProtocols},
    {Op::kAddProperty, AddOrReplaceProperty},
    {Op::kReplaceProperty, AddOrReplaceProperty},
    {Op::kFindProperty, FindProperty},
    {Op::kListProperties, ListProperties},
};

}  // namespace

std::span<const Caller> MetadataCallers() { return kCallers; }

}  // namespace objcfuzz
