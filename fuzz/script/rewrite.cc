#include "script/rewrite.h"

#include <algorithm>
#include <map>
#include <string>

namespace objcfuzz {
namespace {

bool IsVariable(Ref ref) {
  return ref.kind() == Ref::kObject || (ref.is_class_or_metaclass() && !ref.is_built_in());
}

}  // namespace

Script WithStep(Script script, size_t index, const Step& step) {
  script[index] = step;
  return script;
}

Script WithInserted(Script script, size_t index, const Step& step) {
  script.insert(At(script, index), step);
  return script;
}

Script Without(Script script, size_t first, size_t count) {
  const size_t last = std::min(first + count, script.size()) - 1;
  size_t end = last + 1;
  for (size_t i = first; i <= last; i = BlockEnd(script, i)) end = BlockEnd(script, i);
  script.erase(At(script, first), At(script, end));
  return script;
}

Script Unwrapped(Script script, size_t index) {
  for (size_t i = index + 1, end = BlockEnd(script, index); i < end; ++i) --script[i].depth;
  script.erase(At(script, index));
  return script;
}

Script WithReplaced(Script script, Ref from, Ref to) {
  return Rewritten(std::move(script), [&](const Operand& operand, uint32_t value) {
    if (operand.form != Operand::Form::kReference) return value;
    if (value == from.bits()) return to.bits();
    const bool is_its_metaclass = from.kind() == Ref::kClass && value == from.as_metaclass().bits();
    return is_its_metaclass ? to.as_metaclass().bits() : value;
  });
}

Script WithNamesSwapped(Script script, std::string_view prefix, uint32_t first, uint32_t second) {
  return Rewritten(std::move(script), [&](const Operand& operand, uint32_t value) {
    if (operand.form == Operand::Form::kName && operand.prefix == prefix) {
      return value == first ? second : (value == second ? first : value);
    }
    if (operand.form != Operand::Form::kMembers) return value;
    const auto bit_of = [&](std::string_view sign, uint32_t number) -> uint32_t {
      const std::string text = std::string(sign).append(prefix) + std::to_string(number);
      const auto word = std::ranges::find(operand.words, text, &Word::text);
      return word == operand.words.end() ? 0 : 1U << (word - operand.words.begin());
    };
    for (const std::string_view sign : {"", "-", "+", "@"}) {
      const uint32_t both = bit_of(sign, first) | bit_of(sign, second);
      if ((value & both) != 0 && (value & both) != both) value ^= both;
    }
    return value;
  });
}

Script Renumbered(Script script) {
  std::map<uint32_t, uint32_t> objects;
  std::map<uint32_t, uint32_t> classes;
  return Rewritten(std::move(script), [&](const Operand& operand, uint32_t value) {
    const Ref ref = Ref::FromBits(value);
    if (operand.form != Operand::Form::kReference || !IsVariable(ref)) return value;
    auto& seen = ref.is_instance() ? objects : classes;
    const size_t next = seen.size() + (ref.is_instance() ? 1 : kFirstScriptClass);
    return Ref(ref.kind(), seen.try_emplace(ref.index(), next).first->second).bits();
  });
}

Step Recast(const Step& step, Op op) {
  Step recast{.op = op, .depth = step.depth};
  for (const Operand& operand : OperationOf(op).operands) {
    uint32_t value = operand.Read(step);
    if (operand.form == Operand::Form::kName && value == 0) value = 1;
    if (const Ref ref = Ref::FromBits(value); operand.form == Operand::Form::kReference &&
                                              ref.kind() == Ref::kMetaclass &&
                                              !operand.Accepts(value)) {
      value = ref.as_class().bits();
    }
    operand.Write(recast, operand.Normalise(value));
  }
  return recast;
}

}  // namespace objcfuzz
