#include "support.h"

#include <objc/runtime.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace objcref {
namespace {

// Room for a typical class's tables, first cache and a few added methods.
constexpr size_t kChunkSize = 640;

void PrintLine(const char* prefix, const char* format, va_list arguments) {
  char message[512];
  std::vsnprintf(message, sizeof message, format, arguments);
  std::fprintf(stderr, "%s: %s\n", prefix, message);
}

}  // namespace

void Fatal(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  PrintLine("objcref", format, arguments);
  va_end(arguments);
  std::abort();
}

void Warn(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  PrintLine("objcref warning", format, arguments);
  va_end(arguments);
}

void UnrecognizedSelector(id receiver, SEL selector) {
  Fatal("%c[%s %s]: unrecognized selector sent to %p", object_isClass(receiver) ? '+' : '-',
        object_getClassName(receiver), sel_getName(selector), static_cast<void*>(receiver));
}

void* Allocate(size_t count, size_t size) {
  void* memory = std::calloc(count, size);
  if (!memory) Fatal("out of memory for %zu items of %zu bytes", count, size);
  return memory;
}

char* CopyText(const char* text, size_t length) {
  return static_cast<char*>(std::memcpy(Allocate<char>(length + 1), text, length));
}

struct Arena::Chunk {
  Chunk* older;
};

void* Arena::Allocate(size_t size) {
  size = RoundUp(size, alignof(void*));
  if (size > left_) {
    left_ = size > kChunkSize ? size : kChunkSize;
    auto* chunk = static_cast<Chunk*>(objcref::Allocate(1, sizeof(Chunk) + left_));
    chunk->older = newest_;
    newest_ = chunk;
    next_ = reinterpret_cast<char*>(chunk + 1);
  }
  void* const memory = next_;
  next_ += size;
  left_ -= size;
  return memory;
}

const char* Arena::Copy(const char* text) {
  const size_t size = std::strlen(text) + 1;
  return static_cast<const char*>(std::memcpy(Allocate(size), text, size));
}

void Arena::Free() {
  for (Chunk* chunk = newest_; chunk;) {
    Chunk* const older = chunk->older;
    std::free(chunk);
    chunk = older;
  }
}

}  // namespace objcref
