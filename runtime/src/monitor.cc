#include "monitor.h"

#include <objc/objc-sync.h>

#include "hash_map.h"
#include "object.h"

namespace objcref {
namespace {

struct Monitor {
  ThreadId holder;
  size_t depth;
};
using Monitors = HashMap<Disguised, Monitor, 2>;

struct MonitorStripe {
  Lock lock;
  uint32_t openings;  // Atomic. Waiters watch it for a change.
  Monitors held;
};
Striped<MonitorStripe> monitor_stripes;

constexpr char kMonitorLockName[] = "monitor table";

// Needs the stripe's lock.
void OpenMonitor(MonitorStripe& stripe, Monitors::Entry* entry) {
  const void* const address = entry->key.address();
  stripe.held.Erase(entry);
  AtomicStore(stripe.openings, stripe.openings + 1);
  NoteReleased(address);
}

}  // namespace

void EnterMonitor(const void* address, const char* name) {
  MonitorStripe& stripe = monitor_stripes.For(address);
  for (;;) {
    uint32_t seen = 0;
    {
      const Guard guard(stripe.lock, kMonitorLockName);
      Monitor& monitor = stripe.held.FindOrInsert(Disguised::Of(address)).value;
      if (monitor.depth == 0) {
        monitor.holder = CurrentThread();
        NoteAcquired(address);
      }
      if (monitor.holder == CurrentThread()) {
        ++monitor.depth;
        return;
      }
      seen = stripe.openings;
    }
    WaitUntil(address, name, [&] { return AtomicLoad(stripe.openings) != seen; });
  }
}

bool ExitMonitor(const void* address) {
  MonitorStripe& stripe = monitor_stripes.For(address);
  const Guard guard(stripe.lock, kMonitorLockName);
  auto* entry = stripe.held.Find(Disguised::Of(address));
  if (!entry || entry->value.holder != CurrentThread()) return false;
  if (--entry->value.depth == 0) OpenMonitor(stripe, entry);
  return true;
}

void DestroyMonitor(const void* address) {
  MonitorStripe& stripe = monitor_stripes.For(address);
  const Guard guard(stripe.lock, kMonitorLockName);
  if (auto* entry = stripe.held.Find(Disguised::Of(address))) OpenMonitor(stripe, entry);
}

}  // namespace objcref

using namespace objcref;

int objc_sync_enter(id object) {
  if (!object) return OBJC_SYNC_SUCCESS;
  SetIsaFlag(object, isa::kSynchronized);
  EnterMonitor(object, "@synchronized");
  return OBJC_SYNC_SUCCESS;
}

int objc_sync_exit(id object) {
  return !object || ExitMonitor(object) ? OBJC_SYNC_SUCCESS : OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
}
