#include "protocol.h"

#include <cstring>

#include "class.h"
#include "hash_map.h"
#include "method.h"
#include "property.h"
#include "selector.h"

namespace objcref {
namespace {

HashMap<Name, Protocol*, 8> protocols_by_name;
// The API has no way to dispose of a protocol made at run time.
Arena dynamic_protocols;

Protocol* FindProtocolLocked(const char* name) {
  auto* entry = protocols_by_name.Find(Name::Of(name));
  return entry ? entry->value : nullptr;
}

void NameProtocolLocked(Protocol* protocol) {
  Protocol*& named = protocols_by_name.FindOrInsert(Name::Of(protocol->name)).value;
  if (!named) named = protocol;
}

// The first non-null result of `search` on the protocol or one that it inherits.
template <typename Search>
auto SearchInheritedLocked(Protocol* protocol, Search search) -> decltype(search(protocol)) {
  auto found = search(protocol);
  ForEachEntry(protocol->protocols, [&](Protocol* inherited) {
    if (!found) found = SearchInheritedLocked(CanonicalProtocolLocked(inherited), search);
  });
  return found;
}

bool ConformsLocked(Protocol* protocol, Protocol* wanted) {
  return SearchInheritedLocked(protocol, [=](Protocol* candidate) {
    return std::strcmp(candidate->name, wanted->name) == 0;
  });
}

bool ClassConformsLocked(Class cls, Protocol* wanted) {
  RealizeLocked(cls);
  for (ProtocolList* list : ProtocolListsLocked(cls)) {
    if (FindEntry(list, [=](Protocol* own) { return ConformsLocked(own, wanted); })) return true;
  }
  return false;
}

bool CheckUnderConstruction(Protocol* protocol, const char* function) {
  if (protocol->flags & Protocol::kUnderConstruction) return true;
  Warn("%s: protocol %s is not under construction", function, protocol->name);
  return false;
}

MethodList*& MethodsOf(Protocol* protocol, BOOL required, BOOL instance) {
  return protocol->methods[required ? 0 : 1][instance ? 0 : 1];
}

PropertyList*& PropertiesOf(Protocol* protocol, BOOL instance) {
  return instance ? protocol->instance_properties : protocol->class_properties;
}

objc_method_description Describe(const objc_method& method) {
  return {method.name, const_cast<char*>(method.types)};
}

}  // namespace

void ReadProtocolLocked(Protocol* protocol) {
  protocol->isa = &protocol_class;
  // These lists stay unsorted, in step with the extended method types.
  for (auto& lists : protocol->methods) {
    for (MethodList* list : lists) {
      ForEachEntry(list, [](objc_method& method) { RegisterInPlace(method.name); });
    }
  }
  NameProtocolLocked(protocol);
}

void ForgetProtocolLocked(Protocol* protocol) {
  auto* entry = protocols_by_name.Find(Name::Of(protocol->name));
  if (entry && entry->value == protocol) protocols_by_name.Erase(entry);
}

Protocol* CanonicalProtocolLocked(Protocol* protocol) {
  Protocol* const named = FindProtocolLocked(protocol->name);
  return named ? named : protocol;
}

}  // namespace objcref

using namespace objcref;

Protocol* objc_getProtocol(const char* name) {
  if (!name) return nullptr;
  const RuntimeGuard guard;
  return FindProtocolLocked(name);
}

Protocol** objc_copyProtocolList(unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Protocol*>(
      count, [](auto add) { protocols_by_name.ForEach([&](auto& entry) { add(entry.value); }); });
}

Protocol* objc_allocateProtocol(const char* name) {
  if (!name) return nullptr;
  const RuntimeGuard guard;
  if (FindProtocolLocked(name)) return nullptr;
  auto* protocol = dynamic_protocols.New<Protocol>();
  *protocol = {.isa = &protocol_class,
               .name = dynamic_protocols.Copy(name),
               .size = sizeof(Protocol),
               .flags = Protocol::kUnderConstruction};
  return protocol;
}

void objc_registerProtocol(Protocol* protocol) {
  const RuntimeGuard guard;
  if (!protocol || !CheckUnderConstruction(protocol, __func__)) return;
  protocol->flags &= ~Protocol::kUnderConstruction;
  NameProtocolLocked(protocol);
}

BOOL class_addProtocol(Class cls, Protocol* protocol) {
  if (!cls || !protocol) return NO;
  const RuntimeGuard guard;
  if (ClassConformsLocked(cls, protocol)) return NO;
  AttachEntryLocked(cls, &ClassRwe::protocols, protocol);
  return YES;
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
  const RuntimeGuard guard;
  return ToBool(cls && protocol && ClassConformsLocked(cls, protocol));
}

Protocol** class_copyProtocolList(Class cls, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Protocol*>(count, [&](auto add) {
    if (!cls) return;
    RealizeLocked(cls);
    for (ProtocolList* list : ProtocolListsLocked(cls)) {
      ForEachEntry(list, [&](Protocol* protocol) { add(CanonicalProtocolLocked(protocol)); });
    }
  });
}

const char* protocol_getName(Protocol* protocol) { return protocol ? protocol->name : "nil"; }

BOOL protocol_isEqual(Protocol* first, Protocol* second) {
  return ToBool(first == second || (first && second && !std::strcmp(first->name, second->name)));
}

BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other) {
  const RuntimeGuard guard;
  return ToBool(protocol && other && ConformsLocked(protocol, other));
}

void protocol_addProtocol(Protocol* protocol, Protocol* inherited) {
  const RuntimeGuard guard;
  if (!protocol || !inherited || !CheckUnderConstruction(protocol, __func__)) return;
  // Inheriting only from finished protocols rules out cycles.
  if (inherited->flags & Protocol::kUnderConstruction) {
    return Warn("protocol_addProtocol: protocol %s is not registered", inherited->name);
  }
  Append(dynamic_protocols, protocol->protocols, inherited);
}

Protocol** protocol_copyProtocolList(Protocol* protocol, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Protocol*>(count, [&](auto add) {
    ForEachEntry(protocol ? protocol->protocols : nullptr,
                 [&](Protocol* inherited) { add(CanonicalProtocolLocked(inherited)); });
  });
}

void protocol_addMethodDescription(Protocol* protocol, SEL selector, const char* types,
                                   BOOL required, BOOL instance) {
  const RuntimeGuard guard;
  if (!protocol || !CheckUnderConstruction(protocol, __func__)) return;
  Append(dynamic_protocols, MethodsOf(protocol, required, instance),
         {selector, dynamic_protocols.Copy(types ? types : "")});
}

objc_method_description protocol_getMethodDescription(Protocol* protocol, SEL selector,
                                                      BOOL required, BOOL instance) {
  if (!protocol) return {};
  const RuntimeGuard guard;
  Method method = SearchInheritedLocked(protocol, [=](Protocol* candidate) {
    return FindInMethodList(MethodsOf(candidate, required, instance), selector);
  });
  return method ? Describe(*method) : objc_method_description{};
}

objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol, BOOL required,
                                                            BOOL instance, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<objc_method_description>(count, [&](auto add) {
    ForEachEntry(protocol ? MethodsOf(protocol, required, instance) : nullptr,
                 [&](const objc_method& method) { add(Describe(method)); });
  });
}

// The records have no place for optional properties.
void protocol_addProperty(Protocol* protocol, const char* name,
                          const objc_property_attribute_t* attributes, unsigned count,
                          BOOL required, BOOL instance) {
  const RuntimeGuard guard;
  if (!protocol || !name || !required || !CheckUnderConstruction(protocol, __func__)) return;
  Append(dynamic_protocols, PropertiesOf(protocol, instance),
         {dynamic_protocols.Copy(name), JoinAttributes(dynamic_protocols, attributes, count)});
}

objc_property_t protocol_getProperty(Protocol* protocol, const char* name, BOOL required,
                                     BOOL instance) {
  if (!protocol || !name || !required) return nullptr;
  const RuntimeGuard guard;
  return SearchInheritedLocked(protocol, [=](Protocol* candidate) {
    return FindNamed(PropertiesOf(candidate, instance), name);
  });
}

objc_property_t* protocol_copyPropertyList2(Protocol* protocol, unsigned* count, BOOL required,
                                            BOOL instance) {
  const RuntimeGuard guard;
  return CopyList<objc_property_t>(count, [&](auto add) {
    ForEachEntry(protocol && required ? PropertiesOf(protocol, instance) : nullptr,
                 [&](objc_property& property) { add(&property); });
  });
}

objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned* count) {
  return protocol_copyPropertyList2(protocol, count, YES, YES);
}
