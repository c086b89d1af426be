// +initialize: once for each class, superclasses first, with other threads kept waiting.
// The state is on the metaclass. Each function takes a class or a metaclass.
#pragma once

#include "class.h"

namespace objcref {

inline bool IsInitialized(Class cls) { return MetaSide(cls)->Has(kInitialized); }

// Whether this thread may message the class without running or awaiting +initialize.
bool IsOpenToThisThread(Class cls);

// The class that a realized metaclass describes. Duplicates share a metaclass, so the receiver,
// which may be nil, decides among them.
Class InstanceClass(Class meta, id receiver);

// Returns once the class is open to this thread. The caller must hold no stripe or runtime lock.
void Initialize(Class cls, id receiver = nil);

void ForgetInitializationLocked(Class meta);

}  // namespace objcref
