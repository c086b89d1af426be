// objcfuzz, the supervisor. It loads no runtime itself: its workers do.

#include <csignal>
#include <cstdio>
#include <exception>

#include "cli/arguments.h"
#include "cli/strings.h"
#include "cli/terminal.h"
#include "script/script.h"

namespace objcfuzz {
namespace {

ExitStatus Run(std::vector<std::string> words) {
  const Invocation invocation = ParseArguments(std::move(words));
  if (!invocation.command) {
    Print(fmt::format("objcfuzz {} (script version {})\n", kVersion, kScriptVersion));
    return kNothingFound;
  }
  ChooseColor(invocation.options.color);
  return invocation.command->run(invocation.options);
}

}  // namespace
}  // namespace objcfuzz

int main(int argc, char** argv) {
  using objcfuzz::Complain;
  // A write past a size limit should fail with a message, and a child must leave a wait status.
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);
  try {
    const int status = objcfuzz::Run({argv + 1, argv + argc});
    if (std::fflush(stdout) == 0 && !std::ferror(stdout)) return status;
    Complain("cannot write to standard output");
  } catch (const std::exception& error) {
    Complain(error.what());
  }
  return objcfuzz::kUnusable;
}
