// Builds a property's script one command at a time, from seeds that RapidCheck supplies.
#pragma once

#include <cstdint>

#include "properties/trial.h"
#include "script/generator.h"

namespace objcfuzz {

class Cases {
 public:
  // Without a law they are cases of the model check, and use everything that the target has.
  Cases(const Target& target, Features features, const Law* law = nullptr)
      : generator_(target, features), law_(law) {}

  Script Opening() const;
  // One step that suits the state after `script`, with its block and whatever it needs to exist.
  // The commands of one case share their swarm.
  Script Command(const Script& script, uint64_t swarm, uint64_t seed);
  // Appends the law's ending.
  void Close(Script& script, uint64_t seed);

 private:
  Generator generator_;
  const Law* law_;
};

}  // namespace objcfuzz
