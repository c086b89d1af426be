// Addresses to functions and lines, through llvm-symbolizer.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace objcfuzz {

struct CodeAddress {
  std::string module;
  uint64_t offset;
};

// Whatever is unknown is empty or zero.
struct SourcePlace {
  std::string function;
  std::string file;
  uint32_t line = 0;
};

// For each address, its place and then those that it was inlined into. The result is empty if
// llvm-symbolizer is not installed.
std::vector<std::vector<SourcePlace>> Symbolize(std::span<const CodeAddress> addresses);

// A sanitizer's report with named frames, and without the harness's own plumbing.
std::string SymbolizeReport(std::string_view report);

}  // namespace objcfuzz
