// Owners for descriptors and shared memory.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace objcfuzz {

// Throws std::system_error for errno.
[[noreturn]] void ThrowSystemError(const std::string& action);

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// Up to `limit` bytes from the current position. Stops at an error, with errno set; else errno is
// 0.
std::string ReadAll(const Descriptor& file, size_t limit);

// A file in memory that takes another process's output.
class Capture {
 public:
  Capture();

  int descriptor() const { return file_.get(); }
  // The end of what was written.
  std::string Text() const;
  void Clear() const;

 private:
  Descriptor file_;
};

// Memory that forked children share, as does a program that is given the descriptor.
class SharedMemory {
 public:
  // Zero-filled.
  explicit SharedMemory(size_t size);
  SharedMemory(Descriptor file, size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  int descriptor() const { return file_.get(); }
  // T must be valid when all its bytes are zero.
  template <typename T>
  T& As() const {
    return *static_cast<T*>(address_);
  }

 private:
  Descriptor file_;
  size_t size_;
  void* address_;
};

// For a child just forked by `parent`. Safe between fork and exec.
void DieWithParent(pid_t parent);

// Waits for a child and returns its wait status.
int Reap(pid_t child);

// The folder that holds the running program.
std::string ProgramDirectory();

// Empty if it is not set.
std::string Environment(const char* name);

}  // namespace objcfuzz
