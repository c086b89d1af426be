// The scripts near a given one, for shrinking to choose from. They need not be simpler, well nested
// or all different.
#pragma once

#include "script/rewrite.h"

namespace objcfuzz {

using Neighbours = void (*)(const Script&, const Offer&);

// One step, with its block, in another place.
void Reorderings(const Script& script, const Offer& offer);
// One change to an operand, an operation or the order, in one place or wherever it occurs.
void Edits(const Script& script, const Offer& offer);
// A step or a variable less, or another way to say the same; each also with one edit.
void Restructurings(const Script& script, const Offer& offer);
// Any one step in place of a run of steps.
void Replacements(const Script& script, const Offer& offer);
// One or two steps less, and any one step at the end.
void Endings(const Script& script, const Offer& offer);
// Two edits. For a schedule, an edit or a restructuring with each place for the first preemption.
void DoubleEdits(const Script& script, const Offer& offer);

// In order of size.
inline constexpr Neighbours kNeighbourhoods[] = {Edits, Restructurings, Replacements, Endings,
                                                 DoubleEdits};

}  // namespace objcfuzz
