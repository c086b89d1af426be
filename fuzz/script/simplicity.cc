#include "script/simplicity.h"

#include <algorithm>
#include <tuple>

#include "script/cost.h"
#include "script/operations.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

// Such a step is unusual, though it is no longer than one that does without.
bool HasOddReference(const Step& step) {
  const auto is_odd = [](Ref ref) { return ref.kind() == Ref::kTagged; };
  const bool has_null_key = (step.op == Op::kSet || step.op == Op::kGet) && step.name == 0;
  const bool counts_class =
      (step.op == Op::kRetain || step.op == Op::kRelease) && step.target.kind() == Ref::kClass;
  const std::vector<Operand>& operands = OperationOf(step.op).operands;
  const bool has_nil_subject =
      !step.target && std::ranges::count(operands, Operand::Field::kTarget, &Operand::field) != 0;
  return has_nil_subject || counts_class || is_odd(step.target) || is_odd(step.value) ||
         has_null_key || DefinesRootClass(step) || UsesMetaclassAsObject(step);
}

// It makes many calls, so a reader learns less from it than from a few plain steps.
bool IsCompound(Op op) {
  const Price price = PriceOf(op);
  if (price.each > 0) return true;
  const Operation& operation = OperationOf(op);
  return price.fixed > PriceOf(Op::kSend).fixed && !operation.defines_variable() &&
         operation.block == Block::kNone && op != Op::kCategory && !IsType(op);
}

size_t WeightOf(const Script& script) {
  size_t weight = 0;
  for (const Step& step : script) weight += 1 + 2 * HasOddReference(step) + 2 * IsCompound(step.op);
  return weight;
}

auto OrderKey(const Step& step) {
  return std::tuple(step.depth, step.op, step.target.kind(), step.target, step.value.kind(),
                    step.value, step.name, step.other_name, step.mode, step.count, step.members);
}

}  // namespace

RankedScript::RankedScript(Script ranked) : script(std::move(ranked)), weight(WeightOf(script)) {}

bool operator<(const RankedScript& left, const RankedScript& right) {
  if (left.weight != right.weight) return left.weight < right.weight;
  return std::ranges::lexicographical_compare(left.script, right.script, {}, OrderKey, OrderKey);
}

}  // namespace objcfuzz
