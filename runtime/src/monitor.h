// A recursive lock for any address. It takes memory only while it is held.
#pragma once

namespace objcref {

void EnterMonitor(const void* address, const char* name);
// False if this thread does not hold it.
bool ExitMonitor(const void* address);
// So that an object that dies while locked does not lock the next one at its address.
void DestroyMonitor(const void* address);

}  // namespace objcref
