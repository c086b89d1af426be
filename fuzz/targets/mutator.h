// FuzzerMoves on encoded scripts, steered away from where scripts die.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "execute/failure.h"
#include "script/fuzzer_moves.h"

namespace objcfuzz {

class Mutator {
 public:
  Mutator(const Target& target, Features features) : moves_(target, features) {}

  // Valid until the next call. An engine mostly runs and mutates what it was just given, and that
  // is not decoded again.
  const Script& Decode(std::span<const uint8_t> input);

  // Both return the size of the new input, which fits in `result`. It may overlap the others.
  size_t Mutate(std::span<const uint8_t> input, std::span<uint8_t> result, uint64_t seed);
  size_t CrossOver(std::span<const uint8_t> first, std::span<const uint8_t> second,
                   std::span<uint8_t> result, uint64_t seed);

  // Makes each operation rarer by the share of its runs that ended a script.
  void SteerAwayFrom(const Failure& fatal, const Script& script,
                     const std::array<uint64_t, kOpCodes>& operation_counts);

 private:
  size_t EncodeResult(std::span<uint8_t> result);

  FuzzerMoves moves_;
  Script script_;
  // The bytes that script_ stands for.
  std::vector<uint8_t> encoded_;
  Script other_;
  std::array<uint64_t, kOpCodes> deaths_{};
};

}  // namespace objcfuzz
