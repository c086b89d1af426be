// What the command line asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace objcfuzz {

enum ExitStatus : int { kNothingFound = 0, kFound = 1, kUnusable = 2 };

struct Options {
  std::vector<std::string> operands;

  std::string runtime;
  std::string family;
  bool strict = false;
  std::string color = "auto";

  std::string out = "objcfuzz-out";
  std::string known;
  std::optional<double> time;
  std::optional<uint64_t> jobs;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> cases;
  std::optional<uint64_t> preemptions;
  bool stop_at_first = false;
  bool no_seeds = false;
  bool trace = false;
  std::string form;
  std::string name;
  std::string into = "corpus/regressions";
};

}  // namespace objcfuzz
