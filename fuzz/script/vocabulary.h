// The operands and steps that could stand in a script without bringing anything new into it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "script/operations.h"

namespace objcfuzz {

class Vocabulary {
 public:
  // Leaves out the variables that are defined from step `end` on.
  explicit Vocabulary(const Script& script, size_t end = kMaxSteps);

  // Nil, Root, and whatever the script names.
  const std::set<Ref>& references() const { return references_; }
  const std::map<std::string_view, std::set<uint32_t>>& names() const { return names_; }

  // Members come one at a time.
  std::vector<uint32_t> ValuesFor(const Operand& operand) const;
  // Every step of the operation. If it defines a variable, that is `defined`.
  std::vector<Step> StepsOf(const Operation& operation, Ref defined) const;

 private:
  std::set<Ref> references_;
  std::map<std::string_view, std::set<uint32_t>> names_;
};

// The operations that take no longer than defining a class does.
std::vector<const Operation*> QuickOperations();

}  // namespace objcfuzz
