#include "oracle/rules.h"

#include <algorithm>

namespace objcfuzz {
namespace {

constexpr RuleInfo kRules[] = {
#define RULE(name, id, grade, checked_by, sentence) \
  {Rule::name, id, Grade::grade, checked_by, sentence},
#include "oracle/rules.def"
#undef RULE
};
static_assert(std::size(kRules) <= kRuleSlots);

}  // namespace

std::span<const RuleInfo> Rules() { return kRules; }

const RuleInfo* FindRule(std::string_view id) {
  const RuleInfo* found = std::ranges::find(kRules, id, &RuleInfo::id);
  return found == std::end(kRules) ? nullptr : found;
}

std::string_view NameOf(Grade grade) {
  constexpr std::string_view kNames[] = {"contract", "objc4", "open", "internal"};
  return kNames[static_cast<size_t>(grade)];
}

}  // namespace objcfuzz
