// Switch points for a runtime that has none of its own: its calls of the C library's mutexes,
// allocator and yields. Only the runtime's own imports are redirected.
#pragma once

#include "subject/api.h"

namespace objcfuzz {

class Interceptor {
 public:
  virtual ~Interceptor() = default;
  virtual void OnSwitchPoint(const char* what) = 0;
  // Lets another thread run, since this one cannot go on. False if it should simply wait.
  virtual bool OnWait(const char* what) = 0;
};

// Does nothing if the runtime is part of the program itself.
void InterceptImports(const Api& api);
// For the calling thread. With null, the default, its calls go straight through.
void SetInterceptor(Interceptor* interceptor);

}  // namespace objcfuzz
