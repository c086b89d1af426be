// Values are acquired before the lock is taken and released after it is dropped, because their
// methods may use this API. Only an atomic get's retain runs under the lock.
#include "associations.h"

#include <objc/objc-abi.h>

#include "hash_map.h"
#include "initialize.h"
#include "refcount.h"
#include "vector.h"

namespace objcref {
namespace {

enum PolicyBits : uintptr_t {
  kSetterMask = 0xff,
  kRetainOnSet = 1,
  kCopyOnSet = 3,
  kReleaseOnDrop = 1,
  kRetainOnGet = 0x100,
  kAutoreleaseOnGet = 0x200,
  // Survives remove-all, and goes last when the owner dies.
  kSystemEntry = 0x10000,
};

struct Association {
  uintptr_t policy;
  id value;
};

// Two inline entries make an owner's outer entry the size of a cache line.
using OwnerTable = HashMap<Disguised, Association, 2>;
using OwnerTables = HashMap<Disguised, OwnerTable, 1>;

struct AssociationStripe {
  Lock lock;
  OwnerTables owners;
};
Striped<AssociationStripe, 1024> association_stripes;

// Null is an ordinary key, so all ones stands for an empty entry instead.
Disguised TableKey(const void* key) { return {~reinterpret_cast<uintptr_t>(key)}; }

// One owner's entries, locked for as long as the manager lives.
class AssociationsManager {
 public:
  explicit AssociationsManager(id owner)
      : owner_(owner),
        stripe_(association_stripes.For(owner)),
        guard_(stripe_.lock, "associations"),
        table_(stripe_.owners.Find(Disguised::Of(owner))) {}

  bool has_table() const { return table_ != nullptr; }
  uint32_t size() const { return table_ ? table_->value.size() : 0; }

  Association Get(Disguised key) const {
    auto* entry = table_ ? table_->value.Find(key) : nullptr;
    return entry ? entry->value : Association{};
  }

  // Put and Remove return what was stored.
  [[gnu::always_inline]] Association Put(Disguised key, Association association) {
    if (!table_) {
      table_ = &stripe_.owners.Insert(Disguised::Of(owner_));
      // Under the lock, or remove-all could skip an entry that another thread can already read.
      SetIsaFlag(owner_, isa::kHasAssociations);
    }
    Association& stored = table_->value.FindOrInsert(key).value;
    const Association old = stored;
    stored = association;
    return old;
  }

  [[gnu::always_inline]] Association Remove(Disguised key) {
    if (!table_) return {};
    const Association old = table_->value.Take(key);
    if (table_->value.empty()) EraseTable();
    return old;
  }

  OwnerTable RemoveAll() {
    if (!table_) return {};
    const OwnerTable removed = table_->value;
    EraseTable();
    return removed;
  }

 private:
  void EraseTable() {
    stripe_.owners.Erase(table_);
    table_ = nullptr;
  }

  id owner_;
  AssociationStripe& stripe_;
  Guard guard_;
  OwnerTables::Entry* table_;
};

[[gnu::always_inline]] inline id AcquireValue(id value, uintptr_t policy) {
  switch (policy & kSetterMask) {
    case kRetainOnSet:
      return Retain(value);
    case kCopyOnSet:
      return Send(value, kCopy);
    default:
      return value;
  }
}

[[gnu::always_inline]] inline void ReleaseValue(Association association) {
  if (association.policy & kReleaseOnDrop) Release(association.value);
}

// A raw isa has no flag to set, so a class that counts for itself may ask to be told instead.
[[gnu::noinline]] void NoteFirstAssociation(id owner) {
  Class cls = CountedClass(owner);
  if (cls && (Traits(cls) & kOverridesCounting) &&
      FindMethod(cls, Selector(kNoteAssociatedObjects))) {
    SendAs<void>(cls, owner, kNoteAssociatedObjects);
  }
}

void CheckCanAssociate(id owner, const void* key) {
  if (!owner) Fatal("objc_setAssociatedObject: the owner is nil");
  if (TableKey(key).empty()) Fatal("objc_setAssociatedObject: -1 cannot be a key");
  Class cls = ClassOf(owner);
  if (cls && cls->Has(kForbidsAssociations)) {
    Fatal("objc_setAssociatedObject: %p is of class %s, which forbids associated objects",
          static_cast<void*>(owner), cls->name());
  }
}

void SetAssociation(id owner, const void* key, id value, uintptr_t policy) {
  if (!owner && !value) return;
  CheckCanAssociate(owner, key);
  Association old;
  if (value) {
    const Association acquired{policy, AcquireValue(value, policy)};
    bool is_first = false;
    {
      AssociationsManager manager(owner);
      is_first = !manager.has_table();
      old = manager.Put(TableKey(key), acquired);
    }
    if (is_first && HasRawIsa(owner)) NoteFirstAssociation(owner);
  } else {
    old = AssociationsManager(owner).Remove(TableKey(key));
  }
  ReleaseValue(old);
}

objc_hook_setAssociatedObject set_association_hook = SetAssociation;

}  // namespace

bool DestroyAssociations(id owner) {
  Vector<Association> system_entries{};
  for (bool found = false;; found = true) {
    OwnerTable removed = AssociationsManager(owner).RemoveAll();
    if (!removed.empty()) {
      removed.ForEach([&](const OwnerTable::Entry& entry) {
        if (entry.value.policy & kSystemEntry) return system_entries.Push(entry.value);
        ReleaseValue(entry.value);
      });
      removed.Clear();
    } else if (!system_entries.empty()) {
      ReleaseValue(system_entries.Pop());
    } else {
      system_entries.Clear();
      return found;
    }
  }
}

size_t CountAssociations(id owner) { return AssociationsManager(owner).size(); }

bool HasAssociationTable(id owner) { return AssociationsManager(owner).has_table(); }

}  // namespace objcref

using namespace objcref;

void objc_setAssociatedObject(id owner, const void* key, id value, objc_AssociationPolicy policy) {
  AtomicLoad(set_association_hook)(owner, key, value, policy);
}

void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject hook,
                                      objc_hook_setAssociatedObject* previous) {
  objc_hook_setAssociatedObject old = AtomicLoad(set_association_hook);
  do {
    *previous = old;
  } while (!CompareExchange(set_association_hook, old, hook));
}

id objc_getAssociatedObject(id owner, const void* key) {
  if (!owner) return nil;
  Association found;
  for (;;) {
    Class uninitialized = nullptr;
    {
      const AssociationsManager manager(owner);
      found = manager.Get(TableKey(key));
      if (!(found.policy & kRetainOnGet)) break;
      uninitialized = ClassToInitializeBeforeRetain(found.value);
      if (!uninitialized) {
        objc_retain(found.value);
        break;
      }
    }
    Initialize(uninitialized);
  }
  return found.policy & kAutoreleaseOnGet ? objc_autorelease(found.value) : found.value;
}

void objc_removeAssociatedObjects(id owner) {
  if (!owner || !HasIsaFlag(owner, isa::kHasAssociations)) return;
  OwnerTable removed;
  {
    AssociationsManager manager(owner);
    removed = manager.RemoveAll();
    removed.ForEach([&](const OwnerTable::Entry& entry) {
      if (entry.value.policy & kSystemEntry) manager.Put(entry.key, entry.value);
    });
  }
  removed.ForEach([](const OwnerTable::Entry& entry) {
    if (!(entry.value.policy & kSystemEntry)) ReleaseValue(entry.value);
  });
  removed.Clear();
}
