#pragma once

#include <cstdlib>
#include <cstring>

#include "support.h"

namespace objcref {

// A growing array whose first items need no allocation. It is plain data, so that tables can move
// it and globals need no destructor: all zeros is empty, and its owner must call Clear.
template <typename T, size_t kInline = 4>
class Vector {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return heap_ ? heap_ : inline_; }
  T* end() { return begin() + size_; }
  T& operator[](size_t index) { return begin()[index]; }

  void Push(T item) {
    if (size_ == (heap_ ? capacity_ : kInline)) Grow();
    begin()[size_++] = item;
  }
  T Pop() { return begin()[--size_]; }

  template <typename Predicate>
  void EraseIf(Predicate erase) {
    size_t kept = 0;
    for (const T& item : *this) {
      if (!erase(item)) begin()[kept++] = item;
    }
    size_ = kept;
  }

  void Clear() {
    if (heap_) std::free(heap_);
    heap_ = nullptr;
    size_ = 0;
  }

 private:
  [[gnu::noinline]] void Grow() {
    capacity_ = 2 * size_;
    T* const larger = Allocate<T>(capacity_);
    std::memcpy(larger, begin(), size_ * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    std::free(heap_);
    heap_ = larger;
  }

  size_t size_;
  size_t capacity_;
  T* heap_;
  T inline_[kInline];
};

}  // namespace objcref
