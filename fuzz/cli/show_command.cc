#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/terminal.h"

namespace objcfuzz {

ExitStatus ShowCommand(const Options& options) {
  const ParsedScript parsed = LoadInput(options.operands.front());
  Print(PrintText(parsed.script, parsed.names));
  return kNothingFound;
}

}  // namespace objcfuzz
