#include "properties/laboratory.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "execute/explain.h"

namespace objcfuzz {
namespace {

void Save(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path);
  if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

std::string FolderName(std::string_view signature) {
  std::string name = "check-";
  for (const unsigned char c : signature) {
    if (std::isalnum(c)) {
      name += static_cast<char>(std::tolower(c));
    } else if (name.back() != '-') {
      name += '-';
    }
  }
  // A script that could not be shrunk may need more ingredients than a file name has room for.
  constexpr size_t kLongest = 160;
  if (name.size() <= kLongest) return name;
  return name.substr(0, kLongest) + "-" + std::to_string(std::hash<std::string>()(name));
}

std::string Laboratory::Judge(const Script& script, const Outcome& outcome) {
  if (outcome.failures.empty()) return {};
  const Script history = settings_.history ? *settings_.history : Script();
  std::string found;
  for (const Failure& failure : outcome.failures) {
    const auto [entry, is_new] = investigated_.try_emplace(Signature(failure));
    if (is_new) entry->second = Investigate({failure, script, history, outcome.output});
    if (!entry->second.empty()) found = entry->second;
  }
  return found;
}

bool Laboratory::ShowsKnown(const Outcome& outcome) const {
  return std::ranges::any_of(outcome.failures, [this](const Failure& failure) {
    return excused_.contains(Signature(failure));
  });
}

// Only the smallest script shows whether a failure rests on Apple's behaviour.
std::string Laboratory::Investigate(const Candidate& candidate) {
  const auto deadline = std::chrono::steady_clock::now() + kShrinkTime;
  const std::optional<Finding> finding =
      Triage(executor_, candidate, {[&] { return std::chrono::steady_clock::now() > deadline; }});
  if (!finding) return {};
  const std::string signature = Signature(finding->failure);
  const bool is_difference = IsDifference(finding->failure);
  if ((settings_.strict || !is_difference) && settings_.is_known(finding->failure)) {
    excused_.insert(Signature(candidate.failure));
    if (known_.insert(signature).second) report_ << "known finding: " << signature << "\n";
    return {};
  }
  const Counterexample counterexample{
      .signature = signature,
      .is_difference = is_difference,
      .explanation = PrintFacts(Explain(finding->failure, finding->script)),
      .script = PrintText(finding->script)};
  return Record(counterexample) ? signature : "";
}

bool Laboratory::Record(const Counterexample& counterexample) {
  const auto& [signature, is_difference, explanation, script] = counterexample;
  const bool is_finding = settings_.strict || !is_difference;
  if (!(is_finding ? findings_ : differences_).insert(signature).second) return is_finding;
  const std::filesystem::path file = std::filesystem::path(settings_.out) /
                                     (is_finding ? "findings" : "differences") /
                                     FolderName(signature) / "repro.ops";
  report_ << "\n"
          << (is_finding ? "finding: " : "difference: ") << signature << "\n"
          << Indent(explanation, "  ") << "\n"
          << Indent(script, "    ") << "\n";
  Save(file, Indent(signature + "\n" + explanation, "# ") + script);
  report_ << "  objcfuzz replay " << ShellQuote(file.string()) << settings_.replay_options
          << "\n\n";
  return is_finding;
}

}  // namespace objcfuzz
