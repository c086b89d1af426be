// The standard containers, on an allocator that recycles small blocks. A sanitizer's malloc would
// otherwise take most of a run's time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <new>
#include <utility>
#include <vector>

namespace objcfuzz {

// Each thread has lists of its own, and never returns their blocks to the system.
class BlockRecycler {
 public:
  static void* Take(size_t bytes) {
    if (bytes > kLargest) return ::operator new(bytes);
    void*& head = ListFor(bytes);
    if (!head) return ::operator new((bytes + kGrain - 1) / kGrain * kGrain);
    return std::exchange(head, *static_cast<void**>(head));
  }
  static void Give(void* block, size_t bytes) {
    if (bytes > kLargest) return ::operator delete(block);
    *static_cast<void**>(block) = std::exchange(ListFor(bytes), block);
  }

 private:
  static constexpr size_t kGrain = 16;
  static constexpr size_t kLargest = 1024;
  static void*& ListFor(size_t bytes) { return lists_[(bytes + kGrain - 1) / kGrain]; }

  [[gnu::tls_model("initial-exec")]]
  static inline thread_local std::array<void*, kLargest / kGrain + 1> lists_{};
};

template <typename T>
struct RecyclingAllocator {
  using value_type = T;
  RecyclingAllocator() = default;
  template <typename Other>
  explicit(false) RecyclingAllocator(const RecyclingAllocator<Other>& /*other*/) {}
  T* allocate(size_t count) { return static_cast<T*>(BlockRecycler::Take(sizeof(T[1]) * count)); }
  void deallocate(T* block, size_t count) { BlockRecycler::Give(block, sizeof(T[1]) * count); }
  friend bool operator==(RecyclingAllocator, RecyclingAllocator) { return true; }
};

template <typename Key, typename Value>
using Map = std::map<Key, Value, std::less<Key>, RecyclingAllocator<std::pair<const Key, Value>>>;
template <typename T>
using Vector = std::vector<T, RecyclingAllocator<T>>;

// A Map that remembers what it last found, or did not, for a few keys, since a step asks for the
// same ones many times. The key's bits() pick a slot.
template <typename Key, typename Value>
class RememberingMap : private Map<Key, Value> {
  using Base = Map<Key, Value>;

 public:
  RememberingMap() = default;
  RememberingMap(const RememberingMap& other) : Base(other) {}
  RememberingMap& operator=(const RememberingMap& other) {
    if (this != &other) Forgetting() = other;
    return *this;
  }

  using Base::begin, Base::end, Base::rbegin, Base::rend, Base::size, Base::empty,
      Base::lower_bound;
  // For any change but operator[].
  Base& Forgetting() {
    recent_ = {};
    return *this;
  }

  const Value* Find(Key key) const {
    Memory& recent = recent_[SlotOf(key)];
    if (recent.tag != TagOf(key)) [[unlikely]]
      recent = {TagOf(key), Search(key)};
    return recent.value;
  }
  Value* Find(Key key) { return const_cast<Value*>(std::as_const(*this).Find(key)); }
  bool contains(Key key) const { return Find(key) != nullptr; }
  const Value& at(Key key) const {
    const Value* value = Find(key);
    return value ? *value : Base::at(key);
  }
  Value& at(Key key) { return const_cast<Value&>(std::as_const(*this).at(key)); }
  Value& operator[](Key key) {
    Memory& recent = recent_[SlotOf(key)];
    if (recent.tag != TagOf(key) || !recent.value)
      recent = {TagOf(key), &Base::try_emplace(Base::end(), key)->second};
    return *const_cast<Value*>(recent.value);
  }

 private:
  struct Memory {
    uint32_t tag;
    const Value* value;
  };
  static constexpr size_t kSlotCount = 64;
  static size_t SlotOf(Key key) { return (key.bits() * 0x9e3779b1U >> 26) % kSlotCount; }
  // Never 0, which an empty slot has.
  static uint32_t TagOf(Key key) { return ~key.bits(); }

  // A new key is usually the largest.
  [[gnu::noinline]] const Value* Search(Key key) const {
    if (empty() || rbegin()->first < key) return nullptr;
    const auto found = Base::find(key);
    return found == end() ? nullptr : &found->second;
  }

  mutable std::array<Memory, kSlotCount> recent_{};
};

template <typename Container, typename Key>
  requires requires(Container& map, Key key) { map.Find(key); }
auto* Find(Container& map, const Key& key) {
  return map.Find(key);
}

template <typename Container, typename Key>
auto* Find(Container& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace objcfuzz
