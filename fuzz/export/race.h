// Parallel sections. A program cannot count the harness's switch points, so it preempts each thread
// at each of the runtime's instructions in turn, and compares with every order of whole calls.
#pragma once

#include <cstddef>
#include <vector>

#include "export/program.h"

namespace objcfuzz::exporting {

struct Race {
  // The set-up, and then the race.
  Lines main;
  // Each thread, and what follows them.
  std::vector<Function> functions;
  size_t notes = 0;
  size_t calls = 0;
};

// Translates the whole recording, which is of the request's serial script.
Race TranslateRace(Program& program);

}  // namespace objcfuzz::exporting
