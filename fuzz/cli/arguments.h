// Reads the command line by the command table.
#pragma once

#include <string>
#include <vector>

#include "cli/command_table.h"

namespace objcfuzz {

struct Invocation {
  // Null for --version.
  const Command* command = nullptr;
  Options options;
};

// `words` leaves out the program's name. --help becomes the help command. Throws on bad usage.
Invocation ParseArguments(std::vector<std::string> words);

}  // namespace objcfuzz
