// A pool of distinct functions, so that every method definition can be told from every other.
#pragma once

#include <cstddef>
#include <cstdint>

#include "script/members.h"
#include "subject/api.h"

namespace objcfuzz {

using MethodFunction = uintptr_t (*)(Id self, Sel selector, void* argument);

// Runs a body whose selector means something to a runtime. It is defined with the harness's
// methods.
uintptr_t RunBody(Id self, Sel selector, void* argument, Body body);

class Bodies {
 public:
  // The first of `count` consecutive bodies, or 0 if the script has used them all.
  static Body Reserve(size_t count);
  // What is reserved so far is kept for good.
  static void KeepReserved();
  static void EndScript(bool runtime_forgets);
  static bool IsRunningShort();

  // The function for a body that implements `selector`.
  static Imp Define(Body body, Selector selector);
  static Selector SelectorOf(Body body);
  // 0 for null, and kForwarder for a function that is not from the pool.
  static Body Identify(Imp imp);
};

}  // namespace objcfuzz
