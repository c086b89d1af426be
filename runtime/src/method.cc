#include "method.h"

#include <objc/message.h>

#include <cstdlib>

#include "cache.h"
#include "selector.h"
#include "traits.h"

namespace objcref {
namespace {

// Sorting a short list in place costs less than allocating for qsort.
constexpr uint32_t kLongestInsertionSort = 32;

void InsertionSort(Method methods, uint32_t count) {
  for (uint32_t next = 1; next < count; ++next) {
    const objc_method method = methods[next];
    uint32_t i = next;
    for (; i > 0 && method.name < methods[i - 1].name; --i) methods[i] = methods[i - 1];
    methods[i] = method;
  }
}

void StableSortByName(Method methods, uint32_t count) {
  if (count <= kLongestInsertionSort) return InsertionSort(methods, count);
  struct Ranked {
    objc_method method;
    uint32_t position;
  };
  auto* const ranked = Allocate<Ranked>(count);
  for (uint32_t i = 0; i < count; ++i) ranked[i] = {methods[i], i};
  std::qsort(ranked, count, sizeof(Ranked), [](const void* first, const void* second) {
    const auto& a = *static_cast<const Ranked*>(first);
    const auto& b = *static_cast<const Ranked*>(second);
    if (a.method.name != b.method.name) return a.method.name < b.method.name ? -1 : 1;
    return a.position < b.position ? -1 : 1;
  });
  for (uint32_t i = 0; i < count; ++i) methods[i] = ranked[i].method;
  std::free(ranked);
}

Method BinarySearch(Method methods, uint32_t count, SEL selector) {
  for (uint32_t low = 0, high = count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (methods[middle].name == selector) {
      // A linker that merges categories leaves duplicates, the winner first.
      while (middle > 0 && methods[middle - 1].name == selector) --middle;
      return &methods[middle];
    }
    if (methods[middle].name < selector) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nullptr;
}

IMP SetImpLocked(Method method, IMP imp) {
  const IMP old = method->imp;
  AtomicStore(method->imp, imp);
  NoteImpChangeLocked(method);
  return old;
}

// A method added with no IMP hides the inherited one.
IMP OrForward(IMP imp) { return imp ? imp : _objc_msgForward; }

// Adds the method, unless the class has one, which it returns.
Method AddUnlessPresentLocked(Class cls, SEL selector, IMP imp, const char* types) {
  RealizeLocked(cls);
  Method present = FindOwnMethodLocked(cls, selector);
  if (!present) AddMethodLocked(cls, selector, imp, cls->rw().arena.Copy(types ? types : ""));
  return present;
}

}  // namespace

void PrepareMethodList(MethodList* list) {
  if (!list || (list->entry_size_and_flags & MethodList::kPrepared)) return;
  ForEachEntry(list, [](objc_method& method) {
    RegisterInPlace(method.name);
    if (!method.types) method.types = "";
  });
  list->entry_size_and_flags |= MethodList::kPrepared;
  if (list->entry_size() != sizeof(objc_method)) return;
  StableSortByName(&(*list)[0], list->count);
  list->entry_size_and_flags |= MethodList::kSorted;
}

Method FindInMethodList(MethodList* list, SEL selector) {
  if (list && (list->entry_size_and_flags & MethodList::kSorted)) {
    return BinarySearch(&(*list)[0], list->count, selector);
  }
  return FindEntry(list, [&](const objc_method& method) { return method.name == selector; });
}

Method FindOwnMethodLocked(Class cls, SEL selector) {
  ClassRwe* const rwe = cls->rw().rwe;
  if (rwe && rwe->methods.size() >= MethodIndex::kFewestLists) {
    return rwe->method_index.Find(rwe->methods, selector);
  }
  for (MethodList* list : MethodListsLocked(cls)) {
    if (Method method = FindInMethodList(list, selector)) return method;
  }
  return nullptr;
}

Method FindMethodLocked(Class cls, SEL selector) {
  for (; cls; cls = cls->superclass) {
    if (Method method = FindOwnMethodLocked(cls, selector)) return method;
  }
  return nullptr;
}

void AddMethodLocked(Class cls, SEL selector, IMP imp, const char* types) {
  AttachEntryLocked(cls, &ClassRwe::methods, {selector, types, imp});
  FlushCachesLocked(cls);
}

}  // namespace objcref

using namespace objcref;

BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char* types) {
  if (!cls || !selector) return NO;
  const RuntimeGuard guard;
  return ToBool(!AddUnlessPresentLocked(cls, selector, OrForward(imp), types));
}

IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char* types) {
  if (!cls || !selector) return nullptr;
  const RuntimeGuard guard;
  Method present = AddUnlessPresentLocked(cls, selector, OrForward(imp), types);
  return present ? SetImpLocked(present, OrForward(imp)) : nullptr;
}

Method* class_copyMethodList(Class cls, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Method>(count, [&](auto add) {
    if (!cls) return;
    RealizeLocked(cls);
    for (MethodList* list : MethodListsLocked(cls)) {
      ForEachEntry(list, [&](objc_method& method) { add(&method); });
    }
  });
}

SEL method_getName(Method method) { return method ? method->name : nullptr; }

const char* method_getTypeEncoding(Method method) { return method ? method->types : nullptr; }

objc_method_description* method_getDescription(Method method) {
  return reinterpret_cast<objc_method_description*>(method);
}

IMP method_getImplementation(Method method) {
  if (!method) return nullptr;
  // The lock hides the middle of an exchange.
  const RuntimeGuard guard;
  return method->imp;
}

IMP method_setImplementation(Method method, IMP imp) {
  if (!method || !imp) return nullptr;
  const RuntimeGuard guard;
  return SetImpLocked(method, imp);
}

void method_exchangeImplementations(Method first, Method second) {
  if (!first || !second) return;
  const RuntimeGuard guard;
  SetImpLocked(second, SetImpLocked(first, second->imp));
}
