#include "concurrency.h"

#include <pthread.h>
#include <sched.h>

#include <ctime>

#include "support.h"

namespace objcref {
namespace {

constexpr unsigned kSpinAttempts = 32;
constexpr unsigned kYieldAttempts = 64;
constexpr long kSleepStepNs = 10'000;
constexpr unsigned kLongestSleepSteps = 100;

pthread_key_t exit_key;
pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;

void CreateExitKey() {
  auto run = [](void* cleanup) { reinterpret_cast<void (*)()>(cleanup)(); };
  if (pthread_key_create(&exit_key, run) != 0) Fatal("no thread-specific key is left");
}

}  // namespace

constinit thread_local void* thread_word = nullptr;

void BackOff(unsigned attempt) {
  if (attempt < kSpinAttempts) {
    __builtin_ia32_pause();
  } else if (attempt < kYieldAttempts) {
    sched_yield();
  } else {
    const unsigned steps = attempt - kYieldAttempts + 1;
    const timespec pause{0,
                         kSleepStepNs * (steps < kLongestSleepSteps ? steps : kLongestSleepSteps)};
    nanosleep(&pause, nullptr);
  }
}

void Lock::AcquireContended(const char* name) {
  WaitUntil(this, name,
            [this] { return __atomic_load_n(&held_, __ATOMIC_RELAXED) == 0 && TryAcquire(); });
}

void AtThreadExit(void (*cleanup)()) {
  if (!ThreadExitIsReported()) return;
  pthread_once(&exit_key_once, CreateExitKey);
  pthread_setspecific(exit_key, reinterpret_cast<void*>(cleanup));
}

#ifdef OBJCREF_SWITCH_POINTS
const objcref_scheduler* current_scheduler = nullptr;
#endif

}  // namespace objcref

#ifdef OBJCREF_SWITCH_POINTS
void objcref_setScheduler(const objcref_scheduler* scheduler) {
  __atomic_store_n(&objcref::current_scheduler, scheduler, __ATOMIC_RELEASE);
}
#endif
