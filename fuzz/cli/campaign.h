// A fuzzing run from start to end: engines, triage, findings and reports.
#pragma once

#include "cli/options.h"
#include "cli/report.h"

namespace objcfuzz {

inline constexpr double kDefaultSeconds = 60;

// --seed, or a new one.
uint64_t ChooseSeed(const Options& options);

// Writes the output folder. Unless `quiet`, prints each entry as it is found.
Report RunCampaign(const Options& options, bool quiet);

}  // namespace objcfuzz
