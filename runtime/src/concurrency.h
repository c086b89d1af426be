// Every atomic access, lock, wait and piece of per-thread state goes through this header, so that
// a scheduler can take control of them in the build with OBJCREF_SWITCH_POINTS.
//
// Lock order, outermost first:
//   monitors (@synchronized, the loader) and a class's +initialize; user code runs under these
//   one association, property, C++ object or weak stripe, or an ordered pair of them; only
//     retain, the two weak-reference methods and a C++ copy run under these
//   the runtime lock; no user code runs under it
//   leaves: the selector lock, and the count, monitor and struct stripes
#pragma once

#include <objc/objcref.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace objcref {

#ifdef OBJCREF_SWITCH_POINTS
extern const objcref_scheduler* current_scheduler;
inline const objcref_scheduler* Scheduler() {
  return __atomic_load_n(&current_scheduler, __ATOMIC_ACQUIRE);
}
#else
constexpr const objcref_scheduler* Scheduler() { return nullptr; }
#endif

inline void SwitchPoint(const void* address, const char* what) {
  if (const auto* scheduler = Scheduler()) scheduler->switch_point(address, what);
}
inline void NoteAcquired(const void* lock) {
  if (const auto* scheduler = Scheduler()) scheduler->acquired(lock);
}
inline void NoteReleased(const void* lock) {
  if (const auto* scheduler = Scheduler()) scheduler->released(lock);
}

// Loads acquire and stores release, which costs nothing extra on x86-64.
template <typename T>
T AtomicLoad(const T& word) {
  SwitchPoint(&word, "load");
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

template <typename T>
void AtomicStore(T& word, std::type_identity_t<T> value) {
  SwitchPoint(&word, "store");
  __atomic_store_n(&word, value, __ATOMIC_RELEASE);
}

// On failure, `expected` becomes the word's value.
template <typename T>
bool CompareExchange(T& word, T& expected, std::type_identity_t<T> value) {
  SwitchPoint(&word, "compare-exchange");
  return __atomic_compare_exchange_n(&word, &expected, value, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

// Spins, then yields, then sleeps, as `attempt` grows.
void BackOff(unsigned attempt);

// Whoever makes `done` true must then call NoteReleased(lock). `done` must end with its only
// switch point's access, or a scheduler could lose that wake-up.
template <typename Done>
void WaitUntil(const void* lock, const char* name, Done done) {
  for (unsigned attempt = 0; !done(); ++attempt) {
    if (const auto* scheduler = Scheduler()) {
      scheduler->blocked(lock, name);
    } else {
      BackOff(attempt);
    }
  }
}

// Not recursive. Waiters poll, so that releasing is one plain store.
class Lock {
 public:
  void Acquire(const char* name) {
    SwitchPoint(this, name);
    if (!TryAcquire()) [[unlikely]] {
      AcquireContended(name);
    }
    NoteAcquired(this);
  }

  void Release() {
    __atomic_store_n(&held_, 0, __ATOMIC_RELEASE);
    NoteReleased(this);
  }

 private:
  bool TryAcquire() { return __atomic_exchange_n(&held_, 1, __ATOMIC_ACQUIRE) == 0; }
  [[gnu::cold, gnu::noinline]] void AcquireContended(const char* name);

  uint32_t held_;
};

class Guard {
 public:
  Guard(Lock& lock, const char* name) : lock_(lock) { lock.Acquire(name); }
  Guard(const Guard&) = delete;
  ~Guard() { lock_.Release(); }

 private:
  Lock& lock_;
};

// Takes two locks of one array in address order, or one if they are the same.
class PairGuard {
 public:
  PairGuard(Lock& a, Lock& b, const char* name) : low_(&a < &b ? a : b), high_(&a < &b ? b : a) {
    low_.Acquire(name);
    if (&high_ != &low_) high_.Acquire(name);
  }
  PairGuard(const PairGuard&) = delete;
  ~PairGuard() {
    if (&high_ != &low_) high_.Release();
    low_.Release();
  }

 private:
  Lock& low_;
  Lock& high_;
};

// Spreads addresses over kCount values of T, no two of which share a cache line.
template <typename T, size_t kCount = 128>
class Striped {
 public:
  T& For(const void* address) {
    const uintptr_t granule = reinterpret_cast<uintptr_t>(address) / 16;
    return stripes_[(granule ^ (granule / kCount)) % kCount].value;
  }

 private:
  struct alignas(64) Stripe {
    T value;
  };
  Stripe stripes_[kCount];
};

extern constinit thread_local void* thread_word [[gnu::tls_model("initial-exec")]];

// The running thread's word, null at first. Its address identifies the thread.
inline void** ThreadSlot() {
  if (const auto* scheduler = Scheduler()) return scheduler->thread_slot();
  return &thread_word;
}

using ThreadId = const void*;
inline ThreadId CurrentThread() { return ThreadSlot(); }

// A scheduler does not say when its threads end, so they must keep nothing while idle.
inline bool ThreadExitIsReported() { return Scheduler() == nullptr; }

// Runs `cleanup` once when this thread exits, if that is reported. A later call replaces it.
void AtThreadExit(void (*cleanup)());

}  // namespace objcref
