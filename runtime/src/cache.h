// Method caches. Readers take no lock; writers hold the runtime lock.
//
// A slot is one pointer to a method record, so a reader never pairs one method's name with
// another's IMP, a flush can clear slots in place, and changing an IMP needs no flush. An outgrown
// table is cleared and stays in its class's arena, where a slow reader can finish with it.
#pragma once

#include "class.h"

namespace objcref {

struct Cache {
  Method* slots() { return reinterpret_cast<Method*>(this + 1); }
  uint32_t Home(SEL selector) const {
    const uintptr_t hash = reinterpret_cast<uintptr_t>(selector) * OBJCREF_CACHE_MULTIPLIER;
    return (hash >> OBJCREF_CACHE_SHIFT) & mask;
  }

  uint32_t mask;
  uint32_t count;
};

struct EmptyCacheStorage {
  Cache header;
  Method only_slot;
};

}  // namespace objcref

// Compiled classes start out pointing at it.
OBJC_EXPORT objcref::EmptyCacheStorage _objc_empty_cache;

namespace objcref {

inline Cache* EmptyCache() { return &_objc_empty_cache.header; }

struct CacheHit {
  Method* slot;
  // It may stand for a miss. Null if nothing is cached.
  Method method;
};

inline CacheHit Probe(Class cls, SEL selector) {
  Cache* const cache = AtomicLoad(cls->cache);
  for (uint32_t i = cache->Home(selector);; i = (i + 1) & cache->mask) {
    Method method = AtomicLoad(cache->slots()[i]);
    if (!method || method->name == selector) [[likely]] {
      return {&cache->slots()[i], method};
    }
  }
}

inline Method FindCached(Class cls, SEL selector) { return Probe(cls, selector).method; }

// Null if nothing is cached. A method may be overridden and then given a new IMP between the two
// loads, and that IMP was never this class's; the slot has then been cleared.
inline IMP FindCachedImp(Class cls, SEL selector) {
  const auto [slot, method] = Probe(cls, selector);
  if (!method) return nullptr;
  const IMP imp = AtomicLoad(method->imp);
  return AtomicLoad(*slot) == method ? imp : nullptr;
}

// A miss is cached as a method with no types, whose IMP forwards.
Method MissLocked(SEL selector);
inline bool IsMiss(Method method) { return method->types == nullptr; }

void FillCacheLocked(Class cls, Method method);

// Forgets the cached methods and traits of the class and its descendants.
void FlushCachesLocked(Class cls);

}  // namespace objcref
