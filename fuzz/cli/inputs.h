// Scripts in files.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "execute/outcome.h"
#include "script/text.h"

namespace objcfuzz {

// Throws with the file, the line and the cause.
ParsedScript LoadInput(const std::string& path);
// As a fuzzer would read it: any bytes give some script.
Script DecodeBytes(std::string_view bytes);
// "path:line: cause", or "path: cause" for line 0.
std::string Located(std::string_view path, uint32_t line, std::string_view cause);
// Throws, naming the line, if a step of a text script could not run. A fuzzer's input may have any.
void RefuseSkippedSteps(const std::string& path, const ParsedScript& parsed,
                        const Outcome& outcome);

// Those that end in .ops or have no extension, as fuzzers' artifacts do. Hidden files are left out.
std::vector<std::string> InputsUnder(const std::string& folder);

struct InputPath {
  std::string path;
  bool from_folder;
};
// Throws for a path that does not exist, and for a folder without inputs.
std::vector<InputPath> ExpandInputs(std::span<const std::string> paths);

}  // namespace objcfuzz
