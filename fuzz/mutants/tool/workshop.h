// Builds objcref with a fault in it, compiling only the files that the fault reaches.
#pragma once

#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "mutants/tool/faults.h"

namespace objcfuzz::mutants {

struct DoesNotCompile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Makes `folder` a copy of runtime/src with the fault in it. Throws if the patch does not apply.
void Plant(const Fault& fault, const std::string& folder);

// What it builds is kept until the runtime or its options change.
class Workshop {
 public:
  explicit Workshop(size_t jobs);

  // `variant` is one of runtime/CMakeLists.txt. Threads may call this for different faults.
  std::string Library(const Fault& fault, const std::string& variant);

 private:
  // The folder of the unchanged runtime's object files.
  std::string CleanObjects(const std::string& variant);

  size_t jobs_;
  std::vector<std::string> sources_;
  std::string folder_;
  std::mutex clean_objects_mutex_;
};

}  // namespace objcfuzz::mutants
