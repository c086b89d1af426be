// A script's parallel section taken apart, and what is done to its schedule: drawing one, trying
// them all, and simplifying one.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "script/modes.h"
#include "script/random.h"
#include "script/script.h"

namespace objcfuzz {

struct ParallelScript {
  Script set_up;
  Threading threading = Threading::kScheduled;
  // Never empty. Each thread's steps are at depth 0 here.
  std::vector<Script> threads;
  Script rest;
};

// Splits at the first section that stands at the top level and has a thread.
std::optional<ParallelScript> SplitAtParallel(const Script& script);
Script Join(const ParallelScript& parts);
size_t CountPreemptions(const Script& script);

// Replaces the schedule as PCT would: the threads get random priorities, and at a few random
// switch points the running one drops to the lowest.
void DrawSchedule(Random& random, ParallelScript& parts);
// Moves or adds one preemption.
void NudgeSchedule(Random& random, ParallelScript& parts);

// Runs a script, and returns whether each of its steps ran; or nothing, to stop.
using ScheduleVisitor = std::function<std::optional<std::vector<uint8_t>>(const Script&)>;

// Visits every order of the threads with every placing of up to `bound` preemptions, fewest first.
// Returns false if the visitor stopped it.
bool ExploreSchedules(ParallelScript parts, size_t bound, const ScheduleVisitor& visit);

// The script with its threads' steps run one thread after another, in each order, and no section.
std::vector<Script> Serialisations(const Script& script);

// For the shrinker: scripts with a thread, a preemption or a racing step less, most of them with
// the remaining preemptions moved, since those count switch points that may be gone.
std::vector<Script> SimplerSections(const Script& script);

}  // namespace objcfuzz
