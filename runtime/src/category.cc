#include "category.h"

#include "cache.h"
#include "hash_map.h"
#include "method.h"
#include "vector.h"

namespace objcref {
namespace {

// By class or metaclass, oldest first.
HashMap<Disguised, Vector<Category*>, 8> parked_categories;

// What a category gives to one side.
struct Contribution {
  MethodList* methods;
  PropertyList* properties;
  ProtocolList* protocols;
};

Contribution ContributionTo(Class side, const Category& category) {
  if (side->IsMeta()) return {category.class_methods, category.class_properties, nullptr};
  return {category.instance_methods, category.instance_properties, category.protocols};
}

// Protocols count for both sides, although the metaclass gains none (CAT-20).
template <typename Visit>
void ForEachAffectedSide(const Category& category, Visit visit) {
  for (Class side : (Class[]){category.cls, category.cls->metaclass()}) {
    const Contribution lists = ContributionTo(side, category);
    if (lists.methods || lists.properties || category.protocols) visit(side);
  }
}

// Gathers lists oldest first. It fills from the back, so that the newest ends up in front.
template <typename List>
class Batch {
 public:
  Batch(Arena& arena, ListArray<List>& target) : arena_(arena), target_(target) {}

  void Add(List* list) {
    if (!list) return;
    if (count_ == kCapacity) Attach();
    lists_[kCapacity - ++count_] = list;
  }

  void Attach() {
    target_.Attach(arena_, lists_ + kCapacity - count_, count_);
    count_ = 0;
  }

 private:
  static constexpr uint32_t kCapacity = 64;

  Arena& arena_;
  ListArray<List>& target_;
  uint32_t count_ = 0;
  List* lists_[kCapacity];
};

void AttachCategoriesLocked(Class side, Category* const* oldest_first, size_t count) {
  ClassRwe& rwe = ExtendLocked(side);
  Arena& arena = side->rw().arena;
  Batch methods(arena, rwe.methods);
  Batch properties(arena, rwe.properties);
  Batch protocols(arena, rwe.protocols);
  bool adds_methods = false;
  for (size_t i = 0; i < count; ++i) {
    const Contribution lists = ContributionTo(side, *oldest_first[i]);
    PrepareMethodList(lists.methods);
    adds_methods |= lists.methods != nullptr;
    methods.Add(lists.methods);
    properties.Add(lists.properties);
    protocols.Add(lists.protocols);
  }
  methods.Attach();
  properties.Attach();
  protocols.Attach();
  if (adds_methods) FlushCachesLocked(side);
}

void DetachCategoryLocked(Class side, const Category& category) {
  ClassRwe& rwe = ExtendLocked(side);
  const Contribution lists = ContributionTo(side, category);
  if (lists.properties) rwe.properties.Detach(lists.properties);
  if (lists.protocols) rwe.protocols.Detach(lists.protocols);
  if (lists.methods) {
    rwe.methods.Detach(lists.methods);
    rwe.method_index.Clear();
    FlushCachesLocked(side);
  }
}

void UnparkCategoryLocked(Class side, Category* category) {
  auto* entry = parked_categories.Find(Disguised::Of(side));
  if (!entry) return;
  Vector<Category*>& parked = entry->value;
  // Images usually go newest first, which needs no search.
  if (parked[parked.size() - 1] == category) {
    parked.Pop();
  } else {
    parked.EraseIf([=](Category* other) { return other == category; });
  }
  if (parked.empty()) DropParkedCategoriesLocked(side);
}

}  // namespace

void AddCategoryLocked(Category* category) {
  ForEachAffectedSide(*category, [&](Class side) {
    if (side->Has(kRealized)) {
      AttachCategoriesLocked(side, &category, 1);
    } else {
      parked_categories.FindOrInsert(Disguised::Of(side)).value.Push(category);
    }
  });
}

void RemoveCategoryLocked(Category* category) {
  ForEachAffectedSide(*category, [&](Class side) {
    if (side->Has(kRealized)) {
      DetachCategoryLocked(side, *category);
    } else {
      UnparkCategoryLocked(side, category);
    }
  });
}

void AttachParkedCategoriesLocked(Class side) {
  Vector<Category*> parked = parked_categories.Take(Disguised::Of(side));
  if (!parked.empty()) AttachCategoriesLocked(side, parked.begin(), parked.size());
  parked.Clear();
}

void DropParkedCategoriesLocked(Class side) { parked_categories.Take(Disguised::Of(side)).Clear(); }

uint32_t CountParkedCategoriesLocked(Class side) {
  auto* entry = parked_categories.Find(Disguised::Of(side));
  return entry ? static_cast<uint32_t>(entry->value.size()) : 0;
}

}  // namespace objcref
