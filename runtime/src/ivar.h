// Instance variables: sliding, adding, and the ownership that ARC records for them.
#pragma once

#include "class.h"

namespace objcref {

// Moves a compiled class's ivars up if its superclass has outgrown the room left for it.
void SlideIvarsLocked(ClassRo& ro, uint32_t superclass_size);

// Makes a bitwise copy of an instance own its strong ivars and register its weak ones.
void AdoptCopiedIvars(Class cls, id copy, id original);

inline id* SlotAt(id object, ptrdiff_t offset) {
  return reinterpret_cast<id*>(reinterpret_cast<char*>(object) + offset);
}

}  // namespace objcref
