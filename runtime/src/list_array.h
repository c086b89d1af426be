#pragma once

#include "support.h"

namespace objcref {

// A class's method, property or protocol lists, newest first: none, one bare pointer, or an array.
// The array fills from the back, so that attaching in front takes amortized constant time.
template <typename List>
class ListArray {
 public:
  uint32_t size() const { return count_; }
  bool is_array() const { return count_ > 1; }
  List** begin() { return is_array() ? array_ + capacity_ - count_ : &single_; }
  List** end() { return begin() + count_; }

  // Puts `added` in front. Both groups keep their order.
  void Attach(Arena& arena, List* const* added, uint32_t added_count) {
    if (added_count == 0) return;
    if (count_ == 0 && added_count == 1) {
      single_ = added[0];
      count_ = 1;
      return;
    }
    if (count_ + added_count > capacity_) Grow(arena, 2 * (count_ + added_count));
    if (count_ == 1) array_[capacity_ - 1] = single_;
    count_ += added_count;
    for (uint32_t i = 0; i < added_count; ++i) begin()[i] = added[i];
  }

  // Does nothing if the list is not attached.
  void Detach(List* list) {
    List** const lists = begin();
    uint32_t index = 0;
    while (index < count_ && lists[index] != list) ++index;
    if (index == count_) return;
    for (; index > 0; --index) lists[index] = lists[index - 1];
    if (--count_ == 1) single_ = lists[1];
  }

 private:
  void Grow(Arena& arena, uint32_t capacity) {
    auto** larger = static_cast<List**>(arena.Allocate(capacity * sizeof(void*)));
    for (uint32_t i = 0; i < count_; ++i) larger[capacity - count_ + i] = begin()[i];
    array_ = larger;
    capacity_ = capacity;
  }

  List* single_;
  List** array_;
  uint32_t count_;
  uint32_t capacity_;
};

}  // namespace objcref
