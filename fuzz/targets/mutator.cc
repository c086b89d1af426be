#include "targets/mutator.h"

#include <algorithm>

#include "script/binary.h"

namespace objcfuzz {
namespace {

// An operation that ends one script in this many runs is generated half as often.
constexpr uint64_t kHalvingRuns = 200;
// No operation is ever left out: it may have a second fault.
constexpr uint64_t kMaxDamping = 32;
// With less room than this to spare, steps may have been left off.
constexpr size_t kStepBytes = 64;
constexpr int kScreenedPerInput = 24;

}  // namespace

const Script& Mutator::Decode(std::span<const uint8_t> input) {
  if (!std::ranges::equal(input, encoded_)) {
    DecodeAnything(input, script_);
    encoded_.assign(input.begin(), input.end());
  }
  return script_;
}

template <typename Move>
size_t Mutator::Vary(Move move, std::span<uint8_t> result) {
  if (screen_) parent_ = script_;
  move();
  for (int left = screen_ ? kScreenedPerInput : 0; left > 0 && !screen_(script_); --left) {
    script_ = parent_;
    move();
  }
  return EncodeResult(result);
}

size_t Mutator::Mutate(std::span<const uint8_t> input, std::span<uint8_t> result, uint64_t seed) {
  Random random(seed);
  Decode(input);
  return Vary([&] { moves_.Mutate(random, script_); }, result);
}

size_t Mutator::CrossOver(std::span<const uint8_t> first, std::span<const uint8_t> second,
                          std::span<uint8_t> result, uint64_t seed) {
  Random random(seed);
  Decode(first);
  DecodeAnything(second, other_);
  return Vary([&] { moves_.CrossOver(random, script_, other_); }, result);
}

size_t Mutator::EncodeResult(std::span<uint8_t> result) {
  // An engine that is minimising may leave no room for the header, and takes no empty result.
  const size_t size = std::max(EncodeInto(script_, result), std::min<size_t>(result.size(), 1));
  encoded_.assign(result.data(), result.data() + size);
  if (size + kStepBytes > result.size()) DecodeAnything(encoded_, script_);
  return size;
}

void Mutator::SteerAwayFrom(const Failure& fatal, const Script& script,
                            const std::array<uint64_t, kOpCodes>& operation_counts) {
  const Op step = fatal.step < script.size() ? script[fatal.step].op : fatal.call.op;
  ++deaths_[static_cast<size_t>(fatal.hook.value_or(step))];
  for (size_t code = 0; code < kOpCodes; ++code) {
    if (deaths_[code] == 0 || !FindOperation(code)) continue;
    const uint64_t runs = operation_counts[code] + deaths_[code];
    const uint64_t divisor = std::min(1 + kHalvingRuns * deaths_[code] / runs, kMaxDamping);
    moves_.SetDamping(static_cast<Op>(code), static_cast<uint32_t>(divisor));
  }
}

}  // namespace objcfuzz
