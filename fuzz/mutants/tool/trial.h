// One fuzzer's attempt, from an empty corpus, on one faulty runtime.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace objcfuzz::mutants {

struct Trial {
  // One of kFuzzers.
  std::string fuzzer;
  std::string library;
  std::string target;
  std::string textbook;
  // An empty folder to write in.
  std::string folder;
  uint64_t seed;
  double time_limit;
};

// `named` is `objcfuzz fuzz TARGET` on one core, and `any` is `objcfuzz fuzz` on kCoresOfAny.
inline constexpr const char* kFuzzers[] = {"named", "any", "check", "textbook"};
inline constexpr size_t kCoresOfAny = 2;

struct Result {
  // Until the first failing execution. Nothing if the fault was missed.
  std::optional<double> seconds;
  // Only `objcfuzz fuzz` reports the rest. For a find, `executions` is rounded up to a status tick.
  uint64_t executions = 0;
  std::string rule;
  std::string script;
  size_t steps = 0;
  double shrink_seconds = 0;
};

// The rule of a runtime that fails before the first script, as the harness sets up its classes.
inline constexpr char kFailsToStart[] = "start";

Result RunTrial(const Trial& trial);
// Throws if the script fails on this library too: then it was a false alarm, not a find.
void RequirePassing(const std::string& script, const std::string& library,
                    const std::string& folder);

}  // namespace objcfuzz::mutants
