// Categories: attached at once to a realized class, and otherwise parked until it is realized.
#pragma once

#include "class.h"

namespace objcref {

// The category's class must not be missing.
void AddCategoryLocked(Category* category);
void RemoveCategoryLocked(Category* category);

// These take one side: a class or a metaclass.
void AttachParkedCategoriesLocked(Class side);
void DropParkedCategoriesLocked(Class side);
uint32_t CountParkedCategoriesLocked(Class side);

}  // namespace objcref
