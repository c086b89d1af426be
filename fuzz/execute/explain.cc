#include "execute/explain.h"

#include <algorithm>

namespace objcfuzz {
namespace {

constexpr size_t kLabelWidth = 12;

std::string DescribeRule(Rule rule) {
  const RuleInfo& info = InfoOf(rule);
  std::string text(info.id);
  return text.append(" (").append(NameOf(info.grade)).append("): ").append(info.sentence);
}

std::string DescribeStep(const Failure& failure, const Script& script, const VariableNames& names) {
  if (failure.step >= script.size()) return "the checks after the last step";
  Step step = script[failure.step];
  step.depth = 0;
  return std::to_string(failure.step + 1) + ": " + PrintStep(step, names);
}

void AddPlace(const Failure& failure, const Script& script, const VariableNames& names,
              std::vector<Fact>& facts) {
  if (failure.kind == FailureKind::kLeak) return;
  const bool has_call = failure.call.op != Op{};
  if (!has_call && !failure.rule && failure.step == 0) {
    facts.push_back({"step", "none: it failed while the built-in classes were being defined"});
    return;
  }
  facts.push_back({"step", DescribeStep(failure, script, names)});
  if (has_call && failure.call.op != Op::kNextScript &&
      (failure.step >= script.size() || script[failure.step].op != failure.call.op)) {
    facts.push_back({"call", PrintStep(failure.call, names)});
  }
}

}  // namespace

std::vector<Fact> Explain(const Failure& failure, const Script& script,
                          const VariableNames& names) {
  std::vector<Fact> facts;
  if (const std::optional<Rule> reported = ReportedRule(failure)) {
    facts.push_back({"rule", DescribeRule(*reported)});
    if (reported != failure.rule) facts.push_back({"seen as", DescribeRule(*failure.rule)});
  } else if (failure.relies_on) {
    facts.push_back({"relies on", DescribeRule(*failure.relies_on)});
  }
  AddPlace(failure, script, names, facts);
  if (failure.rule) {
    if (!failure.expected.empty()) facts.push_back({"expected", failure.expected});
    facts.push_back({"actual", failure.actual.empty() ? failure.symptom : failure.actual});
  } else {
    const bool is_leak = failure.kind == FailureKind::kLeak;
    facts.push_back(
        {"expected", is_leak ? "all memory is freed or reachable" : "the call returns"});
    facts.push_back({"actual", failure.symptom});
  }
  return facts;
}

std::string PrintFacts(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) {
    std::string label = fact.label + ": ";
    label.resize(std::max(label.size(), kLabelWidth - 1), ' ');
    text.append(label).append(fact.text).push_back('\n');
  }
  return text;
}

std::string Indent(std::string_view text, std::string_view prefix) {
  std::string indented;
  for (const std::string_view line : Split(text, '\n')) {
    indented.append(line.empty() ? prefix.substr(0, prefix.find_last_not_of(' ') + 1) : prefix);
    indented.append(line).push_back('\n');
  }
  return indented;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
  }
  return pieces;
}

std::string ShellQuote(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) ||
           std::string_view("+,-./:@_").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace objcfuzz
