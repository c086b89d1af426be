#include "subject/records/arena.h"

#include <algorithm>
#include <cstdlib>

namespace objcfuzz {

Arena::~Arena() {
  while (newest_ != nullptr) {
    Chunk* chunk = newest_;
    newest_ = chunk->previous;
    std::free(chunk);
  }
}

Arena& Arena::Permanent() {
  static auto* const arena = new Arena(size_t{64} << 10);
  return *arena;
}

const char* Arena::Join(std::initializer_list<std::string_view> parts) {
  size_t length = 0;
  for (const std::string_view part : parts) length += part.size();
  char* const text = NewArray<char>(length + 1).data();
  char* end = text;
  for (const std::string_view part : parts) end = std::ranges::copy(part, end).out;
  return text;
}

void* Arena::Allocate(size_t size) {
  size = (size + alignof(void*) - 1) & ~(alignof(void*) - 1);
  if (size > free_.size()) {
    const size_t capacity = std::max(size, chunk_size_);
    void* memory = std::calloc(1, sizeof(Chunk) + capacity);
    if (memory == nullptr) throw std::bad_alloc();
    newest_ = new (memory) Chunk{newest_};
    free_ = {reinterpret_cast<std::byte*>(newest_ + 1), capacity};
  }
  void* block = free_.data();
  free_ = free_.subspan(size);
  return block;
}

}  // namespace objcfuzz
