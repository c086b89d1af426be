#include "cli/known.h"

#include <algorithm>
#include <cctype>

#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/strings.h"
#include "execute/cause.h"
#include "execute/explain.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kTitle = "objcfuzz known findings ";
constexpr std::string_view kFormatVersion = "1";
constexpr std::string_view kKeyword = "finding ";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr int kAttempts = 5;

// Without a comment, and with single spaces between the words.
std::string Normalise(std::string_view line) {
  std::string text;
  for (const char letter : line.substr(0, line.find('#'))) {
    if (!std::isspace(static_cast<unsigned char>(letter))) {
      text += letter;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

std::string WithoutIngredients(std::string_view signature) {
  return Lowercase(signature.substr(0, signature.find(';')));
}

void CheckTitle(const std::string& line, const std::string& path, uint32_t number) {
  if (!Lowercase(line).starts_with(kTitle)) {
    throw std::runtime_error(Located(
        path, number,
        fmt::format("a file of known findings starts with '{}{}'; 'objcfuzz accept' writes one",
                    kTitle, kFormatVersion)));
  }
  if (line.substr(kTitle.size()) != kFormatVersion) {
    throw std::runtime_error(
        Located(path, number,
                fmt::format("this objcfuzz reads version {} of the format, not version {}",
                            kFormatVersion, line.substr(kTitle.size()))));
  }
}

struct Section {
  std::string signature;
  uint32_t line;
  std::string script;
};

std::vector<Section> SplitSections(std::string_view text, const std::string& path, bool& titled) {
  std::vector<Section> sections;
  uint32_t number = 0;
  for (const std::string_view raw : Split(text, '\n')) {
    const std::string line = Normalise(raw);
    ++number;
    if (!titled && !line.empty()) {
      CheckTitle(line, path, number);
      titled = true;
    } else if (Lowercase(line).starts_with(kKeyword)) {
      sections.push_back({line.substr(kKeyword.size()), number});
    } else if (!sections.empty()) {
      sections.back().script.append(line).push_back('\n');
    } else if (!line.empty()) {
      throw std::runtime_error(Located(path, number, "expected 'finding' and a signature"));
    }
  }
  return sections;
}

}  // namespace

KnownFindings KnownFindings::Load(const std::string& path) {
  return path.empty() ? KnownFindings() : Parse(ReadFile(path, kMaxScriptBytes), path);
}

KnownFindings KnownFindings::Parse(std::string_view text, const std::string& path) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) Fail("{}: not UTF-8 text; is it UTF-16?", path);
  std::string unix_text(text);
  if (text.find('\n') == std::string_view::npos) std::ranges::replace(unix_text, '\r', '\n');
  KnownFindings known;
  for (const Section& section : SplitSections(unix_text, path, known.titled_)) {
    try {
      known.findings_.push_back({section.signature, ParseText(section.script).script});
    } catch (const ScriptError& error) {
      throw std::runtime_error(Located(path, section.line + error.line(), error.what()));
    }
  }
  return known;
}

void KnownFindings::Reproduce(ScriptExecutor& executor) {
  for (KnownFinding& known : findings_) {
    if (known.script.empty()) continue;
    for (const Failure& failure : RunUntilFailure(executor, known.script).failures) {
      // The build decides whether a script's end is a crash, a hang or a sanitizer's report.
      const bool was_mismatch =
          FindRule(known.signature.substr(0, known.signature.find(':'))) != nullptr;
      if ((!was_mismatch && !failure.rule) ||
          WithoutIngredients(Signature(failure)) == WithoutIngredients(known.signature)) {
        known.failure = failure;
      }
    }
  }
}

bool KnownFindings::Contains(std::string_view signature) const {
  const std::string wanted = Lowercase(Normalise(signature));
  return std::ranges::any_of(findings_, [&](const KnownFinding& finding) {
    return Lowercase(finding.signature) == wanted;
  });
}

bool KnownFindings::Resembles(std::string_view signature) const {
  const std::string wanted = WithoutIngredients(signature);
  return std::ranges::any_of(findings_, [&](const KnownFinding& finding) {
    return WithoutIngredients(finding.signature) == wanted;
  });
}

bool KnownFindings::Covers(const Failure& failure) const {
  const auto explains = [&](const KnownFinding& known) {
    return known.failure && Explains(*known.failure, failure);
  };
  return Contains(Signature(failure)) || std::ranges::any_of(findings_, explains);
}

Standing KnownFindings::Judge(const Failure& failure, const Runtime& runtime) const {
  if (!runtime.IsFinding(failure)) return Standing::kDifference;
  return Covers(failure) ? Standing::kKnown : Standing::kFinding;
}

std::string KnownFindings::Heading() {
  return fmt::format(
      "{}{}\n# With --known, these fail no run. Delete an entry once its bug is fixed.\n", kTitle,
      kFormatVersion);
}

std::string KnownFindings::PrintEntry(const KnownFinding& finding) {
  return fmt::format("\n{}{}\n{}", kKeyword, finding.signature,
                     Indent(PrintText(finding.script), "  "));
}

Outcome RunUntilFailure(ScriptExecutor& executor, const Script& script) {
  Outcome outcome = executor.Run(script, {.check_leaks = true});
  for (int attempt = 1; attempt < kAttempts && outcome.failures.empty(); ++attempt) {
    outcome = executor.Run(script, {.isolation = Isolation::kRelaunched, .check_leaks = true});
  }
  for (Failure& failure : outcome.failures)
    FindIngredients(executor, outcome.StepsThatRan(script), failure);
  return outcome;
}

}  // namespace objcfuzz
