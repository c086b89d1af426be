// The executor's forked half.
#pragma once

#include "execute/channel.h"
#include "execute/coverage.h"
#include "execute/stage.h"

namespace objcfuzz {

// What follows a script that ran to its end.
struct ScriptEnd {
  bool worn_out = false;
  bool leaked = false;
};

// Answers requests until a script fails for good or the channel closes. `coverage` may be null.
[[noreturn]] void RunChild(Subject& subject, Stage& stage, const Coverage* coverage,
                           Channel& channel);

}  // namespace objcfuzz
