// Protocols. Each image has its own copy of those it mentions; the first of a name stands for all.
#pragma once

#include "records.h"

namespace objcref {

void ReadProtocolLocked(Protocol* protocol);
void ForgetProtocolLocked(Protocol* protocol);
Protocol* CanonicalProtocolLocked(Protocol* protocol);

}  // namespace objcref
