#include <algorithm>
#include <map>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/strings.h"
#include "cli/symbolizer.h"
#include "cli/terminal.h"
#include "cli/worker.h"

namespace objcfuzz {
namespace {

constexpr size_t kMissedLinesShown = 8;

// By line, how many inputs reached it. Only lines on which an instrumented edge starts are known.
using FileLines = std::map<uint32_t, uint64_t>;
using Lines = std::map<std::string, FileLines>;

std::vector<InputPath> ChooseInputs(const Options& options) {
  if (!options.operands.empty()) return ExpandInputs(options.operands);
  std::vector<std::string> folders;
  for (const std::string& folder : {SeedFolder(""), options.out + "/corpus"}) {
    if (!InputsUnder(folder).empty()) folders.push_back(folder);
  }
  if (folders.empty())
    Fail("there is no corpus in {}; fuzz first, or name some inputs", options.out);
  return ExpandInputs(folders);
}

std::vector<uint64_t> CountHits(RemoteExecutor& executor, const std::vector<InputPath>& inputs) {
  std::vector<uint64_t> hits(executor.runtime().hello.counters);
  size_t failed = 0;
  for (const InputPath& input : inputs) {
    const Outcome outcome = executor.Run(LoadInput(input.path).script,
                                         {.isolation = Isolation::kReused, .coverage = true});
    failed += outcome.fatal() ? 1 : 0;
    for (size_t index = 0; index < outcome.counters.size(); ++index) {
      hits[index] += outcome.counters[index] != 0 ? 1 : 0;
    }
  }
  if (failed == inputs.size()) Fail("no input ran to its end; 'objcfuzz replay' says why");
  if (failed != 0) Complain(Counted(failed, "input") + " failed and added no coverage");
  return hits;
}

Lines LinesOf(const Runtime& runtime, const std::vector<uint64_t>& hits) {
  std::vector<CodeAddress> addresses;
  for (const CountedCode& code : runtime.hello.code) {
    for (const uint64_t address : code.addresses) addresses.push_back({code.library, address});
  }
  const std::vector<std::vector<SourcePlace>> places = Symbolize(addresses);
  if (places.empty()) Fail("coverage needs llvm-symbolizer, from Debian's package llvm-19");
  Lines lines;
  for (size_t index = 0; index < places.size(); ++index) {
    for (const SourcePlace& place : places[index]) {
      const bool is_system =
          place.file.starts_with("/usr/") && place.file.find("/include/") != std::string::npos;
      if (place.line == 0 || is_system) continue;
      uint64_t& count = lines[place.file][place.line];
      count = std::max(count, hits[index]);
    }
  }
  if (lines.empty()) Fail("{} has no line information; build it with -g", runtime.library);
  return lines;
}

std::vector<std::string> MissedLines(const FileLines& lines) {
  std::vector<std::string> missed;
  for (const auto& [line, count] : lines) {
    if (count == 0) missed.push_back(std::to_string(line));
  }
  return missed;
}

std::vector<std::string> Row(std::string name, size_t total, size_t missed) {
  const size_t reached = total - missed;
  return {
      std::move(name), fmt::format("{}/{}", reached, total),
      fmt::format("{:.1f}%", 100.0 * static_cast<double>(reached) / static_cast<double>(total))};
}

Table Summary(const Lines& lines) {
  const std::string& first = lines.begin()->first;
  const auto common_end = std::ranges::mismatch(first, lines.rbegin()->first).in1;
  const size_t common_folder = std::string_view(first.begin(), common_end).rfind('/') + 1;
  Table rows = {{"file", "lines", "", "not reached"}};
  size_t total = 0;
  size_t total_missed = 0;
  for (const auto& [file, file_lines] : lines) {
    std::vector<std::string> missed = MissedLines(file_lines);
    total += file_lines.size();
    total_missed += missed.size();
    rows.push_back(Row(file.substr(common_folder), file_lines.size(), missed.size()));
    if (missed.size() > kMissedLinesShown) {
      missed.resize(kMissedLinesShown);
      missed.back() = "...";
    }
    rows.back().push_back(Join(missed, " "));
  }
  rows.push_back(Row("total", total, total_missed));
  return rows;
}

std::string Lcov(const Lines& lines) {
  std::string text;
  for (const auto& [file, file_lines] : lines) {
    text += fmt::format("SF:{}\n", file);
    for (const auto& [line, count] : file_lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file_lines.size(),
                        file_lines.size() - MissedLines(file_lines).size());
  }
  return text;
}

}  // namespace

ExitStatus CoverageCommand(const Options& options) {
  RemoteExecutor executor(options);
  const Runtime& runtime = executor.runtime();
  if (runtime.hello.code.empty()) {
    Fail("{} is not instrumented; build it with -g -fsanitize=fuzzer-no-link", runtime.library);
  }
  const std::vector<InputPath> inputs = ChooseInputs(options);
  const Lines lines = LinesOf(runtime, CountHits(executor, inputs));
  Print(AlignColumns(Summary(lines)));
  WriteFile(options.out + "/coverage.info", Lcov(lines));
  Print(fmt::format("\nRan {} on {}, and wrote {}/coverage.info.\n",
                    Counted(inputs.size(), "input"), runtime.Title(), options.out));
  return kNothingFound;
}

}  // namespace objcfuzz
