#include "script/neighbours.h"

#include <algorithm>
#include <bit>

#include "script/cost.h"
#include "script/foldings.h"
#include "script/members.h"
#include "script/operands.h"
#include "script/vocabulary.h"

namespace objcfuzz {
namespace {

constexpr size_t kLongestReplaced = 3;
constexpr size_t kLongestDoublyEdited = 6;
constexpr uint16_t kLastPreemptionTried = 72;
constexpr Ref kFreshObject(Ref::kObject, kMaxObjects - 1);

void EditOperands(const Script& script, const Offer& offer) {
  const Vocabulary vocabulary(script);
  for (size_t index = 0; index < script.size(); ++index) {
    const Step& original = script[index];
    for (const Operand& operand : OperationOf(original.op).operands) {
      if (operand.defines) continue;
      const uint32_t old = operand.Read(original);
      const auto offer_with = [&](uint32_t value) {
        Step step = original;
        operand.Write(step, value);
        if (value != old) offer(WithStep(script, index, step));
      };
      for (const uint32_t value : vocabulary.ValuesFor(operand)) {
        if (operand.form != Operand::Form::kMembers) {
          offer_with(value);
          continue;
        }
        // A member comes or goes, or takes the place of the last one.
        offer_with(old ^ value);
        if (old != 0) offer_with((old - std::bit_floor(old)) | value);
      }
    }
  }
}

// In one step, and in all that have its operation.
void EditOperations(const Script& script, const Offer& offer) {
  for (size_t index = 0; index < script.size(); ++index) {
    const Step& original = script[index];
    const Operation& old = OperationOf(original.op);
    if (PriceOf(old.op).each > 0) {
      for (const Step& bulk : BulkStepsFor(original, original.count))
        offer(WithStep(script, index, bulk));
    }
    for (const Operation* operation : QuickOperations()) {
      const Step step = Recast(original, operation->op);
      const auto is_kept = [](Ref before, Ref after) {
        return !after || after.index() == before.index();
      };
      if (operation == &old || operation->block != old.block || !(operation->areas & old.areas) ||
          operation->defines_variable() != old.defines_variable() ||
          !is_kept(original.target, step.target) || !is_kept(original.value, step.value)) {
        continue;
      }
      offer(WithStep(script, index, step));
      Script everywhere = script;
      for (Step& each : everywhere) each = each.op == old.op ? Recast(each, step.op) : each;
      if (std::ranges::count(script, old.op, &Step::op) > 1) offer(everywhere);
    }
  }
}

void EditEverywhere(const Script& script, const Offer& offer) {
  const Vocabulary vocabulary(script);
  for (const Ref from : vocabulary.references()) {
    for (uint32_t index = 0; from.is_built_in() && index < from.index(); ++index) {
      offer(WithReplaced(script, from, {Ref::kClass, index}));
    }
  }
  for (const auto& [prefix, numbers] : vocabulary.names()) {
    for (const uint32_t number : numbers) {
      for (uint32_t other = 1; other <= kHotSelectors; ++other) {
        if (other != number) offer(WithNamesSwapped(script, prefix, number, other));
      }
    }
  }
  for (const Step& step : script) {
    for (uint16_t mode = 0; mode < step.mode; ++mode) {
      Script everywhere = script;
      for (Step& each : everywhere)
        each.mode = each.op == step.op && each.mode == step.mode ? mode : each.mode;
      offer(everywhere);
    }
  }
}

// What was said of class methods is said of instance methods, and the other way round.
Script WithSidesSwapped(const Script& script) {
  Script swapped = Rewritten(script, [](const Operand& operand, uint32_t value) {
    if (operand.words.data() == operand::kMemberWords) {
      constexpr uint32_t kOneSide = member::kFirstClassMethod - 1;
      return (value & ~member::kNamedMethods) | (value & kOneSide) << kHotSelectors |
             (value >> kHotSelectors & kOneSide);
    }
    const Ref ref = Ref::FromBits(value);
    if (!(operand.kinds & may::kMetaclass) || !ref.is_class_or_metaclass()) return value;
    return (ref.kind() == Ref::kClass ? ref.as_metaclass() : ref.as_class()).bits();
  });
  for (Step& step : swapped) {
    if (step.op == Op::kSend && step.target.kind() == Ref::kClass) step = Recast(step, Op::kLookup);
  }
  return swapped;
}

// Lets something else play the part of the variable that the step defines.
void ReplaceVariable(const Script& script, size_t index, const Offer& offer) {
  const Ref variable = script[index].target;
  const Script rest = Without(script, index);
  const Vocabulary vocabulary(script);
  for (const Ref other : vocabulary.references()) {
    if (other && other.kind() != Ref::kMetaclass) offer(WithReplaced(rest, variable, other));
  }
  const Step instance{.op = Op::kNew, .target = kFreshObject, .value = kRootClass};
  offer(WithInserted(WithReplaced(rest, variable, kFreshObject), 0, instance));
}

// Defines the step's target with the class that the step gives it, there and not earlier.
void FoldIntoDefinition(const Script& script, size_t index, const Offer& offer) {
  const Step& step = script[index];
  const auto first_use = std::ranges::find(script, step.target, &Step::target);
  if (step.value.kind() != Ref::kClass || &*first_use == &step ||
      !OperationOf(first_use->op).defines_variable()) {
    return;
  }
  Step definition = *first_use;
  definition.value = step.value;
  offer(Without(WithStep(script, index, Recast(definition, definition.op)),
                first_use - script.begin()));
}

void Restructure(const Script& script, const Offer& offer) {
  for (size_t index = 0; index < script.size(); ++index) {
    offer(Without(script, index));
    if (BlockEnd(script, index) > index + 1) {
      offer(Unwrapped(script, index));
      // Its block joins the one before.
      Script joined = script;
      joined.erase(At(joined, index));
      offer(joined);
    }
    FoldIntoDefinition(script, index, offer);
    if (OperationOf(script[index].op).defines_variable()) ReplaceVariable(script, index, offer);
    Unfold(script, index, offer);
  }
  if (Script swapped = WithSidesSwapped(script); swapped != script) offer(std::move(swapped));
}

Block BlockAround(const Script& script, size_t index) {
  for (size_t outer = index; outer-- > 0;) {
    if (script[outer].depth < script[index].depth) return OperationOf(script[outer].op).block;
  }
  return Block::kSteps;
}

}  // namespace

void Reorderings(const Script& script, const Offer& offer) {
  for (size_t second = 1; second < script.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (script[first].depth != script[second].depth) continue;
      const size_t end = BlockEnd(script, second);
      for (const size_t middle : {BlockEnd(script, first), second}) {
        Script moved = script;
        std::rotate(At(moved, first), At(moved, middle), At(moved, end));
        offer(moved);
      }
    }
  }
}

void Edits(const Script& script, const Offer& offer) {
  for (const Neighbours edit : {EditOperands, EditOperations, EditEverywhere, Reorderings})
    edit(script, offer);
}

void Restructurings(const Script& script, const Offer& offer) {
  FoldLikeSteps(script, offer);
  FoldIntoBulkSteps(script, offer);
  Restructure(script, [&](Script restructured) {
    RepairNesting(restructured);
    Edits(restructured, offer);
    Restructure(restructured, offer);
    offer(std::move(restructured));
  });
}

void Replacements(const Script& script, const Offer& offer) {
  for (size_t first = 0; first < script.size(); ++first) {
    const Block block = BlockAround(script, first);
    const bool defines = OperationOf(script[first].op).defines_variable();
    std::vector<Script> rests;
    for (size_t count = 1; first + count <= script.size(); ++count) {
      const bool is_tried = count <= kLongestReplaced || first + count == script.size();
      if (is_tried) rests.push_back(Without(script, first, count));
    }
    // A step can use only what is defined before it, unless a hook puts it off.
    const Vocabulary vocabulary(script, script[first].depth > 0 ? script.size() : first);
    for (const Operation* operation : QuickOperations()) {
      if (!FitsIn(operation->op, block) || operation->block != Block::kNone) continue;
      for (Step step : vocabulary.StepsOf(*operation, defines ? script[first].target : Ref())) {
        step.depth = script[first].depth;
        for (const Script& rest : rests) offer(WithInserted(rest, first, step));
      }
    }
  }
}

void Endings(const Script& script, const Offer& offer) {
  std::vector<Script> openings;
  for (size_t second = 1; second < script.size(); ++second) {
    openings.push_back(Without(script, second));
    for (size_t first = 0; first < second; ++first) {
      if (!OperationOf(script[first].op).defines_variable())
        openings.push_back(Without(Without(script, second), first));
    }
  }
  const Vocabulary vocabulary(script);
  for (const Operation* operation : QuickOperations()) {
    const auto is_akin = [&](const Step& step) {
      return OperationOf(step.op).areas & operation->areas & ~area::Guest(~0U);
    };
    if (operation->block != Block::kNone || std::ranges::none_of(script, is_akin)) continue;
    for (const Step& step : vocabulary.StepsOf(*operation, {})) {
      for (const Script& opening : openings) offer(WithInserted(opening, opening.size(), step));
    }
  }
}

void DoubleEdits(const Script& script, const Offer& offer) {
  if (std::ranges::count(script, Op::kPreempt, &Step::op) == 0) {
    if (script.size() > kLongestDoublyEdited) return;
    return Edits(script, [&](const Script& edited) { EditOperands(edited, offer); });
  }
  const Offer at_each_point = [&](Script changed) {
    const auto preemption = std::ranges::find(changed, Op::kPreempt, &Step::op);
    for (uint16_t point = 1; preemption != changed.end() && point <= kLastPreemptionTried;
         ++point) {
      preemption->count = point;
      offer(changed);
    }
  };
  Edits(script, at_each_point);
  Restructure(script, at_each_point);
}

}  // namespace objcfuzz
