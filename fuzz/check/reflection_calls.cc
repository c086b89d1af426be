// Names, versions, the class list, protocol objects, property attributes, and the runtime's hooks.
#include <algorithm>
#include <cstring>

#include "check/harness_methods.h"
#include "check/questions.h"

namespace objcfuzz {
namespace {

bool Equal(const char* text, std::string_view wanted) { return text && text == wanted; }

// The items of a list that a runtime has copied, which is then freed.
template <typename Entry, typename... Parameter, typename... Argument>
std::vector<Entry> Copied(Entry* (*copy)(Parameter...), Argument... arguments) {
  unsigned count = 0;
  Entry* list = copy(arguments..., &count);
  std::vector<Entry> entries(list, list + (list ? count : 0));
  std::free(static_cast<void*>(list));
  return entries;
}

// The reply's number says how many lists the runtime has.
Reply ListClasses(const Invocation& it) {
  const int count = it.api.objc_getClassList(nullptr, 0);
  std::vector<Class> classes(count);
  Reply reply{.number = 1, .well_formed = it.api.objc_getClassList(classes.data(), count) == count};
  std::vector<Class> half(count / 2 + 1);
  it.api.objc_getClassList(half.data(), count / 2);
  reply.well_formed &= half.back() == nullptr;
  if (it.api.objc_copyClassList) {
    std::ranges::copy(Copied(it.api.objc_copyClassList), std::back_inserter(classes));
    ++reply.number;
  }
  it.storage.items.clear();
  for (Class cls : classes) {
    // Another class may have the address of one that the script disposed of.
    const Ref ref = it.world.Identify(cls);
    if (ref.kind() == Ref::kClass && Equal(it.api.class_getName(cls), it.world.NameOf(ref))) {
      it.storage.items.push_back({.cls = ref});
    }
  }
  reply.items = it.storage.items;
  return reply;
}

Reply SetVersion(const Invocation& it) {
  Questions questions(it);
  questions.Note("version before", it.api.class_getVersion(it.target));
  it.api.class_setVersion(it.target, it.call.count);
  questions.Note("version after", it.api.class_getVersion(it.target));
  return questions.Done();
}

Reply Names(const Invocation& it) {
  const Api& api = it.api;
  Questions questions(it);
  if (!it.target) {
    const char* name = api.class_getName(nullptr);
    questions.Note("the name of Nil is \"nil\" or empty", Equal(name, "nil") || Equal(name, ""));
    return questions.Done();
  }
  Class isa = api.object_getClass(it.target);
  if (it.call.target.kind() == Ref::kClass) {
    const char* name = it.world.NameOf(it.call.target);
    questions.Note("objc_getClass", api.objc_getClass(name));
    questions.Note("objc_getRequiredClass", api.objc_getRequiredClass(name));
    if (api.objc_getMetaClass) questions.Note("objc_getMetaClass", api.objc_getMetaClass(name));
  } else if (api.object_getIndexedIvars) {
    questions.Note("indexed ivars follow the instance",
                   api.object_getIndexedIvars(it.target) ==
                       static_cast<char*>(it.target) + api.class_getInstanceSize(isa));
  }
  if (api.object_isClass) questions.Note("object_isClass", api.object_isClass(it.target));
  questions.Note("object_getClassName names its class",
                 Equal(api.object_getClassName(it.target), api.class_getName(isa)));
  return questions.Done();
}

Reply Selectors(const Invocation& it) {
  Sel first = it.world.SelectorOf(it.call.name);
  // At an address of its own.
  const std::string other = it.world.NameOf(it.call.other_name);
  it.world.SelectorOf(it.call.other_name);
  Questions questions(it);
  questions.Note("sel_registerName",
                 it.api.sel_isEqual(first, it.api.sel_registerName(other.c_str())));
  // Perhaps for the first time, and from a buffer that does not last.
  const std::string name = other + ":";
  std::string buffer = name;
  Sel registered = it.api.sel_registerName(buffer.c_str());
  buffer.front() = '?';
  questions.Note("the name is copied", Equal(it.api.sel_getName(registered), name));
  if (it.api.sel_getUid) {
    questions.Note("sel_getUid", it.api.sel_isEqual(first, it.api.sel_getUid(other.c_str())));
  }
  return questions.Done();
}

// A protocol has four lists of methods, and list n may have the selector m(n+1).
constexpr int kMethodLists = 4;
Bool IsRequired(int list) { return static_cast<Bool>(list < 2); }
Bool IsInstanceSide(int list) { return static_cast<Bool>(list % 2 == 0); }

// No runtime can forget a protocol, so a process makes each at most once.
Protocol DefineProtocol(const Invocation& it, const char* name) {
  const Api& api = it.api;
  if (Protocol known = api.objc_getProtocol(name)) return known;
  Protocol made = api.objc_allocateProtocol(name);
  for (int list = 0; list < kMethodLists; ++list) {
    if (!(it.call.members >> list & 1)) continue;
    api.protocol_addMethodDescription(made, it.world.SelectorOf(list + 1), kMethodTypes,
                                      IsRequired(list), IsInstanceSide(list));
  }
  const PropertyAttribute type{"T", "i"};
  if (it.call.members & protocol::kProperty) api.protocol_addProperty(made, "p1", &type, 1, 1, 1);
  if (it.call.members & protocol::kInherits) api.protocol_addProtocol(made, it.world.protocols[2]);
  api.objc_registerProtocol(made);
  return made;
}

void AskProtocolMethods(const Invocation& it, Protocol asked, Questions& questions) {
  int found = 0;
  int listed = 0;
  for (int list = 0; list < kMethodLists; ++list) {
    const auto is_its_method = [&](const MethodDescription& method) {
      return method.name && it.world.NumberOf(method.name) == list + 1;
    };
    const Bool required = IsRequired(list);
    const Bool instance = IsInstanceSide(list);
    for (Selector name = 1; name <= kMethodLists; ++name) {
      const MethodDescription method = it.api.protocol_getMethodDescription(
          asked, it.world.SelectorOf(name), required, instance);
      if (method.name) found |= 1 << (is_its_method(method) ? list : kMethodLists);
    }
    for (const auto& method :
         Copied(it.api.protocol_copyMethodDescriptionList, asked, required, instance)) {
      listed += 1 << (is_its_method(method) ? list : kMethodLists);
    }
  }
  questions.Note("methods found", found);
  questions.Note("methods listed", listed);
}

Reply AskProtocol(const Invocation& it) {
  const Api& api = it.api;
  const std::string name = "FuzzProtocol" + std::to_string(it.call.members);
  Protocol asked = DefineProtocol(it, name.c_str());
  const auto& others = it.world.protocols;
  Questions questions(it);
  if (it.world.subject.features().Has(Feature::kNSObject)) {
    api.objc_release(api.objc_autorelease(api.objc_retain(asked)));
    questions.Note("outlives a release", Equal(api.protocol_getName(asked), name));
  }
  questions.Note("found by name", api.objc_getProtocol(name.c_str()) == asked);
  questions.Note("listed", std::ranges::count(Copied(api.objc_copyProtocolList), asked) == 1);
  questions.Note("name given twice", api.objc_allocateProtocol(name.c_str()) != nullptr);
  questions.Note("equal to itself alone",
                 api.protocol_isEqual(asked, asked) && !api.protocol_isEqual(asked, others[2]));
  questions.Note("conforms to P1", api.protocol_conformsToProtocol(asked, others[1]));
  questions.Note("conforms to P3", api.protocol_conformsToProtocol(asked, others[3]));
  questions.Note("protocols listed", Copied(api.protocol_copyProtocolList, asked).size());
  questions.Note("property found", api.protocol_getProperty(asked, "p1", 1, 1) != nullptr);
  questions.Note("properties listed", Copied(api.protocol_copyPropertyList, asked).size());
  AskProtocolMethods(it, asked, questions);
  return questions.Done();
}

Reply Attributes(const Invocation& it) {
  // In the order of their words, after the type.
  constexpr PropertyAttribute kAttributes[] = {{"R", ""},       {"C", ""},       {"N", ""},
                                               {"G", "read"},   {"S", "write:"}, {"V", "_p1"},
                                               {"Long", "name"}};
  const Api& api = it.api;
  std::vector<PropertyAttribute> given{{"T", "@"}};
  for (size_t bit = 0; bit < std::size(kAttributes); ++bit) {
    if (it.call.members >> bit & 1) given.push_back(kAttributes[bit]);
  }
  const ScratchClass scratch(it.world, it.world.PointerOf(kRootClass));
  Class cls = scratch.Register();
  api.class_addProperty(cls, "p1", given.data(), given.size());
  Property property = api.class_getProperty(cls, "p1");
  const auto same = [](const PropertyAttribute& first, const PropertyAttribute& second) {
    return Equal(first.name, second.name) &&
           Equal(first.value ? first.value : "", second.value ? second.value : "");
  };
  const auto is_found = [&](const PropertyAttribute& attribute) {
    const std::unique_ptr<char, decltype(&std::free)> value(
        api.property_copyAttributeValue(property, attribute.name), std::free);
    return Equal(value.get(), attribute.value);
  };
  const auto is_in_text = [&](const PropertyAttribute& attribute) {
    const char* text = api.property_getAttributes(property);
    return text && std::strstr(text, attribute.name) && std::strstr(text, attribute.value);
  };
  Questions questions(it);
  unsigned count = 0;
  // The list's strings may lie in its own block.
  PropertyAttribute* list = api.property_copyAttributeList(property, &count);
  questions.Note("the list has the attributes that were given",
                 std::ranges::is_permutation(given, std::span(list, list ? count : 0), same));
  std::free(list);
  questions.Note("each is found by name", std::ranges::all_of(given, is_found));
  questions.Note("the text has each value", std::ranges::all_of(given, is_in_text));
  return questions.Done();
}

// Each hook that runs appends its digit.
struct {
  SetHook previous[3];
  int64_t order;
} set_hooks;

template <int kNumber>
void NumberedHook(Id owner, const void* key, Id value, uintptr_t policy) {
  set_hooks.order = set_hooks.order * 10 + kNumber;
  set_hooks.previous[kNumber](owner, key, value, policy);
}

Reply HookSet(const Invocation& it) {
  set_hooks.order = 0;
  it.api.objc_setHook_setAssociatedObject(NumberedHook<1>, &set_hooks.previous[1]);
  it.api.objc_setHook_setAssociatedObject(NumberedHook<2>, &set_hooks.previous[2]);
  it.api.objc_setAssociatedObject(it.world.PointerOf(kRootClass), &set_hooks, nullptr, 0);
  it.api.objc_setHook_setAssociatedObject(set_hooks.previous[1], &set_hooks.previous[0]);
  Questions questions(it);
  questions.Note("hooks that ran, in order", set_hooks.order);
  return questions.Done();
}

Reply MustAbort(const Invocation& it) {
  Class receiver = it.world.PointerOf(kObjectClass);
  Sel missing = it.api.sel_registerName("neverImplemented");
  const bool aborted = Aborts(it.world, [&] {
    switch (it.call.mode_as<FatalCall>()) {
      case FatalCall::kUnforwardedSend:
        it.world.subject.SetForwarder(nullptr);
        it.api.objc_msgSend(receiver, missing);
        break;
      case FatalCall::kDoesNotRecognize:
        Questions(it).Send<void>(receiver, "doesNotRecognizeSelector:", missing);
        break;
      case FatalCall::kRequiredClass:
        it.api.objc_getRequiredClass("FuzzNeverDefined");
        break;
      case FatalCall::kEnumerationMutation:
        it.api.objc_enumerationMutation(receiver);
    }
  });
  InstallHarnessMethods(it.world);
  return {.well_formed = aborted};
}

// The two objects are near enough to share a lock, or not, as the count has it.
Reply CopyCppObject(const Invocation& it) {
  std::vector<int> objects(it.call.count + 1);
  objects.back() = 1;
  it.api.objc_copyCppObjectAtomic(
      &objects.front(), &objects.back(),
      [](void* to, const void* from) { *static_cast<int*>(to) += *static_cast<const int*>(from); });
  Questions questions(it);
  questions.Note("copies made", objects.front());
  return questions.Done();
}

constexpr Caller kCallers[] = {
    {Op::kListClasses, ListClasses},
    {Op::kSetVersion, SetVersion},
    {Op::kNames, Names},
    {Op::kSelectors, Selectors},
    {Op::kProtocol, AskProtocol},
    {Op::kAttributes, Attributes},
    {Op::kHookSet, HookSet},
    {Op::kMustAbort, MustAbort},
    {Op::kCopyCppObject, CopyCppObject},
};

}  // namespace

std::span<const Caller> ReflectionCallers() { return kCallers; }

}  // namespace objcfuzz
