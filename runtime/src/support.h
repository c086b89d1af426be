// Diagnostics and memory.
#pragma once

#include <objc/objc.h>

#include <cstddef>
#include <cstdint>

namespace objcref {

// Prints one line that starts "objcref:" and aborts.
[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void Fatal(const char* format, ...);
[[gnu::cold, gnu::format(printf, 1, 2)]] void Warn(const char* format, ...);
[[noreturn]] void UnrecognizedSelector(id receiver, SEL selector);

// Zero-filled memory for free(). Running out is fatal.
void* Allocate(size_t count, size_t size);

template <typename T>
T* Allocate(size_t count) {
  return static_cast<T*>(Allocate(count, sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
}

// A NUL-terminated copy for free().
char* CopyText(const char* text, size_t length);

constexpr BOOL ToBool(bool value) { return value ? YES : NO; }

constexpr size_t RoundUp(size_t size, size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// Hands out zero-filled memory that never moves and is freed all at once. It has no lock.
class Arena {
 public:
  void* Allocate(size_t size);
  const char* Copy(const char* text);
  // The arena may itself live in the memory that it frees.
  void Free();

  template <typename T>
  T* New(size_t extra_bytes = 0) {
    return static_cast<T*>(Allocate(sizeof(T) + extra_bytes));
  }

 private:
  struct Chunk;

  Chunk* newest_;
  char* next_;
  size_t left_;
};

// Runs an action when the scope ends, even by an exception from user code.
template <typename Action>
class AtScopeExit {
 public:
  explicit AtScopeExit(Action action) : action_(action) {}
  AtScopeExit(const AtScopeExit&) = delete;
  ~AtScopeExit() { action_(); }

 private:
  Action action_;
};

// Builds the result of a public "copy list" function. `for_each(add)` runs twice, to count and to
// fill, and must add the same items each time.
template <typename T, typename ForEach>
T* CopyList(unsigned* count_out, ForEach for_each) {
  unsigned count = 0;
  for_each([&](T) { ++count; });
  if (count_out) *count_out = count;
  if (count == 0) return nullptr;
  T* const list = Allocate<T>(size_t{count} + 1);
  T* next = list;
  for_each([&](T item) { *next++ = item; });
  return list;
}

}  // namespace objcref
