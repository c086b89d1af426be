#include "check/concurrent/intercept.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

namespace objcfuzz {
namespace {

thread_local Interceptor* interceptor;

void SwitchPoint(const char* what) {
  if (interceptor) interceptor->OnSwitchPoint(what);
}

bool Waited(const char* what) { return interceptor && interceptor->OnWait(what); }

int LockMutex(pthread_mutex_t* mutex) {
  if (!interceptor) return pthread_mutex_lock(mutex);
  SwitchPoint("pthread_mutex_lock");
  int status = 0;
  while ((status = pthread_mutex_trylock(mutex)) == EBUSY) {
    if (!Waited("a mutex")) return pthread_mutex_lock(mutex);
  }
  return status;
}

int UnlockMutex(pthread_mutex_t* mutex) {
  const int status = pthread_mutex_unlock(mutex);
  SwitchPoint("the end of pthread_mutex_unlock");
  return status;
}

// Spin locks call these between attempts.
int Yield() { return Waited("a spin lock") ? 0 : sched_yield(); }
unsigned Sleep(unsigned seconds) { return Waited("a spin lock") ? 0 : sleep(seconds); }

void* Allocate(size_t size) {
  SwitchPoint("malloc");
  return std::malloc(size);
}

void* AllocateZeros(size_t count, size_t size) {
  SwitchPoint("calloc");
  return std::calloc(count, size);
}

void Free(void* block) {
  std::free(block);
  SwitchPoint("the end of free");
}

void* ReplacementFor(std::string_view symbol) {
  if (symbol == "pthread_mutex_lock") return reinterpret_cast<void*>(LockMutex);
  if (symbol == "pthread_mutex_unlock") return reinterpret_cast<void*>(UnlockMutex);
  if (symbol == "sched_yield") return reinterpret_cast<void*>(Yield);
  if (symbol == "sleep") return reinterpret_cast<void*>(Sleep);
  if (symbol == "malloc") return reinterpret_cast<void*>(Allocate);
  if (symbol == "calloc") return reinterpret_cast<void*>(AllocateZeros);
  return symbol == "free" ? reinterpret_cast<void*>(Free) : nullptr;
}

const link_map* ModuleOf(const void* address) {
  Dl_info info{};
  void* module = nullptr;
  dladdr1(address, &info, &module, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(module);
}

// The loader has already made the addresses among these absolute.
uintptr_t DynamicEntry(const link_map& module, Elf64_Sxword tag) {
  for (const Elf64_Dyn* entry = module.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

void Redirect(const link_map& module, Elf64_Sxword table_tag, Elf64_Sxword size_tag) {
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(DynamicEntry(module, DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(DynamicEntry(module, DT_STRTAB));
  const std::span imports(reinterpret_cast<const Elf64_Rela*>(DynamicEntry(module, table_tag)),
                          DynamicEntry(module, size_tag) / sizeof(Elf64_Rela));
  const auto page_size = static_cast<uintptr_t>(getpagesize());
  for (const Elf64_Rela& import : imports) {
    // The rest initialize variables, which may have changed since.
    if (table_tag == DT_RELA && ELF64_R_TYPE(import.r_info) != R_X86_64_GLOB_DAT) continue;
    void* replacement = ReplacementFor(names + symbols[ELF64_R_SYM(import.r_info)].st_name);
    const uintptr_t slot = module.l_addr + import.r_offset;
    auto* page = reinterpret_cast<void*>(slot - slot % page_size);
    if (replacement && mprotect(page, page_size, PROT_READ | PROT_WRITE) == 0) {
      *reinterpret_cast<void**>(slot) = replacement;
    }
  }
}

}  // namespace

void InterceptImports(const Api& api) {
  const link_map* runtime = ModuleOf(reinterpret_cast<void*>(api.sel_registerName));
  if (!runtime || runtime == ModuleOf(reinterpret_cast<void*>(InterceptImports))) return;
  Redirect(*runtime, DT_JMPREL, DT_PLTRELSZ);
  // Where they are with -fno-plt.
  Redirect(*runtime, DT_RELA, DT_RELASZ);
}

void SetInterceptor(Interceptor* new_interceptor) { interceptor = new_interceptor; }

}  // namespace objcfuzz
