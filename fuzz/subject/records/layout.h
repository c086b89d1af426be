// What compilers do alike for every ABI.
#pragma once

#include <cstdint>
#include <vector>

#include "subject/image.h"

namespace objcfuzz {

inline constexpr uint32_t kPointerSize = sizeof(void*);
inline constexpr IvarSpec kIsaIvar = {"isa", "#", kPointerSize, 3};

constexpr uint32_t RoundUp(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

inline bool IsRoot(const ClassSpec& spec) { return spec.superclass.name == nullptr; }

struct PlacedIvar : IvarSpec {
  uint32_t offset;
};

struct IvarLayout {
  std::vector<PlacedIvar> ivars;
  // Where the superclass ends, and where the last ivar does.
  uint32_t begin;
  uint32_t end;
};

// A root declares its isa, and ignores `superclass_size`.
inline IvarLayout LayOutIvars(const ClassSpec& spec, uint32_t superclass_size) {
  const uint32_t begin = IsRoot(spec) ? 0 : superclass_size;
  IvarLayout layout{{}, begin, begin};
  const auto place = [&layout](const IvarSpec& ivar) {
    const uint32_t offset = ivar.shares_offset ? layout.ivars.back().offset
                                               : RoundUp(layout.end, 1U << ivar.alignment_log2);
    layout.ivars.push_back({ivar, offset});
    layout.end = offset + ivar.size;
  };
  if (IsRoot(spec)) place(kIsaIvar);
  for (const IvarSpec& ivar : spec.ivars) place(ivar);
  return layout;
}

// The GNU ABIs give a size that the runtime must add to the superclass's as a negative number.
inline long RelativeSize(const IvarLayout& layout) {
  return -static_cast<long>(RoundUp(layout.end, kPointerSize) - layout.begin);
}

// The head of a protocol list in the GNU ABIs.
struct ChainedProtocols {
  void* next;
  size_t count;
};

template <typename Record>
struct ClassPair {
  Record cls;
  Record meta;
};

}  // namespace objcfuzz
