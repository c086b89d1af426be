// Messages, lookups and changes to methods.
#include <cstring>

#include "check/bodies.h"
#include "check/calls.h"
#include "check/harness_methods.h"

namespace objcfuzz {
namespace {

Sel SelectorOf(const Invocation& it) { return it.world.SelectorOf(it.call.name); }
Imp NewFunction(const Invocation& it) { return Bodies::Define(it.call.body, it.call.name); }
Reply ReturnedFunction(Imp imp) { return {.number = Bodies::Identify(imp)}; }
Reply Answered(Bool answer) { return {.number = answer != 0}; }

Reply Run(Imp imp, const Invocation& it) {
  return {.number = reinterpret_cast<MethodFunction>(imp)(it.target, SelectorOf(it), nullptr)};
}

Reply Send(const Invocation& it) {
  if (it.call.mode_as<Dispatch>() == Dispatch::kMessageSend) {
    return {.number = it.api.objc_msgSend(it.target, SelectorOf(it))};
  }
  return Run(it.api.objc_msg_lookup(it.target, SelectorOf(it)), it);
}

Reply SendSuper(const Invocation& it) {
  Class side = it.call.target.is_instance() ? it.value : it.api.object_getClass(it.value);
  Super super{it.target, it.api.class_getSuperclass(side)};
  if (it.call.mode_as<Dispatch>() == Dispatch::kMessageSend) {
    return {.number = it.api.objc_msgSendSuper(&super, SelectorOf(it))};
  }
  return Run(it.api.objc_msg_lookup_super(&super, SelectorOf(it)), it);
}

Reply Exchange(const Invocation& it) {
  Method first = it.api.class_getInstanceMethod(it.target, SelectorOf(it));
  Method second = it.api.class_getInstanceMethod(it.value, it.world.SelectorOf(it.call.other_name));
  it.api.method_exchangeImplementations(first, second);
  return {.well_formed = first && second};
}

template <auto kFind>
Reply FindMethod(const Invocation& it) {
  Method method = (it.api.*kFind)(it.target, SelectorOf(it));
  if (!method) return {};
  const char* types =
      it.api.method_getTypeEncoding ? it.api.method_getTypeEncoding(method) : kMethodTypes;
  return {.number = Bodies::Identify(it.api.method_getImplementation(method)),
          .well_formed = it.world.NumberOf(it.api.method_getName(method)) == it.call.name &&
                         types && std::strcmp(types, kMethodTypes) == 0};
}

Reply ListMethods(const Invocation& it) {
  std::vector<Item>& items = it.storage.items;
  items.clear();
  const bool well_formed =
      VisitCopiedList(it.api.class_copyMethodList, it.target, [&](Method method) {
        const Selector number = it.world.NumberOf(it.api.method_getName(method));
        if (number != 0)
          items.push_back({number, Bodies::Identify(it.api.method_getImplementation(method))});
      });
  return {.well_formed = well_formed, .items = items};
}

constexpr Caller kCallers[] = {
    {Op::kAddMethod,
     [](const Invocation& it) {
       return Answered(
           it.api.class_addMethod(it.target, SelectorOf(it), NewFunction(it), kMethodTypes));
     }},
    {Op::kReplaceMethod,
     [](const Invocation& it) {
       return ReturnedFunction(
           it.api.class_replaceMethod(it.target, SelectorOf(it), NewFunction(it), kMethodTypes));
     }},
    {Op::kSetImplementation,
     [](const Invocation& it) {
       Method method = it.api.class_getInstanceMethod(it.target, SelectorOf(it));
       return ReturnedFunction(it.api.method_setImplementation(method, NewFunction(it)));
     }},
    {Op::kExchange, Exchange},
    {Op::kSend, Send},
    {Op::kSendSuper, SendSuper},
    {Op::kLookup,
     [](const Invocation& it) {
       return ReturnedFunction(it.api.class_getMethodImplementation(it.target, SelectorOf(it)));
     }},
    {Op::kFindMethod, FindMethod<&Api::class_getInstanceMethod>},
    {Op::kFindClassMethod, FindMethod<&Api::class_getClassMethod>},
    {Op::kResponds,
     [](const Invocation& it) {
       return Answered(it.api.class_respondsToSelector(it.target, SelectorOf(it)));
     }},
    {Op::kListMethods, ListMethods},
};

}  // namespace

std::span<const Caller> MethodCallers() { return kCallers; }

}  // namespace objcfuzz
