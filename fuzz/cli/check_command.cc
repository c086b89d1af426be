#include <sys/wait.h>

#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/worker.h"

namespace objcfuzz {

ExitStatus CheckCommand(const Options& options) {
  const Runtime runtime = RemoteExecutor(options).runtime();
  Launch launch{
      .arguments = {PrivatePath(fmt::format("objcfuzz-properties{}", runtime.HostSuffix()))},
      .environment = {{"OBJCFUZZ_RUNTIME", runtime.library},
                      {"OBJCFUZZ_FAMILY", options.family},
                      {"OBJCFUZZ_STRICT", options.strict ? "1" : "0"},
                      {"OBJCFUZZ_KNOWN", options.known},
                      {"OBJCFUZZ_SEED", std::to_string(ChooseSeed(options))},
                      {"OBJCFUZZ_OUT", options.out}}};
  if (options.cases) launch.environment["OBJCFUZZ_CASES"] = std::to_string(*options.cases);
  const int status = Process(launch).Wait();
  if (!WIFEXITED(status) || WEXITSTATUS(status) > kUnusable) {
    Fail("the property checks ended with {}", DescribeWaitStatus(status));
  }
  return static_cast<ExitStatus>(WEXITSTATUS(status));
}

}  // namespace objcfuzz
