// Writable, zeroed memory for records, as a loader would map it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

namespace objcfuzz {

class Arena {
 public:
  explicit Arena(size_t chunk_size) : chunk_size_(chunk_size) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // For runtimes that keep their records until the process ends. Not thread-safe.
  static Arena& Permanent();

  template <typename T>
  T* New(const T& value) {
    return new (Allocate(sizeof(T))) T(value);
  }
  template <typename T>
  std::span<T> NewArray(size_t count) {
    static_assert(std::is_trivial_v<T>);
    return {static_cast<T*>(Allocate(count * sizeof(T[1]))), count};
  }

  // `header`, then `make_entry(item)` for each item, then `padding` zero bytes. Null for no items.
  template <typename Header, typename Items, typename MakeEntry>
  Header* NewList(const Header& header, const Items& items, MakeEntry make_entry,
                  size_t padding = 0) {
    if (items.empty()) return nullptr;
    using Entry = decltype(make_entry(items.front()));
    static_assert(sizeof(Header) % alignof(Entry) == 0);
    auto* list =
        new (Allocate(sizeof(Header) + items.size() * sizeof(Entry) + padding)) Header(header);
    auto* entry = reinterpret_cast<Entry*>(list + 1);
    for (const auto& item : items) new (entry++) Entry(make_entry(item));
    return list;
  }

  const char* Join(std::initializer_list<std::string_view> parts);
  const char* Copy(std::string_view text) { return Join({text}); }

 private:
  struct Chunk {
    Chunk* previous;
  };

  void* Allocate(size_t size);

  size_t chunk_size_;
  Chunk* newest_ = nullptr;
  std::span<std::byte> free_;
};

}  // namespace objcfuzz
