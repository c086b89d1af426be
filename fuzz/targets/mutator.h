// FuzzerMoves on encoded scripts, steered away from where scripts die.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "execute/failure.h"
#include "script/fuzzer_moves.h"

namespace objcfuzz {

class Mutator {
 public:
  Mutator(const Target& target, Features features) : moves_(target, features) {}

  // Runs a script, and says whether the engine should get it.
  using Screen = std::function<bool(const Script&)>;
  // From now on each call tries several scripts on `screen`, and returns the first that passes or
  // else one that is untried. An engine's bookkeeping takes longer than a short script does.
  void SetScreen(Screen screen) { screen_ = std::move(screen); }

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
  template <typename Move>
  size_t Vary(Move move, std::span<uint8_t> result);
  size_t EncodeResult(std::span<uint8_t> result);

  FuzzerMoves moves_;
  Script script_;
  // The bytes that script_ stands for.
  std::vector<uint8_t> encoded_;
  Script parent_;
  Script other_;
  Screen screen_;
  std::array<uint64_t, kOpCodes> deaths_{};
};

}  // namespace objcfuzz
