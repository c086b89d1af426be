// The commands. Each throws std::exception, with a message for the user, if it cannot be done.
#pragma once

#include "cli/options.h"

namespace objcfuzz {

ExitStatus AcceptCommand(const Options& options);
ExitStatus CheckCommand(const Options& options);
ExitStatus CompareCommand(const Options& options);
ExitStatus CorpusCommand(const Options& options);
ExitStatus CoverageCommand(const Options& options);
ExitStatus ExportCommand(const Options& options);
ExitStatus FuzzCommand(const Options& options);
ExitStatus HelpCommand(const Options& options);
ExitStatus ListCommand(const Options& options);
ExitStatus ReplayCommand(const Options& options);
ExitStatus ShowCommand(const Options& options);
ExitStatus ShrinkCommand(const Options& options);
ExitStatus ExploreCommand(const Options& options);

}  // namespace objcfuzz
