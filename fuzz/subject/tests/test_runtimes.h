// Where the tests find each family's library.
#pragma once

#include <cctype>
#include <cstdlib>
#include <string>
#include <string_view>

namespace objcfuzz {

// Empty for a library that only OBJCFUZZ_<FAMILY> could name, if that is not set.
inline std::string TestLibraryOf(std::string_view family) {
  if (family == "objcref") return OBJCFUZZ_OBJCREF;
  if (family == "gcc") return "libobjc.so.4";
  std::string variable = "OBJCFUZZ_";
  for (const char letter : family) variable += static_cast<char>(std::toupper(letter));
  const char* path = std::getenv(variable.c_str());
  return path == nullptr ? "" : path;
}

}  // namespace objcfuzz
