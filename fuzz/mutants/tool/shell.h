// Running other programs, alone or several at a time.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace objcfuzz::mutants {

struct Ran {
  // The exit status, or 128 plus the signal.
  int status;
  double seconds;
  // The end of standard output and error.
  std::string output;
};

// The first argument is looked for on the PATH.
Ran Run(const std::vector<std::string>& arguments,
        const std::map<std::string, std::string>& environment = {});
// Throws unless the program succeeds.
void Require(const std::vector<std::string>& arguments);

void RemoveTree(const std::string& path);

// Calls `work` with each index below `count`. The first exception stops the rest, and is rethrown.
void InParallel(size_t count, size_t threads, const std::function<void(size_t)>& work);

}  // namespace objcfuzz::mutants
