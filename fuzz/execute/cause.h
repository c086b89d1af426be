// Tells which failures probably have one cause. A fault shows through many calls and rules, but
// its smallest scripts all have the same few ingredients.
#pragma once

#include <span>

#include "execute/triage.h"

namespace objcfuzz {

// Fills in the ingredients of a failure of `script`. It may run the script once more.
void FindIngredients(ScriptExecutor& executor, const Script& script, Failure& failure);

// Whether `other` is probably `simpler` again, seen in another way or with more around it.
bool Explains(const Failure& simpler, const Failure& other);

// Guesses in a few runs whether one of `causes` would explain the candidate once it is shrunk. The
// candidate loses any of their ingredients that it proves not to need.
bool SeemsExplained(ScriptExecutor& executor, Candidate& candidate,
                    std::span<const Failure> causes);

}  // namespace objcfuzz
