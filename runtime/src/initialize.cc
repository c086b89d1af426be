#include "initialize.h"

#include "lookup.h"
#include "vector.h"

namespace objcref {
namespace {

// A class whose +initialize ran inside its superclass's, and that opens when the superclass does.
struct Deferred {
  Class meta;
  Class super_meta;
};
Vector<Deferred> deferred_initializations;

// What waiters block on. The metaclass's own address may be a monitor's.
const void* InitializationLock(Class meta) { return &meta->rw().initializer; }

bool Claim(Class meta) {
  const RuntimeGuard guard;
  if (meta->rw().initializer) return false;
  AtomicStore(meta->rw().initializer, CurrentThread());
  NoteAcquired(InitializationLock(meta));
  return true;
}

void OpenLocked(Class meta) {
  meta->SetLocked(kInitialized);
  NoteReleased(InitializationLock(meta));
  Vector<Class> subclasses{};
  deferred_initializations.EraseIf([&](const Deferred& deferred) {
    if (deferred.super_meta == meta) subclasses.Push(deferred.meta);
    return deferred.super_meta == meta;
  });
  for (Class subclass : subclasses) OpenLocked(subclass);
  subclasses.Clear();
}

void Finish(Class meta, Class super_meta) {
  const RuntimeGuard guard;
  if (super_meta && !super_meta->Has(kInitialized)) {
    deferred_initializations.Push({meta, super_meta});
  } else {
    OpenLocked(meta);
  }
}

void InitializeClass(Class cls) {
  if (IsOpenToThisThread(cls)) return;
  Class meta = cls->metaclass();
  Class superclass = AtomicLoad(cls->superclass);
  if (superclass) InitializeClass(superclass);
  if (Claim(meta)) {
    Class super_meta = superclass ? superclass->metaclass() : nullptr;
    const AtScopeExit finish([=] { Finish(meta, super_meta); });
    if (Method method = FindMethod(meta, Selector(kInitialize))) Call<void>(method, cls);
  } else if (!IsOpenToThisThread(cls)) {
    WaitUntil(InitializationLock(meta), "+initialize", [=] { return meta->Has(kInitialized); });
  }
}

}  // namespace

bool IsOpenToThisThread(Class cls) {
  Class meta = MetaSide(cls);
  const uint32_t flags = AtomicLoad(meta->flags);
  if (flags & kInitialized) return true;
  return (flags & kRealized) && AtomicLoad(meta->rw().initializer) == CurrentThread();
}

Class InstanceClass(Class meta, id receiver) {
  if (receiver && ClassOf(receiver) == meta) {
    auto* cls = static_cast<Class>(receiver);
    if (!cls->IsMeta()) return cls;
  }
  return meta->rw().instance_class;
}

void Initialize(Class cls, id receiver) {
  if (IsInitialized(cls)) return;
  Realize(cls);
  InitializeClass(cls->IsMeta() ? InstanceClass(cls, receiver) : cls);
}

void ForgetInitializationLocked(Class meta) {
  deferred_initializations.EraseIf([=](const Deferred& deferred) { return deferred.meta == meta; });
}

}  // namespace objcref
