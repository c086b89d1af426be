// Compiled once for each target. The other entry points are in session.cc.

#include "targets/standalone.h"

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  objcfuzz::StartStandalone(OBJCFUZZ_TARGET);
  return 0;
}
