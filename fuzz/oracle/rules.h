// The rules of the object model, and what a broken one looks like.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace objcfuzz {

enum class Grade : uint8_t {
  kContract,  // documented, or needed for memory safety
  kObjc4,     // Apple's behaviour; others may differ
  kOpen,      // several outcomes are legal
  kInternal,  // visible only by inspecting objcref
};

enum class Rule : uint8_t {
#define RULE(name, id, grade, checked_by, sentence) name,
#include "oracle/rules.def"
#undef RULE
};
inline constexpr size_t kRuleSlots = 256;

struct RuleInfo {
  Rule rule;
  std::string_view id;
  Grade grade;
  // "oracle", "test: <name>", or "unchecked: <reason>".
  std::string_view checked_by;
  std::string_view sentence;
};

std::span<const RuleInfo> Rules();
inline const RuleInfo& InfoOf(Rule rule) { return Rules()[static_cast<size_t>(rule)]; }
const RuleInfo* FindRule(std::string_view id);
std::string_view NameOf(Grade grade);

struct Violation {
  Rule rule{};
  // An objc4 rule that the script's expectations rest on. If the smallest script still has one, the
  // violation is a departure from that rule, whatever the grade of `rule`.
  std::optional<Rule> relies_on;
  // The model and the runtime still agree, so the script can go on.
  bool recoverable = false;
  // What went wrong, in fixed words without names or numbers, such as "died early".
  std::string symptom;
  std::string expected;
  std::string actual;
};

}  // namespace objcfuzz
