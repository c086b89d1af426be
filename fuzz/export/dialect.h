// What a program has to know of a runtime family, beyond that family's files in prelude/.
#pragma once

#include <string_view>
#include <vector>

namespace objcfuzz::exporting {

struct Dialect {
  std::string_view family;
  std::vector<std::string_view> prelude_files;
  std::string_view objc_compiler;
  // The method by which a root lets the runtime count for it, if a root needs one.
  std::string_view counting_marker;
  // Whether a class pair gets the categories that wait for it only when an image loads.
  bool attaches_on_load = false;

  bool is(std::string_view name) const { return family == name; }
};

// Throws std::runtime_error for a family that has none.
const Dialect& DialectOf(std::string_view family);

}  // namespace objcfuzz::exporting
