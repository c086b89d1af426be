// Tells which failures probably have one cause. A fault shows through many calls and rules, but
// its smallest scripts all have the same few ingredients.
#pragma once

#include "execute/outcome.h"

namespace objcfuzz {

// Fills in the ingredients of a failure of `script`. It may run the script once more.
void FindIngredients(ScriptExecutor& executor, const Script& script, Failure& failure);

// Whether `other` is probably `simpler` again, seen in another way or with more around it.
bool Explains(const Failure& simpler, const Failure& other);

}  // namespace objcfuzz
