// What a runtime said about a type or a signature.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/types.h"

namespace objcfuzz {

// What a buffer holds before a runtime fills it, and how many such bytes follow its end.
inline constexpr char kUnwritten = '~';
inline constexpr size_t kGuardBytes = 4;

// The result of a method, or one of its arguments.
struct PartFacts {
  std::optional<std::string> copy;
  // Buffers of several sizes after the runtime has filled them, each with its guard.
  std::vector<std::string> buffers;
};

struct EncodingFacts {
  // For a layout.
  const Type* type = nullptr;
  Extent extent;
  int64_t length = 0;

  // For a signature. The parts go one past the last argument.
  const MethodSignature* signature = nullptr;
  std::optional<std::string> stored_text;
  int64_t arguments = 0;
  std::vector<PartFacts> parts;
};

}  // namespace objcfuzz
