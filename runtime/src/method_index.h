#pragma once

#include "hash_map.h"
#include "list_array.h"
#include "records.h"

namespace objcref {

// The winning method for each selector of a class with too many lists to search one by one.
// Without it, adding or first using n methods would take n * n steps. Needs the runtime lock.
class MethodIndex {
 public:
  static constexpr uint32_t kFewestLists = 32;

  Method Find(ListArray<MethodList>& lists, SEL selector) {
    // Catch up from the oldest entry to the newest, so that each overwrites those that it hides.
    for (; indexed_lists_ < lists.size(); ++indexed_lists_) {
      MethodList& list = *lists.begin()[lists.size() - 1 - indexed_lists_];
      for (uint32_t i = list.count; i-- > 0;) {
        winners_.FindOrInsert(Disguised::Of(list[i].name)).value = &list[i];
      }
    }
    auto* entry = winners_.Find(Disguised::Of(selector));
    return entry ? entry->value : nullptr;
  }

  // Needed after a list is detached.
  void Clear() {
    winners_.Clear();
    indexed_lists_ = 0;
  }

 private:
  HashMap<Disguised, Method, 1> winners_;
  uint32_t indexed_lists_;
};

}  // namespace objcref
