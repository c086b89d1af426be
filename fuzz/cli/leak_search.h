// LeakSanitizer is too slow to run after every script, so it gets the corpus in batches.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "execute/triage.h"

namespace objcfuzz {

class LeakSearch {
 public:
  // Inputs in the folder that no earlier batch had, as one script that is suspected of leaking.
  std::optional<Candidate> NextBatch(const std::string& corpus_folder);

 private:
  std::set<std::string> taken_;
};

}  // namespace objcfuzz
