#include "mutants/tool/faults.h"

#include <algorithm>
#include <sstream>

#include "cli/files.h"
#include "cli/strings.h"
#include "script/targets.h"

namespace objcfuzz::mutants {
namespace {

std::vector<std::string> ValuesAfter(std::string_view prefix, const std::string& text) {
  std::vector<std::string> values;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) values.push_back(line.substr(prefix.size()));
  }
  return values;
}

}  // namespace

Fault ParseFault(std::string name, std::string patch) {
  const auto header = [&](std::string_view prefix) {
    const std::vector<std::string> values = ValuesAfter(prefix, patch);
    return values.empty() ? std::string() : values.front();
  };
  Fault fault{.name = std::move(name),
              .sentence = header("Fault: "),
              .target = header("Target: "),
              .rule = header("Rule: "),
              .files = ValuesAfter("+++ b/runtime/src/", patch)};
  fault.patch = std::move(patch);
  if (fault.sentence.empty()) Fail("{} has no line 'Fault: SENTENCE'", fault.name);
  if (fault.files.empty()) Fail("{} changes nothing in runtime/src", fault.name);
  if (!fault.target.empty() && !FindTarget(fault.target)) {
    Fail("{} names the unknown target '{}'", fault.name, fault.target);
  }
  return fault;
}

std::vector<Fault> ReadFaults(const std::string& folder, std::span<const std::string> filters) {
  constexpr std::string_view kSuffix = ".patch";
  std::vector<Fault> faults;
  for (const std::string& path : FilesUnder(folder)) {
    if (!path.ends_with(kSuffix)) continue;
    std::string_view name = FileName(path);
    name.remove_suffix(kSuffix.size());
    const auto matches = [&](const std::string& filter) { return name.find(filter) != name.npos; };
    if (!filters.empty() && std::ranges::none_of(filters, matches)) continue;
    faults.push_back(ParseFault(std::string(name), ReadFile(path, kLargestFile)));
  }
  for (const std::string& filter : filters) {
    const auto matches = [&](const Fault& fault) { return fault.name.find(filter) != filter.npos; };
    if (std::ranges::none_of(faults, matches)) Fail("no fault's name contains '{}'", filter);
  }
  if (faults.empty()) Fail("there is no patch in {}", folder);
  return faults;
}

}  // namespace objcfuzz::mutants
