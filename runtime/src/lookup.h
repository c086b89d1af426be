// From a receiver and a selector to a method: cache, +initialize, lists, resolvers, forwarding.
#pragma once

#include "cache.h"
#include "method.h"
#include "object.h"
#include "selector.h"

namespace objcref {

// The method that a send would run, which may stand for a miss. The receiver may be nil.
[[gnu::cold, gnu::noinline]] Method LookUpUncached(Class cls, SEL selector, id receiver);

[[gnu::cold, gnu::noinline]] IMP ImpUncached(Class cls, SEL selector, id receiver);

inline IMP ImpFor(Class cls, SEL selector, id receiver) {
  const IMP imp = FindCachedImp(cls, selector);
  return imp ? imp : ImpUncached(cls, selector, receiver);
}

// Searches the lists alone: no +initialize, no resolver, and null for a miss.
Method FindMethod(Class cls, SEL selector);

// Sends a known selector to an object of class `cls`.
template <typename Result, typename... Arguments>
Result SendAs(Class cls, id receiver, const char* selector, Arguments... arguments) {
  SEL name = Selector(selector);
  auto* function = reinterpret_cast<Result (*)(id, SEL, Arguments...)>(ImpFor(cls, name, receiver));
  return function(receiver, name, arguments...);
}

// The receiver must not be nil.
inline Class ReceiverClass(id receiver) {
  Class cls = ClassOf(receiver);
  if (!cls) Fatal("message sent to %p, which has no class", static_cast<void*>(receiver));
  return cls;
}

template <typename... Arguments>
id Send(id receiver, const char* selector, Arguments... arguments) {
  return receiver ? SendAs<id>(ReceiverClass(receiver), receiver, selector, arguments...) : nil;
}

}  // namespace objcref
