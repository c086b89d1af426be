// Collects the violations that the rules find, and counts how often each rule is checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/rules.h"
#include "script/text.h"

namespace objcfuzz {

// Whether the model and the runtime still agree after a violation.
enum Aftermath : uint8_t { kFatal, kRecoverable };

struct Verdict {
  std::vector<Violation> violations;
  std::optional<Rule> relies_on;
  // kRuleSlots counters, or null.
  uint64_t* counts = nullptr;
  const VariableNames* names = nullptr;

  void Count(Rule rule) const {
    if (counts) ++counts[static_cast<size_t>(rule)];
  }
  // From here on, what the model expects holds only where this objc4 rule does.
  void Rely(Rule rule) {
    Count(rule);
    relies_on = rule;
  }
  // For `if (verdict.Breaks(rule, holds)) verdict.Fail(rule, ...)`, where the texts are costly.
  bool Breaks(Rule rule, bool holds) const {
    Count(rule);
    return !holds;
  }
  [[gnu::cold]] void Fail(Rule rule, Aftermath aftermath, std::string_view symptom,
                          std::string_view expected, std::string_view actual);

  void Require(Rule rule, Aftermath aftermath, bool holds, std::string_view symptom,
               std::string_view expected) {
    if (Breaks(rule, holds)) Fail(rule, aftermath, symptom, expected, symptom);
  }
  template <typename T>
  void Expect(Rule rule, Aftermath aftermath, std::string_view symptom, T expected, T actual) {
    if (Breaks(rule, expected == actual))
      Fail(rule, aftermath, symptom, Show(expected), Show(actual));
  }

  std::string Show(Ref ref) const;
  static std::string Show(bool truth) { return truth ? "yes" : "no"; }
  static std::string Show(int64_t number) { return std::to_string(number); }
};

}  // namespace objcfuzz
