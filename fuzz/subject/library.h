// A shared library, opened for good: a runtime's classes and coverage counters cannot be taken
// back.
#pragma once

#include <string>

namespace objcfuzz {

class Library {
 public:
  // An empty path means the running program. Throws SubjectError if the library does not load.
  explicit Library(const std::string& path);

  const std::string& name() const { return name_; }
  bool Has(const char* symbol) const { return Address(symbol) != nullptr; }

  // `T` is the type of the function or variable. Null if it is not exported.
  template <typename T>
  T* Find(const char* symbol) const {
    return reinterpret_cast<T*>(Address(symbol));
  }
  // Throws SubjectError if it is not exported.
  template <typename T>
  T* Require(const char* symbol) const {
    if (!Has(symbol)) ThrowMissing(symbol);
    return Find<T>(symbol);
  }
  [[noreturn]] void ThrowMissing(const char* symbol) const;

  friend bool operator==(const Library& a, const Library& b) { return a.handle_ == b.handle_; }

 private:
  void* Address(const char* symbol) const;

  std::string name_;
  void* handle_;
};

}  // namespace objcfuzz
