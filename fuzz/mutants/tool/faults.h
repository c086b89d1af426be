// Faults to plant in objcref.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace objcfuzz::mutants {

inline constexpr char kRuntimeSource[] = SOURCE_ROOT "/runtime/src";
inline constexpr size_t kLargestFile = 1 << 26;

struct Fault {
  std::string name;
  // The header lines `Fault:`, `Target:` and `Rule:`. The last two may be empty.
  std::string sentence;
  std::string target;
  std::string rule;
  // The whole file. Empty for the unchanged runtime.
  std::string patch;
  // What it changes, by name within runtime/src.
  std::vector<std::string> files;
};

Fault ParseFault(std::string name, std::string patch);

// The patches in the folder whose names contain one of the filters, or all if there is none.
std::vector<Fault> ReadFaults(const std::string& folder, std::span<const std::string> filters);

// Every one-line change to runtime/src that drops a statement, flips a condition or shifts a bound,
// in random order. Some do not compile.
std::vector<Fault> MechanicalFaults(uint64_t seed);

}  // namespace objcfuzz::mutants
