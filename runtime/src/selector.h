// A selector is the address of the one copy of its name.
#pragma once

#include <objc/objc.h>

// The selectors that the runtime itself uses. These arrays are the unique copies of their names.
#define OBJCREF_KNOWN_SELECTORS(X)                    \
  X(kAlloc, "alloc")                                  \
  X(kAllocWithZone, "allocWithZone:")                 \
  X(kAllowsWeakReference, "allowsWeakReference")      \
  X(kAutorelease, "autorelease")                      \
  X(kClass, "class")                                  \
  X(kCopy, "copy")                                    \
  X(kCopyWithZone, "copyWithZone:")                   \
  X(kCxxConstruct, ".cxx_construct")                  \
  X(kCxxDestruct, ".cxx_destruct")                    \
  X(kDealloc, "dealloc")                              \
  X(kInit, "init")                                    \
  X(kInitialize, "initialize")                        \
  X(kIsDeallocating, "_isDeallocating")               \
  X(kIsKindOfClass, "isKindOfClass:")                 \
  X(kLoad, "load")                                    \
  X(kMutableCopyWithZone, "mutableCopyWithZone:")     \
  X(kNoteAssociatedObjects, "_noteAssociatedObjects") \
  X(kRelease, "release")                              \
  X(kResolveClassMethod, "resolveClassMethod:")       \
  X(kResolveInstanceMethod, "resolveInstanceMethod:") \
  X(kRetain, "retain")                                \
  X(kRetainWeakReference, "retainWeakReference")      \
  X(kTryRetain, "_tryRetain")

namespace objcref {

#define X(constant, name) inline constexpr char constant[] = name;
OBJCREF_KNOWN_SELECTORS(X)
#undef X

inline SEL Selector(const char* unique_name) {
  return reinterpret_cast<SEL>(const_cast<char*>(unique_name));
}

// For compiled records, which hold a plain string where the selector will be.
inline void RegisterInPlace(SEL& name) { name = sel_registerName(reinterpret_cast<char*>(name)); }

}  // namespace objcref
