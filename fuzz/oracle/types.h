// The encoding, size and alignment of a script's types, worked out from the C ABI.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "oracle/semantics.h"

namespace objcfuzz {

struct Extent {
  int64_t size = 0;
  int64_t alignment = 1;

  friend bool operator==(Extent, Extent) = default;
};

struct Type {
  std::string text;
  Extent extent;
  // If the codes l and L take 4 bytes.
  Extent narrow_extent;
  bool is_scalar = false;
  bool has_bit_field = false;
  // Such a field gives only its width, which does not determine the layout.
  bool has_open_layout = false;
  // Outside any bracket it has a prefix or suffix that a runtime may take for a type of its own.
  bool may_split = false;
};

// Hears of every step of the block: why it is left out, or null.
using ReportType = std::function<void(size_t index, Refusal refusal)>;

// The types in the block of the step at `index`, which is a layout or a signature.
Vector<Type> ReadTypes(std::span<const Step> script, size_t index, Features features,
                       const ReportType& report);

struct MethodSignature {
  std::string text;
  // The result, self, the selector and the arguments.
  Vector<Type> types;
};

// `written` is not empty, unless `traits` say that it returns void.
MethodSignature MakeSignature(Vector<Type> written, uint32_t traits);

}  // namespace objcfuzz
