// What a script calls each address. Lookups change nothing, so threads may make them together.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "oracle/containers.h"
#include "oracle/events.h"

namespace objcfuzz {

class AddressBook {
 public:
  // kUnknownPointer if it has no name.
  Ref Find(const void* address) const {
    const Slot& slot = slots_[SlotOf(address)];
    return slot.address == address && slot.edition == edition_ ? slot.ref : FindDisplaced(address);
  }
  void Add(const void* address, Ref ref);
  // What has been added so far outlasts Clear.
  void KeepAll();
  void Clear();

 private:
  struct Slot {
    const void* address;
    Ref ref;
    uint64_t edition;
  };
  using Table = std::unordered_map<const void*, Ref, std::hash<const void*>, std::equal_to<>,
                                   RecyclingAllocator<std::pair<const void* const, Ref>>>;
  static constexpr int kSlotBits = 9;

  static size_t SlotOf(const void* address) {
    return reinterpret_cast<uintptr_t>(address) * 0x9e3779b97f4a7c15 >> (64 - kSlotBits);
  }
  Ref FindDisplaced(const void* address) const;

  // The newest name for each hash, if it is of this edition.
  std::array<Slot, size_t{1} << kSlotBits> slots_{};
  uint64_t edition_ = 1;
  Table displaced_;
  Table kept_;
};

}  // namespace objcfuzz
