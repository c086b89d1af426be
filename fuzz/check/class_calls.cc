// Dynamic classes and the class graph.
#include <cstring>

#include "check/calls.h"
#include "check/harness_methods.h"

namespace objcfuzz {
namespace {

void BindClass(const Invocation& it, Class cls) {
  it.world.Bind(it.call.target, cls);
  it.world.creations.push_back({.cls = cls});
  ++it.world.records_left_behind;
}

// The internal call asks for a name that is taken.
Reply Allocate(const Invocation& it) {
  World& world = it.world;
  const char* name = world.NameOf(it.call.target);
  const bool transient = it.call.members & member::kTransientName;
  char* buffer = transient ? const_cast<char*>(world.Keep(name)) : nullptr;
  Class cls = it.api.objc_allocateClassPair(it.value, transient ? buffer : name, 0);
  if (transient) buffer[0] = '?';
  Reply reply{.number = reinterpret_cast<uintptr_t>(cls)};
  if (!cls || it.call.internal) return reply;
  Class meta = it.api.object_getClass(cls);
  BindClass(it, cls);
  world.Bind(it.call.target.as_metaclass(), meta);
  const MemberSpecs members = DescribeMembers(world, it.call);
  for (const auto& [side, methods] :
       {std::pair(cls, &members.instance_methods), {meta, &members.class_methods}}) {
    for (const MethodSpec& method : *methods) {
      reply.well_formed &= it.api.class_addMethod(side, it.api.sel_registerName(method.name),
                                                  method.imp, method.types) != 0;
    }
  }
  return reply;
}

Reply DisposeClass(const Invocation& it) {
  it.api.objc_disposeClassPair(it.target);
  std::erase_if(it.world.creations,
                [&](const Creation& creation) { return creation.cls == it.target; });
  return {};
}

Reply Duplicate(const Invocation& it) {
  Class cls = it.api.objc_duplicateClass(it.value, it.world.NameOf(it.call.target), 0);
  if (cls) BindClass(it, cls);
  it.world.custom_counting[it.call.target.index()] =
      it.world.custom_counting[it.call.value.index()];
  return {.number = reinterpret_cast<uintptr_t>(cls)};
}

Reply SetSuperclass(const Invocation& it) {
  Class former = it.api.class_setSuperclass(it.target, it.value);
  it.world.creations.push_back({.cls = it.target, .former_superclass = former});
  return it.Returned(former);
}

Reply Graph(const Invocation& it) {
  Reply reply{.ref = it.world.Identify(it.api.object_getClass(it.target))};
  if (!it.call.target.is_class_or_metaclass()) return reply;
  it.storage.items = {{.cls = it.world.Identify(it.api.class_getSuperclass(it.target))}};
  reply.items = it.storage.items;
  reply.number = it.api.class_isMetaClass(it.target) != 0;
  // Asking a metaclass its name may give it an rwe, which the model does not follow.
  if (it.call.target.kind() == Ref::kClass) {
    const char* name = it.api.class_getName(it.target);
    reply.well_formed = name && std::strcmp(name, it.world.NameOf(it.call.target)) == 0;
  }
  return reply;
}

Reply InspectClass(const Invocation& it) {
  ClassInfo info{};
  it.api.objcref_inspectClass(it.target, &info);
  it.storage.class_facts = {info.realized,
                            info.initialized,
                            info.has_rwe,
                            info.method_lists_are_array,
                            info.method_list_count,
                            info.parked_category_count,
                            info.cached_selector_count};
  std::vector<Item>& children = it.storage.items;
  children.clear();
  for (Class child = info.first_subclass; child && children.size() <= kMaxClasses;
       child = info.next_sibling) {
    it.api.objcref_inspectClass(child, &info);
    children.push_back({.value = info.realized, .cls = it.world.Identify(child)});
  }
  return {.items = children, .class_facts = &it.storage.class_facts};
}

constexpr Caller kCallers[] = {
    {Op::kImage,
     [](const Invocation& it) {
       it.world.creations.back().image->Load();
       return Reply{};
     }},
    {Op::kAllocateClass, Allocate},
    {Op::kDynamicClass, Allocate},
    {Op::kRegisterClass,
     [](const Invocation& it) {
       it.api.objc_registerClassPair(it.target);
       return Reply{};
     }},
    {Op::kDisposeClass, DisposeClass},
    {Op::kDuplicateClass, Duplicate},
    {Op::kSetSuperclass, SetSuperclass},
    {Op::kFindClass,
     [](const Invocation& it) {
       return it.Returned(it.api.objc_lookUpClass(it.world.NameOf(it.call.target)));
     }},
    {Op::kGraph, Graph},
    {Op::kKindOf,
     [](const Invocation& it) {
       return Reply{.number = it.api.objc_opt_isKindOfClass(it.target, it.value) != 0};
     }},
    {Op::kInspectClass, InspectClass},
};

}  // namespace

std::span<const Caller> ClassCallers() { return kCallers; }

}  // namespace objcfuzz
