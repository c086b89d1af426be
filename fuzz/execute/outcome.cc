#include "execute/outcome.h"

#include "check/runner.h"
#include "script/operations.h"

namespace objcfuzz {

const Failure* Outcome::fatal() const {
  return failures.empty() || failures.back().recoverable ? nullptr : &failures.back();
}

const Failure* Outcome::Find(const Failure& like) const {
  for (const Failure& failure : failures) {
    if (SameIdentity(failure, like)) return &failure;
  }
  return nullptr;
}

std::vector<uint8_t> RanFlags(const Progress& progress, size_t steps) {
  return {progress.ran.begin(), progress.ran.begin() + steps};
}

Script Outcome::StepsThatRan(const Script& script) const {
  Script steps;
  for (size_t index = 0; index < ran.size(); ++index) {
    if (ran[index]) steps.push_back(script[index]);
  }
  RepairNesting(steps);
  return steps;
}

}  // namespace objcfuzz
