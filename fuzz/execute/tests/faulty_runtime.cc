// objcref with the faults that the variable FAULT names, for testing the machinery around a
// runtime.

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace {

bool Has(std::string_view fault) {
  const char* faults = std::getenv("FAULT");
  return faults && std::string_view(faults).find(fault) != std::string_view::npos;
}

template <typename Function>
Function* Real(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

char* volatile pointer;
volatile bool forever = true;

void Misbehave() {
  if (Has("segfault")) raise(SIGSEGV);
  if (Has("abort")) std::abort();
  if (Has("exit")) _exit(7);
  while (Has("deadlock")) pause();
  while (Has("spin") && forever) {
  }
  while (Has("nap")) sleep(0);
  if (Has("slow")) usleep(100'000);
  if (Has("leak")) pointer = static_cast<char*>(std::malloc(40));
  if (Has("overflow")) {
    pointer = static_cast<char*>(std::malloc(1));
    pointer[1] = 0;
  }
  pointer = nullptr;
}

bool IsOnStack(const void* object) {
  constexpr uintptr_t kStackSize = 1 << 20;
  return reinterpret_cast<uintptr_t>(object) -
             reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) <
         kStackSize;
}

[[gnu::constructor]] void Load() {
  if (Has("dies-loading")) raise(SIGSEGV);
  while (Has("stuck-loading")) pause();
}

}  // namespace

extern "C" void objc_removeAssociatedObjects(void* owner) {
  // Sparing nil and raw_object's owner leaves one signature for each fault.
  if (!owner || IsOnStack(owner)) return Real(objc_removeAssociatedObjects, __func__)(owner);
  static int calls;
  if (Has("third-call") && ++calls == 3) raise(SIGSEGV);
  Misbehave();
  if (!Has("forget")) Real(objc_removeAssociatedObjects, __func__)(owner);
}

extern "C" int objc_sync_exit(void* object) {
  if (Has("sync-crash")) raise(SIGSEGV);
  return Real(objc_sync_exit, __func__)(object);
}
