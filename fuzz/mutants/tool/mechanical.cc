// Changes made by rule, with no thought for what the harness can see.
#include <regex>
#include <sstream>

#include "cli/files.h"
#include "cli/strings.h"
#include "mutants/tool/faults.h"
#include "script/random.h"

namespace objcfuzz::mutants {
namespace {

struct Change {
  const char* kind;
  std::regex pattern;
  const char* replacement;
};

// They rely on clang-format: an operator has a space on each side, and a template's bracket none.
std::vector<Change> Changes() {
  const char* const call_or_assignment =
      R"(^( +)(?!return|using|case|static_assert)(\+\+|--|\*)?[\w:.>\-\[\]]+)"
      R"((\(.*\)(\.\w+\(.*\))?| [-+|&]?= .*|\+\+|--)?;$)";
  return {
      {"drop", std::regex(call_or_assignment), "$1;"},
      {"drop", std::regex(R"(^( +)if \(.*;$)"), "$1;"},
      {"flip", std::regex(R"(\bif \(((?:[^()=]|[=!<>]=|\((?:[^()]|\([^()]*\))*\))*)\))"),
       "if (!($1))"},
      {"flip", std::regex(" == "), " != "},
      {"flip", std::regex(" != "), " == "},
      {"flip", std::regex(" && "), " || "},
      {"flip", std::regex(R"( \|\| )"), " && "},
      {"shift", std::regex(" ([<>]) "), " $1= "},
      {"shift", std::regex(" ([<>])= "), " $1 "},
      {"shift", std::regex(R"( [-+] 1\b)"), ""},
  };
}

std::string OneLinePatch(std::string_view kind, std::string_view file, int number,
                         std::string_view before, std::string_view after) {
  return fmt::format(
      "Fault: A mechanical change ({0}).\n--- a/runtime/src/{1}\n+++ b/runtime/src/{1}\n"
      "@@ -{2} +{2} @@\n-{3}\n+{4}\n",
      kind, file, number, before, after);
}

void AddChangesToFile(const std::string& path, std::vector<Fault>& faults) {
  static const std::vector<Change> kChanges = Changes();
  const std::string_view file = FileName(path);
  std::istringstream lines(ReadFile(path, kLargestFile));
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    std::string code = line.substr(0, line.find("//"));
    code.erase(code.find_last_not_of(' ') + 1);
    int variant = 0;
    for (const Change& change : kChanges) {
      const std::sregex_iterator end;
      for (std::sregex_iterator at(code.begin(), code.end(), change.pattern); at != end; ++at) {
        const std::string changed =
            code.substr(0, at->position()) + at->format(change.replacement) + at->suffix().str();
        faults.push_back(ParseFault(fmt::format("{}-{}-{}{}", file, number, change.kind, ++variant),
                                    OneLinePatch(change.kind, file, number, line, changed)));
      }
    }
  }
}

}  // namespace

std::vector<Fault> MechanicalFaults(uint64_t seed) {
  std::vector<Fault> faults;
  for (const std::string& path : FilesUnder(kRuntimeSource)) {
    if (path.ends_with(".cc")) AddChangesToFile(path, faults);
  }
  Random random(seed);
  for (size_t left = faults.size(); left > 1; --left) {
    std::swap(faults[left - 1], faults[random.Below(left)]);
  }
  return faults;
}

}  // namespace objcfuzz::mutants
