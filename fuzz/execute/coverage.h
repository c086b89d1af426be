// The counters that guide fuzzing: the subject's own if it was built with them, else the oracle's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace objcfuzz {

// Counters past this many are not passed between processes.
inline constexpr size_t kMaxCounters = size_t{1} << 20;

// The code that one library's counters stand for.
struct CountedCode {
  std::string library;
  // Relative to the library, one for each counter; zero without -fsanitize-coverage=pc-table.
  std::vector<uint64_t> addresses;

  static auto Fields(auto& self) { return std::tie(self.library, self.addresses); }
};

class Coverage {
 public:
  // Looks through the libraries that are loaded. If none has counters, the runner is told to count
  // in `state_counters`.
  explicit Coverage(std::span<uint8_t> state_counters);

  bool instrumented() const { return !libraries_.empty(); }
  size_t size() const { return size_; }
  std::vector<CountedCode> Code() const;

  void Clear() const;
  // Each of these takes size() bytes.
  void CopyTo(uint8_t* bytes) const;
  void CopyFrom(const uint8_t* bytes) const;
  // Raises each byte to its counter, rounded up to a power of two less one. False if none rose.
  bool Accumulate(uint8_t* reached) const;

 private:
  struct Library {
    std::string path;
    uintptr_t base;
    // Pairs of an address and flags.
    const uintptr_t* table;
  };

  void AddLibrary(const std::string& path, uintptr_t base);

  std::vector<Library> libraries_;
  std::vector<std::span<uint8_t>> regions_;
  size_t size_ = 0;
};

}  // namespace objcfuzz
