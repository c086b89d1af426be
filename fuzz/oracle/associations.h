// Associated objects.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

// `stored` is the call's value or its copy, and already has the entry's reference.
void StoreEntry(Model& model, const Call& set, Ref stored);
void DropEntries(Model& model, Ref owner, bool owner_ends);
// Makes the final sweep read, on `heir`, the keys that `former` had at the same address.
void ExpectNoEntriesOf(Model& model, Ref former, Ref heir);

}  // namespace objcfuzz
