// The form is "\x7fOPS", a version byte, and then the steps. A step is its operation code, then its
// operands as LEB128 numbers. A byte of 0x80 or more before it sets the depth of the steps from
// there on. Codes and members that the version lacks are passed over. Bytes without a header
// have version 1.
#include "script/binary.h"

#include <algorithm>
#include <array>

#include "script/operations.h"
#include "script/versions.h"

namespace objcfuzz {
namespace {

constexpr std::array<uint8_t, 4> kMagic = {0x7f, 'O', 'P', 'S'};
constexpr size_t kHeaderSize = kMagic.size() + 1;
constexpr uint8_t kHighBit = 0x80;
constexpr size_t kLongestNumber = 5;
constexpr size_t kLongestStep = 2 + 7 * kLongestNumber;

bool HasHeader(std::span<const uint8_t> bytes) {
  return bytes.size() >= kHeaderSize && std::ranges::equal(bytes.first(kMagic.size()), kMagic);
}

uint32_t VersionIn(std::span<const uint8_t> bytes) {
  return HasHeader(bytes) ? std::max<uint32_t>(bytes[kMagic.size()], 1) : 1;
}

bool LooksLikeText(std::span<const uint8_t> bytes) {
  return std::ranges::none_of(bytes, [](uint8_t byte) {
    return (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') || byte == 0x7f;
  });
}

std::string_view AsText(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

uint8_t* WriteStep(const Step& step, uint8_t depth_before, uint8_t* out) {
  if (step.depth != depth_before) *out++ = kHighBit | step.depth;
  *out++ = static_cast<uint8_t>(step.op);
  for (const Operand& operand : OperationOf(step.op).operands) {
    uint32_t rest = operand.Read(step);
    for (; rest >= kHighBit; rest >>= 7) *out++ = kHighBit | static_cast<uint8_t>(rest);
    *out++ = static_cast<uint8_t>(rest);
  }
  return out;
}

// False if the bytes end first.
bool ReadOperands(const Operation& operation, const uint8_t*& next, const uint8_t* end,
                  Step& step) {
  for (const Operand& operand : operation.operands) {
    uint32_t number = 0;
    for (size_t i = 0; i < kLongestNumber; ++i) {
      if (next == end) return false;
      const uint8_t byte = *next++;
      number |= static_cast<uint32_t>(byte & ~kHighBit) << 7 * i;
      if (byte < kHighBit) break;
    }
    operand.Write(step, operand.Normalise(number));
  }
  return true;
}

// False if there are more steps than a script may have.
bool DecodeSteps(std::span<const uint8_t> bytes, uint32_t version, Script& script) {
  const uint8_t* next = bytes.data();
  const uint8_t* const end = next + bytes.size();
  uint8_t depth = 0;
  while (next != end && script.size() < kMaxSteps) {
    const uint8_t code = *next++;
    if (code >= kHighBit) {
      depth = code % (kMaxDepth + 1);
    } else if (const Operation* operation = FindOperation(code);
               operation && VersionOf(operation->op) <= version) {
      Step step{.op = operation->op, .depth = depth};
      if (!ReadOperands(*operation, next, end, step)) break;
      step.members &= MembersAllowedIn(version);
      script.push_back(step);
    }
  }
  RepairNesting(script);
  return next == end;
}

}  // namespace

size_t EncodeInto(const Script& script, std::span<uint8_t> buffer) {
  if (buffer.size() < kHeaderSize) return 0;
  uint8_t* out = std::ranges::copy(kMagic, buffer.data()).out;
  *out++ = static_cast<uint8_t>(VersionOf(script));
  uint8_t depth = 0;
  for (const Step& step : script) {
    const auto room = static_cast<size_t>(buffer.data() + buffer.size() - out);
    if (room >= kLongestStep) {
      out = WriteStep(step, depth, out);
    } else {
      std::array<uint8_t, kLongestStep> bytes{};
      const auto size = static_cast<size_t>(WriteStep(step, depth, bytes.data()) - bytes.data());
      if (size > room) break;
      out = std::copy_n(bytes.begin(), size, out);
    }
    depth = step.depth;
  }
  return out - buffer.data();
}

std::vector<uint8_t> Encode(const Script& script) {
  std::vector<uint8_t> bytes(kHeaderSize + script.size() * kLongestStep);
  bytes.resize(EncodeInto(script, bytes));
  return bytes;
}

void DecodeAnything(std::span<const uint8_t> bytes, Script& script) {
  script.clear();
  if (HasHeader(bytes)) {
    if (VersionIn(bytes) <= kScriptVersion)
      DecodeSteps(bytes.subspan(kHeaderSize), VersionIn(bytes), script);
  } else if (!LooksLikeText(bytes)) {
    DecodeSteps(bytes, VersionIn(bytes), script);
  } else {
    try {
      script = ParseText(AsText(bytes)).script;
    } catch (const ScriptError&) {
      script.clear();  // `replay` refuses such a text, so it must not be able to fail here.
    }
  }
}

ParsedScript ReadInput(std::string_view file_name, std::span<const uint8_t> bytes) {
  RefuseOversize(bytes.size());
  const uint32_t version = VersionIn(bytes);
  if (HasHeader(bytes)) {
    RefuseNewerVersion(version, 0);
    bytes = bytes.subspan(kHeaderSize);
  } else if (file_name.ends_with(".ops") || LooksLikeText(bytes)) {
    return ParseText(AsText(bytes));
  }
  ParsedScript parsed;
  if (!DecodeSteps(bytes, version, parsed.script)) {
    throw ScriptError(0, "a script has at most " + std::to_string(kMaxSteps) + " steps");
  }
  return parsed;
}

}  // namespace objcfuzz
