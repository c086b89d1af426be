// One way in which a script went wrong, and which failures count as the same.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "oracle/rules.h"
#include "script/script.h"

namespace objcfuzz {

struct Progress;

enum class FailureKind : uint8_t { kMismatch, kCrash, kSanitizer, kLeak, kHang };

struct Failure {
  FailureKind kind{};
  // Mismatches only.
  std::optional<Rule> rule;
  std::optional<Rule> relies_on;
  bool recoverable = false;
  // The violation's symptom, a signal's name or a sanitizer's error type.
  std::string symptom;
  std::string expected;
  std::string actual;
  // As in Progress. A call with no operation means that no step had started.
  uint32_t step = 0;
  Step call;
  std::optional<Op> hook;
  // What its script needs beyond objects, classes and reads, sorted. FindIngredients fills it in.
  std::vector<std::string> ingredients;

  static auto Fields(auto& self) {
    return std::tie(self.kind, self.rule, self.relies_on, self.recoverable, self.symptom,
                    self.expected, self.actual, self.step, self.call, self.hook, self.ingredients);
  }
};

Failure MismatchAt(const Progress& progress, const Violation& violation);
Failure HangAt(const Progress& progress);
Failure LeakFailure();
// Tells a crash from a sanitizer's report by the dead process's wait status and output.
Failure DeathAt(const Progress& progress, int status, std::string_view output);
// "SIGSEGV" or "exit status 3".
std::string DescribeWaitStatus(int status);

// What shrinking keeps.
bool SameIdentity(const Failure& first, const Failure& second);
// A smaller script may lose the reliance on an objc4 rule. To gain one would excuse a finding.
bool IsAsBad(const Failure& failure, const Failure& original);

// What findings are grouped by, in words. It is the same in every build and at every address.
std::string Signature(const Failure& failure);

// The rule that is reported as broken: the one relied on, if any. Empty unless it is a mismatch.
std::optional<Rule> ReportedRule(const Failure& failure);
// That rule's ID, or "crash", "sanitizer", "leak" or "hang".
std::string_view RuleLabel(const Failure& failure);
std::string_view NameOf(FailureKind kind);

// A departure from Apple's behaviour that breaks no contract.
bool IsDifference(const Failure& failure);
// Whether differences count as findings.
bool IsStrict(std::string_view family, bool strict_option);

}  // namespace objcfuzz
