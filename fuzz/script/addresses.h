// The addresses that keys and places stand for. They are fixed, so that a collision replays.
#pragma once

#include <cstddef>
#include <cstdint>

#include "script/operands.h"

namespace objcfuzz {

// No key can be dereferenced. The hot ones are neighbours, or differ only in high bits.
constexpr uintptr_t KeyAddress(uint16_t key) {
  constexpr uintptr_t kBase = 0x1000;
  constexpr uintptr_t kHot[kHotKeys + 1] = {0,
                                            kBase,
                                            kBase + 8,
                                            kBase + 1,
                                            kBase + (uintptr_t{1} << 32),
                                            kBase * 2,
                                            1,
                                            kBase + 16,
                                            kBase + (uintptr_t{1} << 63)};
  if (key <= kHotKeys) return kHot[key];
  return key < kFirstBulkKey ? kBase + (uintptr_t{key} << 40) : kBase * 3 + uintptr_t{key} * 8;
}

// Low enough for every sanitizer's address space.
inline constexpr uintptr_t kPlacesAddress = 0x7000'0000;
inline constexpr size_t kPlaceBytes = 32;
inline constexpr size_t kPlaceOffsets[kPlaces] = {0,  32,  1 << 16, 1 << 24,
                                                  64, 512, 1 << 12, 1 << 20};
inline constexpr size_t kPlacesBytes = (1 << 24) + kPlaceBytes;
// Structs that threads copy to and from lie among the places, where none of those is.
constexpr size_t SharedStructOffset(size_t index) { return (size_t{1} << 21) + index * 272; }

// Slots lie just after the isa. Every instance gets enough extra bytes for them.
constexpr ptrdiff_t SlotOffset(uint16_t slot) { return slot * ptrdiff_t{8}; }
inline constexpr size_t kExtraBytes = size_t{8} * (kSlots + 1);

}  // namespace objcfuzz
