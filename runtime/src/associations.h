// Associated objects: owner -> (key -> policy and value), striped by owner.
#pragma once

#include <objc/objc.h>

namespace objcref {

// Removes every entry of an owner that is going away, those added meanwhile included. Returns
// whether there was any.
bool DestroyAssociations(id owner);

size_t CountAssociations(id owner);
bool HasAssociationTable(id owner);

}  // namespace objcref
