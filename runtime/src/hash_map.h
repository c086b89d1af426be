// The one hash table of the runtime, and its two kinds of key.
#pragma once

#include <cstdlib>
#include <cstring>

#include "support.h"

namespace objcref {

// An address, negated so that a leak checker does not take the table for a reference to it.
struct Disguised {
  static Disguised Of(const void* address) { return {-reinterpret_cast<uintptr_t>(address)}; }
  void* address() const { return reinterpret_cast<void*>(-bits); }
  bool empty() const { return bits == 0; }
  uint32_t hash() const { return (bits * 0x9E3779B97F4A7C15) >> 32; }
  bool operator==(const Disguised&) const = default;

  uintptr_t bits;
};

// A string that outlives its entry.
struct Name {
  static Name Of(const char* text) {
    uint32_t hash = 0;
    for (const char* c = text; *c; ++c) hash = (hash ^ static_cast<uint8_t>(*c)) * 0x9E3779B1;
    return {text, hash};
  }
  bool empty() const { return text == nullptr; }
  uint32_t hash() const { return text_hash; }
  bool operator==(const Name& other) const {
    return text_hash == other.text_hash && text && std::strcmp(text, other.text) == 0;
  }

  const char* text;
  uint32_t text_hash;
};

struct NoValue {};

// Open addressing with linear probing and no tombstones. Up to kInline entries live in the map
// itself, and an emptied map holds no memory. It is plain data: all zeros is empty, a copy takes
// over the entries, and an owner that drops a non-empty map must call Clear. Insert and Erase move
// entries.
template <typename Key, typename Value, uint32_t kInline>
class HashMap {
 public:
  struct Entry {
    Key key;
    [[no_unique_address]] Value value;
  };

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Entry* Find(Key key) {
    if (capacity_ == 0) {
      for (Entry& entry : inline_) {
        if (entry.key == key) return &entry;
      }
      return nullptr;
    }
    for (uint32_t i = Home(key);; i = Next(i)) {
      if (table_[i].key == key) return &table_[i];
      if (table_[i].key.empty()) return nullptr;
    }
  }

  // The key must be absent. The new value is all zeros.
  Entry& Insert(Key key) {
    if (capacity_ == 0 ? size_ == kInline : size_ >= capacity_ / 4 * 3) {
      Resize(capacity_ == 0 ? kFirstCapacity : 2 * capacity_);
    }
    ++size_;
    Entry& entry = FreeEntry(key);
    entry.key = key;
    return entry;
  }

  Entry& FindOrInsert(Key key) {
    Entry* const entry = Find(key);
    return entry ? *entry : Insert(key);
  }

  void Erase(Entry* entry) {
    --size_;
    if (capacity_ == 0) {
      *entry = {};
    } else {
      EraseFromTable(static_cast<uint32_t>(entry - table_));
    }
  }

  // Erases the key and returns its value, or all zeros if it was absent.
  Value Take(Key key) {
    Entry* const entry = Find(key);
    if (!entry) return {};
    const Value value = entry->value;
    Erase(entry);
    return value;
  }

  template <typename Visit>
  void ForEach(Visit visit) {
    Entry* const entries = capacity_ == 0 ? inline_ : table_;
    for (uint32_t i = 0, count = capacity_ == 0 ? kInline : capacity_; i < count; ++i) {
      if (!entries[i].key.empty()) visit(entries[i]);
    }
  }

  void Clear() {
    if (capacity_ != 0) std::free(table_);
    std::memset(this, 0, sizeof *this);
  }

 private:
  static_assert((kInline & (kInline - 1)) == 0, "capacities are powers of two");
  static constexpr uint32_t kFirstCapacity = 4 * kInline;

  // A multiplicative hash is best in its top bits.
  uint32_t Home(Key key) const { return (uint64_t{key.hash()} * capacity_) >> 32; }
  uint32_t Next(uint32_t index) const { return (index + 1) & (capacity_ - 1); }
  uint32_t Distance(uint32_t from, uint32_t to) const { return (to - from) & (capacity_ - 1); }

  Entry& FreeEntry(Key key) {
    if (capacity_ == 0) {
      Entry* entry = inline_;
      while (!entry->key.empty()) ++entry;
      return *entry;
    }
    uint32_t i = Home(key);
    while (!table_[i].key.empty()) i = Next(i);
    return table_[i];
  }

  [[gnu::noinline]] void EraseFromTable(uint32_t hole) {
    // Move back each later entry of the run whose probe passes through the hole.
    for (uint32_t i = Next(hole); !table_[i].key.empty(); i = Next(i)) {
      if (Distance(Home(table_[i].key), i) >= Distance(hole, i)) {
        table_[hole] = table_[i];
        hole = i;
      }
    }
    table_[hole] = {};
    if (size_ == 0) {
      Clear();
    } else if (capacity_ > kFirstCapacity && size_ < capacity_ / 8) {
      Resize(capacity_ / 2);
    }
  }

  [[gnu::noinline]] void Resize(uint32_t capacity) {
    HashMap old = *this;
    capacity_ = capacity;
    table_ = Allocate<Entry>(capacity);
    old.ForEach([&](const Entry& entry) { FreeEntry(entry.key) = entry; });
    old.Clear();
  }

  uint32_t size_;
  uint32_t capacity_;  // 0 while the entries are inline
  union {
    Entry inline_[kInline];
    Entry* table_;
  };
};

}  // namespace objcref
