#include "script/vocabulary.h"

#include <algorithm>
#include <utility>

#include "script/cost.h"
#include "script/members.h"
#include "script/rewrite.h"

namespace objcfuzz {

Vocabulary::Vocabulary(const Script& script, size_t end) : references_{Ref(), kRootClass} {
  Rewritten(script, [&](const Operand& operand, uint32_t value) {
    if (operand.form == Operand::Form::kName) names_[operand.prefix].insert({1, value});
    if (operand.form != Operand::Form::kReference) return value;
    const Ref ref = Ref::FromBits(value);
    references_.insert(ref);
    if (ref.is_class_or_metaclass()) references_.insert({ref.as_class(), ref.as_metaclass()});
    return value;
  });
  for (const Step& step : std::span(script).subspan(std::min(end, script.size()))) {
    if (!OperationOf(step.op).defines_variable()) continue;
    references_.erase(step.target);
    if (!step.target.is_instance()) references_.erase(step.target.as_metaclass());
  }
}

std::vector<uint32_t> Vocabulary::ValuesFor(const Operand& operand) const {
  std::set<uint32_t> values;
  switch (operand.form) {
    case Operand::Form::kReference:
      for (const Ref ref : references_) values.insert(ref.bits());
      for (uint32_t i = 0; !(operand.kinds & may::kObject) && i < std::size(kBuiltInClasses); ++i) {
        values.insert(Ref(Ref::kClass, i).bits());
      }
      break;
    case Operand::Form::kName:
      values = names_.contains(operand.prefix) ? names_.at(operand.prefix) : std::set{1U};
      break;
    case Operand::Form::kCount:
      values = {1, 2, 3, 4};
      break;
    case Operand::Form::kChoice:
      for (uint32_t word = 0; word < operand.words.size(); ++word) values.insert(word);
      break;
    case Operand::Form::kMembers:
      values.insert(0);
      for (size_t bit = 0; bit < operand.words.size(); ++bit) values.insert(1U << bit);
      break;
  }
  std::erase_if(values, [&](uint32_t value) { return !operand.Accepts(value); });
  return {values.begin(), values.end()};
}

std::vector<Step> Vocabulary::StepsOf(const Operation& operation, Ref defined) const {
  std::vector<Step> steps{{.op = operation.op}};
  for (const Operand& operand : operation.operands) {
    const std::vector<uint32_t> values =
        operand.defines ? std::vector{defined.bits()} : ValuesFor(operand);
    for (Step step : std::exchange(steps, {})) {
      for (const uint32_t value : values) {
        operand.Write(step, value);
        if (operand.Accepts(value)) steps.push_back(step);
      }
    }
  }
  return steps;
}

std::vector<const Operation*> QuickOperations() {
  std::vector<const Operation*> quick;
  for (const Operation& operation : Operations()) {
    const Price price = PriceOf(operation.op);
    if (operation.areas != 0 && price.each == 0 && price.fixed <= PriceOf(Op::kClass).fixed) {
      quick.push_back(&operation);
    }
  }
  return quick;
}

}  // namespace objcfuzz
