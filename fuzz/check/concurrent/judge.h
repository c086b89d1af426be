// Judges the history of a parallel section, and says which rule a bad one breaks.
#pragma once

#include <atomic>
#include <span>

#include "check/concurrent/linearize.h"

namespace objcfuzz {

struct Judgement {
  Legality legality = Legality::kLegal;
  // The event that the oracle's last violation is about, if it is about one.
  const Event* culprit = nullptr;
};

// The last log is that of the final reads. Violations are left with the oracle. A legal history
// leaves it in the state after the section; an undecided one, with every event fed regardless.
Judgement JudgeHistory(Oracle& oracle, std::span<const ThreadLog> logs, uint32_t search_bound,
                       std::atomic<uint64_t>& heartbeat);

// Whether one thread began before another had ended. If none did, a fault needs no threads.
bool AreInterleaved(std::span<const ThreadLog> logs);

// Turns a wrong count, which the oracle blames on a sequential rule, into one that a race caused.
void BlameOnRace(Violation& wrong_count);

}  // namespace objcfuzz
