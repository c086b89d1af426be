#include "cache.h"

#include <objc/message.h>

#include "hash_map.h"
#include "traits.h"

objcref::EmptyCacheStorage _objc_empty_cache;

namespace objcref {
namespace {

static_assert(offsetof(Cache, mask) == OBJCREF_CACHE_MASK && sizeof(Cache) == OBJCREF_CACHE_SLOTS);
static_assert(offsetof(objc_method, name) == OBJCREF_METHOD_NAME);
static_assert(offsetof(objc_method, imp) == OBJCREF_METHOD_IMP);
static_assert(sizeof(objc_class) == 5 * sizeof(void*));

constexpr uint32_t kFirstCacheCapacity = 16;

// One for each selector that ever missed.
HashMap<Disguised, Method, 1> misses;
Arena miss_records;

void Put(Cache* cache, Method method) {
  uint32_t i = cache->Home(method->name);
  while (cache->slots()[i]) i = (i + 1) & cache->mask;
  AtomicStore(cache->slots()[i], method);
  ++cache->count;
}

void ClearCache(Cache* cache) {
  for (uint32_t i = 0; cache->count > 0; ++i) {
    if (!cache->slots()[i]) continue;
    AtomicStore(cache->slots()[i], nullptr);
    --cache->count;
  }
}

void GrowCacheLocked(Class cls) {
  Cache* const old = cls->cache;
  const uint32_t capacity = old == EmptyCache() ? kFirstCacheCapacity : 2 * (old->mask + 1);
  auto* larger = cls->rw().arena.New<Cache>(capacity * sizeof(void*));
  larger->mask = capacity - 1;
  for (uint32_t i = 0; i <= old->mask; ++i) {
    if (old->slots()[i]) Put(larger, old->slots()[i]);
  }
  AtomicStore(cls->cache, larger);
  ClearCache(old);
}

}  // namespace

Method MissLocked(SEL selector) {
  Method& miss = misses.FindOrInsert(Disguised::Of(selector)).value;
  if (!miss) {
    miss = miss_records.New<objc_method>();
    *miss = {.name = selector, .imp = _objc_msgForward};
  }
  return miss;
}

void FillCacheLocked(Class cls, Method method) {
  if (FindCached(cls, method->name)) return;
  // At most half full, so probes are short and always end.
  if (cls->cache->count >= (cls->cache->mask + 1) / 2) GrowCacheLocked(cls);
  Put(cls->cache, method);
}

void FlushCachesLocked(Class cls) {
  ForEachInSubtreeLocked(cls, [](Class descendant) {
    ClearCache(descendant->cache);
    ForgetTraitsLocked(descendant);
  });
}

}  // namespace objcref
