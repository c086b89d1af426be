#include "refcount.h"

#include <objc/objc-abi.h>

#include "hash_map.h"
#include "initialize.h"

namespace objcref {
namespace {

// How much moves between the isa and the side table at a time: half the inline range.
constexpr uintptr_t kTransfer = 128;

// With a packed isa, `count` is what has spilled, and isa::kHasSideCount changes only under the
// stripe's lock. With a raw isa, it is every reference but the first.
struct SideEntry {
  uintptr_t count;
  bool deallocating;  // Raw isa only.
};

struct CountStripe {
  Lock lock;
  HashMap<Disguised, SideEntry, 2> entries;
};
Striped<CountStripe> count_stripes;

// An object's side table entry, locked. An entry that says nothing is not stored.
class SideTable {
 public:
  explicit SideTable(id object)
      : stripe_(count_stripes.For(object)),
        guard_(stripe_.lock, "side table"),
        key_(Disguised::Of(object)),
        entry_(stripe_.entries.Take(key_)) {}
  ~SideTable() {
    if (entry_.count != 0 || entry_.deallocating) stripe_.entries.Insert(key_).value = entry_;
  }

  SideEntry& entry() { return entry_; }

 private:
  CountStripe& stripe_;
  Guard guard_;
  Disguised key_;
  SideEntry entry_;
};

bool IsDeallocating(uintptr_t packed) { return !(packed & (isa::kCountMask | isa::kHasSideCount)); }

uintptr_t WithCounts(uintptr_t packed, uintptr_t inline_count, uintptr_t side_count) {
  return (packed & ~(isa::kCountMask | isa::kHasSideCount)) | inline_count * isa::kOneReference |
         (side_count != 0 ? isa::kHasSideCount : 0);
}

[[gnu::noinline]] bool TryRetainWithSideTable(id object) {
  SideTable table(object);
  SideEntry& side = table.entry();
  uintptr_t word = AtomicLoad(object->isa);
  if (!(word & isa::kPacked)) {
    if (!side.deallocating) ++side.count;
    return !side.deallocating;
  }
  // Other threads may still change the inline count, so an overflow is no longer certain.
  for (;;) {
    if (IsDeallocating(word)) return false;
    const uintptr_t count = isa::InlineCount(word) + 1;
    const uintptr_t moved = count == 2 * kTransfer ? kTransfer : 0;
    if (CompareExchange(object->isa, word, WithCounts(word, count - moved, side.count + moved))) {
      side.count += moved;
      return true;
    }
  }
}

[[gnu::noinline]] bool ReleaseWithSideTable(id object) {
  SideTable table(object);
  SideEntry& side = table.entry();
  uintptr_t word = AtomicLoad(object->isa);
  if (!(word & isa::kPacked)) {
    if (side.deallocating) return false;
    side.deallocating = side.count == 0;
    if (!side.deallocating) --side.count;
    return side.deallocating;
  }
  for (;;) {
    if (IsDeallocating(word)) return false;
    const uintptr_t count = isa::InlineCount(word);
    const uintptr_t borrowed = count == 0 ? kTransfer : 0;
    const uintptr_t next = WithCounts(word, count + borrowed - 1, side.count - borrowed);
    if (CompareExchange(object->isa, word, next)) {
      side.count -= borrowed;
      return IsDeallocating(next);
    }
  }
}

}  // namespace

bool RootTryRetain(id object) {
  uintptr_t word = AtomicLoad(object->isa);
  while ((word & isa::kPacked) && (word & isa::kCountMask) != isa::kCountMask) {
    if (IsDeallocating(word)) return false;
    if (CompareExchange(object->isa, word, word + isa::kOneReference)) return true;
  }
  return TryRetainWithSideTable(object);
}

bool RootReleaseWasZero(id object) {
  uintptr_t word = AtomicLoad(object->isa);
  while (word & isa::kCountMask) {
    const uintptr_t next = word - isa::kOneReference;
    if (CompareExchange(object->isa, word, next)) return IsDeallocating(next);
  }
  return ReleaseWithSideTable(object);
}

void RootRelease(id object) {
  if (RootReleaseWasZero(object)) SendAs<void>(ClassOf(object), object, kDealloc);
}

bool RootIsDeallocating(id object) {
  const uintptr_t word = AtomicLoad(object->isa);
  return word & isa::kPacked ? IsDeallocating(word) : SideTable(object).entry().deallocating;
}

uintptr_t SideCount(id object) { return SideTable(object).entry().count; }

void EraseSideCount(id object) { SideTable(object).entry() = {}; }

void MarkDeallocating(id object) {
  uintptr_t word = AtomicLoad(object->isa);
  while ((word & (isa::kPacked | isa::kHasSideCount)) == isa::kPacked) {
    if (IsDeallocating(word) || CompareExchange(object->isa, word, WithCounts(word, 0, 0))) return;
  }
  SideTable table(object);
  table.entry() = {.deallocating = !(word & isa::kPacked)};
  while ((word & isa::kPacked) && !CompareExchange(object->isa, word, WithCounts(word, 0, 0))) {
  }
}

Class ClassToInitializeBeforeRetain(id object) {
  Class cls = CountedClass(object);
  return cls && (Traits(cls) & kOverridesCounting) && !IsOpenToThisThread(cls) ? cls : nullptr;
}

}  // namespace objcref

using namespace objcref;

id objc_retain(id object) { return Retain(object); }

void objc_release(id object) { Release(object); }

id objc_autorelease(id object) { return Autorelease(object); }

id objc_retainAutorelease(id object) { return objc_autorelease(objc_retain(object)); }

// ARC lets a runtime skip the pool between a callee and its caller. This one never does.
id objc_autoreleaseReturnValue(id object) { return objc_autorelease(object); }

id objc_retainAutoreleaseReturnValue(id object) { return objc_retainAutorelease(object); }

id objc_retainAutoreleasedReturnValue(id object) { return objc_retain(object); }

id objc_unsafeClaimAutoreleasedReturnValue(id object) { return object; }

void objc_storeStrong(id* slot, id object) {
  id old = *slot;
  if (object == old) return;
  objc_retain(object);
  *slot = object;
  objc_release(old);
}

id _objc_rootRetain(id object) {
  _objc_rootTryRetain(object);
  return object;
}

bool _objc_rootTryRetain(id object) { return !CountedClass(object) || RootTryRetain(object); }

void _objc_rootRelease(id object) {
  if (CountedClass(object)) RootRelease(object);
}

bool _objc_rootReleaseWasZero(id object) {
  return CountedClass(object) && RootReleaseWasZero(object);
}

id _objc_rootAutorelease(id object) {
  if (CountedClass(object)) AddToPool(object);
  return object;
}

uintptr_t _objc_rootRetainCount(id object) {
  if (!CountedClass(object)) return object ? UINTPTR_MAX : 0;
  if (const uintptr_t whole = AtomicLoad(object->isa);
      (whole & (isa::kPacked | isa::kHasSideCount)) == isa::kPacked) {
    return isa::InlineCount(whole);
  }
  SideTable table(object);
  const SideEntry& side = table.entry();
  const uintptr_t word = AtomicLoad(object->isa);
  if (word & isa::kPacked) return isa::InlineCount(word) + side.count;
  return side.deallocating ? 0 : side.count + 1;
}

bool _objc_rootIsDeallocating(id object) {
  return CountedClass(object) && RootIsDeallocating(object);
}
