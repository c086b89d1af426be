// Turns one run of a script into a program that needs no harness.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "check/journal.h"
#include "execute/failure.h"
#include "export/serial_script.h"
#include "script/feature.h"
#include "script/text.h"

namespace objcfuzz {

enum class ExportForm : uint8_t { kC, kObjectiveC, kGoogleTest };

struct ExportRequest {
  ExportForm form;
  std::string family;
  Features features;
  // The library, and any sanitizer that it needs, as words of a shell command.
  std::string link_words;
  std::string sanitizer_flag;
  // What precedes the program in the command that runs it.
  std::string run_prefix;

  Script script;
  VariableNames names;
  // Set if the script has threads. The journal is then of this.
  std::optional<SerialScript> serial;
  std::span<const JournalEntry> journal;
  // The program checks just these, and ends after the last. With none it checks every result.
  std::vector<Failure> failures;
};

// The program's first lines give the commands that build and run it, each after "//   $ ". Throws
// std::runtime_error, with the reason, for a run that no program can repeat.
std::string ExportProgram(const ExportRequest& request);

}  // namespace objcfuzz
