// Each call as the lines of C that make it.
#pragma once

#include <cstdint>

#include "export/program.h"

namespace objcfuzz::exporting {

// What a call gives that can be checked.
enum class Result : uint8_t {
  kNone,
  kObject,
  kTruth,
  kSoundness,  // whether a helper found all in order
  kStatus,
  kAnswer,  // of a message
  kFunction,
  kProperty,
};
Result ResultOf(Op op);

Lines Translate(Program& program, const Statement& statement);
std::string HookName(const Hook& hook);

}  // namespace objcfuzz::exporting
