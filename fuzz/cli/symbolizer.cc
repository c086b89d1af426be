#include "cli/symbolizer.h"

#include <unistd.h>

#include <cstdlib>
#include <optional>

#include "cli/files.h"
#include "cli/process.h"
#include "cli/strings.h"
#include "execute/explain.h"
#include "execute/posix.h"

namespace objcfuzz {
namespace {

std::string FindSymbolizer() {
  const std::string path = Environment("PATH") + ":/usr/bin";
  for (const char* name : {"llvm-symbolizer-19", "llvm-symbolizer"}) {
    for (const std::string_view folder : Split(path, ':')) {
      std::string program = fmt::format("{}/{}", folder, name);
      if (access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return {};
}

std::string RunFilter(const std::string& program, std::string_view input) {
  const Capture from;
  const Capture to;
  const Capture errors;
  if (write(from.descriptor(), input.data(), input.size()) != std::ssize(input)) return {};
  lseek(from.descriptor(), 0, SEEK_SET);
  Process({.arguments = {program, "--no-debuginfod"},
           .descriptors = {from.descriptor(), to.descriptor(), errors.descriptor()},
           .shielded = true})
      .Wait();
  lseek(to.descriptor(), 0, SEEK_SET);
  return ReadAll(Descriptor(dup(to.descriptor())), SIZE_MAX);
}

// From "function" and "file:line:column".
SourcePlace ParsePlace(std::string_view function, std::string_view location) {
  location = location.substr(0, location.rfind(':'));
  const size_t colon = location.rfind(':');
  const auto known = [](std::string_view word) { return std::string(word == "??" ? "" : word); };
  const std::string line(location.substr(colon + 1));
  return {known(function), NormalPath(known(location.substr(0, colon))),
          static_cast<uint32_t>(std::strtoul(line.c_str(), nullptr, 10))};
}

// From "    #1 0x55d0  (/lib/libobjc.so+0x1f2) (BuildId: 09ab)".
std::optional<CodeAddress> ParseFrame(std::string_view line) {
  const size_t open = line.find(" (/");
  const size_t plus = line.rfind("+0x");
  if (!line.starts_with("    #") || plus == std::string_view::npos || open > plus) return {};
  const std::string offset(line.substr(plus + 1));
  return CodeAddress{std::string(line.substr(open + 2, plus - open - 2)),
                     std::strtoull(offset.c_str(), nullptr, 16)};
}

// Prints one stack. Of each stretch of the worker's frames it keeps the one that made the call, and
// before that any function of the sanitizer's, such as free.
class StackPrinter {
 public:
  void Add(const CodeAddress& address, const std::vector<SourcePlace>& places) {
    if (ended_ || places.empty()) return;
    const std::string& function = places.back().function;
    const bool is_worker = FileName(address.module).starts_with("objcfuzz-worker");
    const bool is_sanitizer = is_worker && places.back().line == 0;
    if (!is_worker) {
      for (const SourcePlace& place : places) AddLine(address, place);
    } else if (!in_harness_) {
      AddLine(address, places.back());
    }
    in_harness_ = is_worker && (in_harness_ || !is_sanitizer);
    if (is_worker && function.find("PrintStackAndDie") != std::string::npos) *this = {};
    ended_ = is_worker && function.find("RunChild") != std::string::npos;
  }

  std::string Finish() { return std::exchange(*this, {}).text_; }

 private:
  void AddLine(const CodeAddress& address, const SourcePlace& place) {
    const std::string where =
        place.line != 0 ? fmt::format("{}:{}", place.file, place.line)
                        : fmt::format("({}+{:#x})", FileName(address.module), address.offset);
    text_ += fmt::format("    #{} {}{}{}\n", number_++, place.function,
                         place.function.empty() ? "" : " ", where);
  }

  std::string text_;
  int number_ = 0;
  bool in_harness_ = false;
  bool ended_ = false;
};

}  // namespace

std::vector<std::vector<SourcePlace>> Symbolize(std::span<const CodeAddress> addresses) {
  const std::string program = FindSymbolizer();
  if (program.empty() || addresses.empty()) return {};
  std::string input;
  for (const auto& [module, offset] : addresses) {
    const char quote = module.find('"') == std::string::npos ? '"' : '\'';
    input += fmt::format("{0}{1}{0} {2:#x}\n", quote, module, offset);
  }
  const std::string output = RunFilter(program, input);
  const std::vector<std::string_view> lines = Split(output, '\n');
  std::vector<std::vector<SourcePlace>> places(1);
  for (size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].empty()) {
      places.emplace_back();
    } else if (++index < lines.size()) {
      places.back().push_back(ParsePlace(lines[index - 1], lines[index]));
    }
  }
  places.pop_back();
  if (places.size() != addresses.size()) places.clear();
  return places;
}

std::string SymbolizeReport(std::string_view report) {
  const std::vector<std::string_view> lines =
      Split(report.substr(0, report.find("Shadow bytes around")), '\n');
  std::vector<CodeAddress> frames;
  for (const std::string_view line : lines) {
    if (std::optional<CodeAddress> frame = ParseFrame(line)) frames.push_back(std::move(*frame));
  }
  const std::vector<std::vector<SourcePlace>> places = Symbolize(frames);
  std::string text;
  StackPrinter stack;
  size_t frame = 0;
  for (const std::string_view line : lines) {
    if (places.empty() || !ParseFrame(line)) {
      text.append(stack.Finish()).append(line).push_back('\n');
    } else {
      stack.Add(frames[frame], places[frame]);
      ++frame;
    }
  }
  return text + stack.Finish();
}

}  // namespace objcfuzz
