#include <algorithm>
#include <bit>
#include <set>

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/output_folder.h"
#include "cli/terminal.h"
#include "cli/worker.h"
#include "script/binary.h"

namespace objcfuzz {
namespace {

struct Input {
  std::string path;
  Script script;
};

// Smallest first, so that those are the ones kept.
std::vector<Input> ReadCorpus(const std::string& folder) {
  std::vector<Input> inputs;
  for (const std::string& path : InputsUnder(folder)) {
    inputs.push_back({path, DecodeBytes(ReadFile(path, kMaxScriptBytes))});
  }
  std::ranges::sort(inputs, {}, [](const Input& input) { return input.script.size(); });
  return inputs;
}

// As for libFuzzer, a counter in a new power-of-two range is new coverage.
bool AddsCoverage(const std::vector<uint8_t>& counters, std::vector<uint8_t>& ranges) {
  ranges.resize(counters.size());
  bool adds = false;
  for (size_t index = 0; index < counters.size(); ++index) {
    const uint8_t range = std::bit_floor(counters[index]);
    adds = adds || (range & ~ranges[index]) != 0;
    ranges[index] |= range;
  }
  return adds;
}

void MinimizeTarget(const Target& target, const OutputFolder& out, const Options& options) {
  const std::string folder = out.CorpusFolder(target.name);
  const std::vector<Input> inputs = ReadCorpus(folder);
  if (inputs.empty()) return;
  RemoteExecutor executor(LocateRuntime(options, BuiltInLibrary(target)));
  std::vector<uint8_t> ranges;
  std::set<std::string> kept;
  for (const Input& input : inputs) {
    const Outcome outcome = executor.Run(
        input.script, {.isolation = Isolation::kReused, .details = true, .coverage = true});
    // What this runtime cannot run, it cannot judge.
    if (outcome.fatal() || executor.runtime().Lacks(input.script) || input.path.ends_with(".ops")) {
      kept.insert(input.path);
    } else if (AddsCoverage(outcome.counters, ranges)) {
      const std::vector<uint8_t> encoded = Encode(outcome.StepsThatRan(input.script));
      const std::string bytes(encoded.begin(), encoded.end());
      WriteFile(*kept.insert(folder + "/" + Sha1(bytes)).first, bytes);
    }
  }
  for (const Input& input : inputs) {
    if (!kept.contains(input.path)) Remove(input.path);
  }
  Print(fmt::format("{}: kept {} of {}\n", target.name, Grouped(kept.size()),
                    Counted(inputs.size(), "input")));
}

void Minimize(const OutputFolder& out, const Options& options) {
  if (InputsUnder(out.CorpusFolder("")).empty()) Fail("there is no corpus in {}", out.path());
  for (const Target& target : Targets()) MinimizeTarget(target, out, options);
}

// Copies the files below `from` that `to` lacks.
size_t CopyNewFiles(const std::string& from, const std::string& to) {
  size_t copied = 0;
  for (const std::string& file : FilesUnder(from)) {
    const std::string copy = to + file.substr(from.size());
    if (Exists(copy) || IsUnfinishedFile(file)) continue;
    WriteFile(copy, ReadFile(file, kMaxScriptBytes));
    ++copied;
  }
  return copied;
}

void Merge(std::span<const std::string> sources, const Options& options) {
  for (const std::string& source : sources) {
    if (!IsFolder(source + "/corpus")) Fail("{} is no output folder: it has no corpus", source);
  }
  const OutputFolder out(options.out);
  for (const std::string& source : sources) {
    size_t copied = 0;
    for (const char* part :
         {"/corpus", "/findings", "/differences", "/unconfirmed", "/variants", "/pending"}) {
      copied += CopyNewFiles(source + part, out.path() + part);
    }
    Print(fmt::format("{}: {}\n", source, Counted(copied, "new file")));
  }
  Minimize(out, options);
}

std::string FindingScript(const std::string& finding, const std::string& out) {
  if (Exists(finding)) return IsFolder(finding) ? finding + "/repro.ops" : finding;
  for (const Standing standing : kStandings) {
    std::string path = fmt::format("{}/{}/{}/repro.ops", out, FolderOf(standing), finding);
    if (Exists(path)) return path;
  }
  Fail("{} is neither a file nor the ID of a finding in {}", finding, out);
}

void AddRegression(const std::string& finding, const Options& options) {
  if (options.name.empty()) Fail("corpus add needs --name NAME");
  if (options.name.find('/') != std::string::npos || options.name.starts_with('.')) {
    Fail("--name takes a plain file name; --into chooses the folder");
  }
  const std::string source = FindingScript(finding, options.out);
  const ParsedScript parsed = LoadInput(source);
  // Text keeps its comments. A fuzzer's input keeps only what runs, since text is held to that.
  const std::string text = !parsed.lines.empty()
                               ? ReadFile(source, kMaxScriptBytes)
                               : PrintText(RemoteExecutor(options)
                                               .Run(parsed.script, {.details = true})
                                               .StepsThatRan(parsed.script));
  const std::string path = fmt::format("{}/{}{}", options.into, options.name,
                                       options.name.ends_with(".ops") ? "" : ".ops");
  if (Exists(path) && ReadFile(path, kMaxScriptBytes) != text) {
    Fail("{} already exists; choose another --name", path);
  }
  WriteFile(path, text);
  Print("wrote " + path + "\n");
}

}  // namespace

ExitStatus CorpusCommand(const Options& options) {
  const std::string action =
      options.operands.front() == "minimise" ? "minimize" : options.operands.front();
  RequireOneOf("corpus action", action, CommandNamed("corpus").words);
  const std::span<const std::string> rest = std::span(options.operands).subspan(1);
  if (action == "minimize" && rest.empty()) {
    if (!IsFolder(options.out))
      Fail("there is no output folder {}; name one with --out", options.out);
    Minimize(OutputFolder(options.out), options);
  } else if (action == "merge" && !rest.empty()) {
    Merge(rest, options);
  } else if (action == "add" && rest.size() == 1) {
    AddRegression(rest.front(), options);
  } else {
    Fail("usage: objcfuzz corpus [OPTIONS] {}", CommandNamed("corpus").operands);
  }
  return kNothingFound;
}

}  // namespace objcfuzz
