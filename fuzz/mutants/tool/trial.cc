#include "mutants/tool/trial.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/files.h"
#include "cli/strings.h"
#include "mutants/tool/faults.h"
#include "mutants/tool/shell.h"

namespace objcfuzz::mutants {
namespace {

using Json = nlohmann::json;

constexpr int kTimedOut = 124;

std::vector<std::string> Objcfuzz(const char* command, const Trial& trial) {
  return {OBJCFUZZ, command,      "--runtime", trial.library,
          "--out",  trial.folder, "--seed",    std::to_string(trial.seed)};
}

Result ReadReport(const Json& report) {
  const Json& findings = report["findings"];
  if (findings.empty()) return {.executions = report["executions"]};
  const Json& first = findings.front();
  Result result{.seconds = first["seconds"].get<double>(),
                .rule = first["rule"],
                .script = first["script"],
                .steps = first["steps"],
                .shrink_seconds = first["shrink_seconds"]};
  for (const Json& moment : report["timeline"]) {
    result.executions = moment["executions"];
    if (moment["seconds"] >= *result.seconds) break;
  }
  return result;
}

Result Fuzz(const Trial& trial) {
  const bool named = trial.fuzzer == "named";
  std::vector<std::string> command = Objcfuzz("fuzz", trial);
  command.insert(command.end(),
                 {"--no-seeds", "--stop-at-first", "--time", std::to_string(trial.time_limit),
                  "--jobs", std::to_string(named ? 1 : kCoresOfAny)});
  if (named) command.push_back(trial.target);
  const Ran ran = Run(command);
  const std::string report = trial.folder + "/report.json";
  if (ran.status < 2) return ReadReport(Json::parse(ReadFile(report, kLargestFile)));
  if (Exists(report)) Fail("{} checked nothing:\n{}", Join(command, " "), ran.output);
  return {.seconds = ran.seconds, .rule = kFailsToStart, .script = ran.output};
}

// The time includes shrinking, which the command does not report apart.
Result Check(const Trial& trial) {
  std::vector<std::string> command = Objcfuzz("check", trial);
  command.insert(command.begin(), {"timeout", "--foreground", std::to_string(trial.time_limit)});
  const Ran ran = Run(command, {{"GTEST_FAIL_FAST", "1"}});
  if (ran.status == 0 || ran.status == kTimedOut) return {};
  if (ran.status != 1) Fail("{} failed:\n{}", Join(command, " "), ran.output);
  return {.seconds = ran.seconds};
}

Result Textbook(const Trial& trial) {
  const Ran ran =
      Run({trial.textbook, fmt::format("-seed={}", trial.seed), "-timeout=1", "-verbosity=0",
           fmt::format("-max_total_time={:.0f}", std::ceil(trial.time_limit)),
           fmt::format("-artifact_prefix={}/", trial.folder)},
          {{"RUNTIME", trial.library}, {"ASAN_OPTIONS", "symbolize=0"}});
  if (ran.status == 0) return {};
  if (FilesUnder(trial.folder).empty()) Fail("the textbook fuzzer did not run:\n{}", ran.output);
  return {.seconds = ran.seconds};
}

}  // namespace

void RequirePassing(const std::string& script, const std::string& library,
                    const std::string& folder) {
  WriteFile(folder + "/found.ops", script);
  Require({OBJCFUZZ, "replay", "--runtime", library, folder + "/found.ops"});
}

Result RunTrial(const Trial& trial) {
  if (trial.fuzzer == "check") return Check(trial);
  return trial.fuzzer == "textbook" ? Textbook(trial) : Fuzz(trial);
}

}  // namespace objcfuzz::mutants
