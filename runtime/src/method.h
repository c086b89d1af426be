// Method lists: preparing, searching and changing them.
#pragma once

#include "class.h"

namespace objcref {

// Registers the selectors of a compiled list, which may be null, and sorts it.
void PrepareMethodList(MethodList* list);

// The first entry with the selector, in a prepared list that may be null.
Method FindInMethodList(MethodList* list, SEL selector);

// The class must be realized.
Method FindOwnMethodLocked(Class cls, SEL selector);
Method FindMethodLocked(Class cls, SEL selector);
void AddMethodLocked(Class cls, SEL selector, IMP imp, const char* types);

template <typename Result, typename... Arguments>
Result Call(Method method, id receiver, Arguments... arguments) {
  auto* function = reinterpret_cast<Result (*)(id, SEL, Arguments...)>(AtomicLoad(method->imp));
  return function(receiver, method->name, arguments...);
}

}  // namespace objcref
