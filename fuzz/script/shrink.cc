#include "script/shrink.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "script/members.h"
#include "script/operations.h"
#include "script/schedules.h"

namespace objcfuzz {
namespace {

// Passes whose cost is quadratic or worse wait until the script is this short.
constexpr size_t kShortScript = 24;

// Such a step is unusual, though it is no longer than one that does without.
bool HasOddReference(const Step& step) {
  const auto is_odd = [](Ref ref) { return ref.kind() == Ref::kTagged; };
  const bool has_null_key = (step.op == Op::kSet || step.op == Op::kGet) && step.name == 0;
  const bool counts_class =
      (step.op == Op::kRetain || step.op == Op::kRelease) && step.target.kind() == Ref::kClass;
  return counts_class || is_odd(step.target) || is_odd(step.value) || has_null_key ||
         DefinesRootClass(step) || UsesMetaclassAsObject(step);
}

auto OrderKey(const Step& step) {
  return std::tuple(step.depth, step.op, step.target, step.value, step.name, step.other_name,
                    step.mode, step.count, step.members);
}

bool IsSimpler(const Script& left, const Script& right) {
  const auto weight = [](const Script& script) {
    return script.size() + 2 * std::ranges::count_if(script, HasOddReference);
  };
  if (weight(left) != weight(right)) return weight(left) < weight(right);
  return std::ranges::lexicographical_compare(left, right, {}, OrderKey, OrderKey);
}

bool IsVariable(Ref ref) {
  return ref.kind() == Ref::kObject || (ref.is_class_or_metaclass() && !ref.is_built_in());
}

// Calls `change(operand, value)` on every operand of the script, and keeps what it returns.
template <typename Change>
Script Rewritten(Script script, Change change) {
  for (Step& step : script) {
    for (const Operand& operand : OperationOf(step.op).operands) {
      const uint32_t value = change(operand, operand.Read(step));
      if (operand.Accepts(value)) operand.Write(step, value);
    }
  }
  return script;
}

Script WithReplaced(const Script& script, Ref from, Ref to) {
  return Rewritten(script, [&](const Operand& operand, uint32_t value) {
    if (operand.form != Operand::Form::kReference) return value;
    if (value == from.bits()) return to.bits();
    const bool is_its_metaclass = from.kind() == Ref::kClass && value == from.as_metaclass().bits();
    return is_its_metaclass ? to.as_metaclass().bits() : value;
  });
}

// Numbers the variables in order of first use, which never changes what a script does.
Script Renumbered(const Script& script) {
  std::map<uint32_t, uint32_t> objects;
  std::map<uint32_t, uint32_t> classes;
  return Rewritten(script, [&](const Operand& operand, uint32_t value) {
    const Ref ref = Ref::FromBits(value);
    if (operand.form != Operand::Form::kReference || !IsVariable(ref)) return value;
    auto& seen = ref.is_instance() ? objects : classes;
    const size_t next = seen.size() + (ref.is_instance() ? 1 : kFirstScriptClass);
    return Ref(ref.kind(), seen.emplace(ref.index(), next).first->second).bits();
  });
}

// Swaps two names of one sort everywhere, and the members that stand for them.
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

std::vector<uint32_t> SimplerValues(const Operand& operand, uint32_t value, const Script& script) {
  std::set<uint32_t> values;
  if (operand.form == Operand::Form::kMembers) {
    values.insert(0);
    for (uint32_t rest = value; rest != 0; rest &= rest - 1) {
      const uint32_t without = value & ~(rest & -rest);
      values.insert(without);
      // A resolver may be needed only as some class method.
      if ((rest & -rest) == member::kResolver)
        values.insert(without | member::kFirstClassMethod << 1);
    }
  } else if (operand.form == Operand::Form::kReference) {
    values.insert(0);
    for (uint32_t i = 0; i < std::size(kBuiltInClasses); ++i)
      values.insert(Ref(Ref::kClass, i).bits());
    for (const Step& step : script) values.insert(step.target.bits());
    if (const Ref ref = Ref::FromBits(value); ref.kind() == Ref::kTagged) {
      values.insert(Ref(Ref::kTagged, 0).bits());
    } else if (ref.kind() == Ref::kMetaclass) {
      values.insert(ref.as_class().bits());
    }
  } else {
    // The null key is the odd one out, not the simplest.
    for (uint32_t small = operand.form == Operand::Form::kChoice ? 0 : 1;
         small < std::min(value, 5U); ++small) {
      values.insert(small);
    }
    for (uint32_t cut = value / 2; cut > 0; cut /= 2) values.insert(value - cut);
  }
  // Nil is the simplest value, but not the simplest superclass.
  std::erase_if(values, [&](uint32_t other) {
    return (other >= value && value != 0) || !operand.Accepts(other);
  });
  return {values.begin(), values.end()};
}

// The plainer operation that often does as well, given the same fields.
std::optional<Op> PlainerOp(Op op) {
  constexpr std::pair<Op, Op> kPlainer[] = {
      {Op::kConstruct, Op::kNew},
      {Op::kClone, Op::kNew},
      {Op::kDispose, Op::kRelease},
      {Op::kAutorelease, Op::kRelease},
      {Op::kRetainMany, Op::kRetain},
      {Op::kReleaseMany, Op::kRelease},
      {Op::kSetMany, Op::kSet},
      {Op::kOwnMany, Op::kSet},
      {Op::kRemoveAll, Op::kRelease},
      {Op::kOnDestruct, Op::kOnDealloc},
      {Op::kCategoryMany, Op::kCategory},
      {Op::kDynamicClass, Op::kClass},
      {Op::kAllocateClass, Op::kDynamicClass},
      {Op::kDuplicateClass, Op::kClass},
      {Op::kReplaceMethod, Op::kAddMethod},
      {Op::kAddMany, Op::kAddMethod},
      {Op::kSendMany, Op::kSend},
      {Op::kSendSuper, Op::kSend},
      {Op::kLookup, Op::kSend},
      {Op::kReplaceProperty, Op::kAddProperty},
      {Op::kWeakMany, Op::kWeakStore},
      {Op::kRetain, Op::kSend},
      {Op::kRelease, Op::kSend},
      {Op::kWeakMove, Op::kWeakCopy},
      {Op::kPointer, Op::kScalar},
      {Op::kUnion, Op::kStruct},
  };
  const auto* found = std::ranges::find(kPlainer, op, &std::pair<Op, Op>::first);
  return found == std::end(kPlainer) ? std::nullopt : std::optional(found->second);
}

uint32_t MembersGivenBy(const Step& step) {
  if (step.op == Op::kCategory) return step.members;
  const bool adds = step.op == Op::kAddMethod || step.op == Op::kReplaceMethod;
  if (!adds || step.name > kHotSelectors) return 0;
  const bool is_meta = step.target.kind() == Ref::kMetaclass;
  return (is_meta ? member::kFirstClassMethod : member::kFirstInstanceMethod) << (step.name - 1);
}

Step Recast(const Step& step, Op op) {
  Step recast{.op = op, .depth = step.depth};
  for (const Operand& operand : OperationOf(op).operands) {
    const uint32_t value = operand.Read(step);
    operand.Write(
        recast, value == 0 && operand.form == Operand::Form::kName ? 1 : operand.Normalise(value));
  }
  return recast;
}

class Shrinker {
 public:
  Shrinker(Script script, const StillFails& still_fails, std::chrono::steady_clock::time_point end)
      : best_(std::move(script)), still_fails_(still_fails), deadline_(end) {}

  Script Run() {
    if (std::optional<Script> ran = still_fails_(best_)) best_ = std::move(*ran);
    for (Script before; before != best_ && !OutOfTime();) {
      before = best_;
      DropVariables();
      DropRuns();
      UnwrapBlocks();
      MergeVariables();
      SimplifyOperations();
      SimplifyOperands();
      if (best_.size() > kShortScript) continue;
      UseOrdinaryObjects();
      FoldIntoClasses();
      SimplifyNames();
      Reorder();
      if (before == best_) SimplifySection();
      if (before == best_) DropPairs();
    }
    return best_;
  }

 private:
  bool OutOfTime() const { return std::chrono::steady_clock::now() >= deadline_; }

  bool Try(Script candidate) {
    if (OutOfTime()) return false;
    RepairNesting(candidate);
    candidate = Renumbered(candidate);
    if (!IsSimpler(candidate, best_)) return false;
    if (candidate.size() <= kShortScript && !tried_.insert(candidate).second) return false;
    std::optional<Script> ran = still_fails_(candidate);
    if (!ran) return false;
    best_ = std::move(ran->size() < candidate.size() ? *ran : candidate);
    return true;
  }

  bool TryStep(size_t index, const Step& step) {
    Script candidate = best_;
    candidate[index] = step;
    return Try(std::move(candidate));
  }

  static Script Without(Script script, size_t first, size_t count) {
    const size_t last = std::min(first + count, script.size()) - 1;
    size_t end = last + 1;
    for (size_t i = first; i <= last; i = BlockEnd(script, i)) end = BlockEnd(script, i);
    script.erase(At(script, first), At(script, end));
    return script;
  }

  void DropRuns() {
    for (size_t length = (best_.size() + 1) / 2; length > 0; length /= 2) {
      for (size_t end = best_.size(); end > 0 && !OutOfTime();) {
        const size_t first = end > length ? end - length : 0;
        Try(Without(best_, first, end - first));
        end = std::min(first, best_.size());
      }
    }
  }

  // Steps that balance each other, such as a retain and its release, can only go together.
  void DropPairs() {
    for (size_t second = best_.size(); second-- > 1;) {
      for (size_t first = 0; first < second && second < best_.size(); ++first) {
        Try(Without(Without(best_, second, 1), first, 1));
      }
    }
  }

  // The steps that use a variable cannot run without its definition, and so go with it.
  void DropVariables() {
    if (best_.size() > kShortScript * 16) return;
    for (size_t index = best_.size(); index-- > 0;) {
      if (index < best_.size() && OperationOf(best_[index].op).defines_variable()) {
        Try(Without(best_, index, 1));
      }
    }
  }

  // Runs a block's steps where the block stands, or later.
  void UnwrapBlocks() {
    for (size_t index = 0; index < best_.size() && !OutOfTime(); ++index) {
      const size_t end = BlockEnd(best_, index);
      if (end == index + 1) continue;
      Script unwrapped = best_;
      for (size_t i = index + 1; i < end; ++i) --unwrapped[i].depth;
      unwrapped.erase(At(unwrapped, index));
      const size_t last = best_.size() > kShortScript ? end - 1 : unwrapped.size();
      for (size_t position = end - 1; position <= last; ++position) {
        Script moved = unwrapped;
        std::rotate(At(moved, index), At(moved, end - 1), At(moved, position));
        if (Try(std::move(moved))) break;
      }
    }
  }

  // Lets another variable, or a built-in class, play this one's part.
  void MergeVariables() {
    if (best_.size() > kShortScript * 2) return;
    for (size_t index = best_.size(); index-- > 0;) {
      if (index >= best_.size() || !OperationOf(best_[index].op).defines_variable()) continue;
      const Ref from = best_[index].target;
      std::set<Ref> others{best_[index].value, kRootClass, kCustomClass};
      for (const Step& step : best_) others.insert(step.target);
      for (const Ref to : others) {
        if (to == from || to.kind() != from.kind()) continue;
        if (Try(WithReplaced(Without(best_, index, 1), from, to))) break;
      }
    }
  }

  void SimplifyOperations() {
    for (size_t index = 0; index < best_.size() && !OutOfTime(); ++index) {
      const std::optional<Op> plainer = PlainerOp(best_[index].op);
      if (plainer) TryStep(index, Recast(best_[index], *plainer));
    }
  }

  void SimplifyOperands() {
    for (size_t index = 0; index < best_.size() && !OutOfTime(); ++index) {
      const Op op = best_[index].op;
      for (const Operand& operand : OperationOf(op).operands) {
        const auto simplify = [&] {
          if (operand.defines || index >= best_.size() || best_[index].op != op) return false;
          Step step = best_[index];
          return std::ranges::any_of(SimplerValues(operand, operand.Read(step), best_),
                                     [&](uint32_t value) {
                                       operand.Write(step, value);
                                       if (step.value) step.members &= ~member::kCustomCounting;
                                       return TryStep(index, step);
                                     });
        };
        while (simplify()) {
        }
      }
    }
  }

  // Lets a new instance play the part of a tagged pointer or a metaclass, and k1 that of the null
  // key.
  void UseOrdinaryObjects() {
    const Ref fresh(Ref::kObject, kMaxObjects - 1);
    for (const Step& step : Script(best_)) {
      for (const Ref ref : {step.target, step.value}) {
        if (ref.kind() != Ref::kTagged && ref.kind() != Ref::kMetaclass) continue;
        Script candidate = WithReplaced(best_, ref, fresh);
        candidate.insert(candidate.begin(), {.op = Op::kNew, .target = fresh, .value = kRootClass});
        if (Try(std::move(candidate))) break;
      }
    }
    for (uint32_t key = 1; key < 5; ++key) Try(WithNamesSwapped(best_, "k", 0, key));
  }

  // Lets a class declare what a later step gives it.
  void FoldIntoClasses() {
    for (size_t index = best_.size(); index-- > 0;) {
      const uint32_t members = index < best_.size() ? MembersGivenBy(best_[index]) : 0;
      if (members == 0) continue;
      const Ref cls = best_[index].target.as_class();
      Script candidate = Without(best_, index, 1);
      for (Step& step : candidate) {
        if (step.op == Op::kClass && step.target == cls) step.members |= members;
      }
      Try(std::move(candidate));
    }
  }

  // A name that several steps share can only change in all of them at once.
  void SimplifyNames() {
    std::set<std::pair<std::string_view, uint32_t>> names{{"m", 2}, {"m", 3}, {"m", 4}};
    Rewritten(best_, [&](const Operand& operand, uint32_t value) {
      if (operand.form == Operand::Form::kName) names.emplace(operand.prefix, value);
      return value;
    });
    for (const auto& [prefix, number] : names) {
      for (uint32_t lower = 1; lower < std::min(number, 5U); ++lower) {
        if (Try(WithNamesSwapped(best_, prefix, lower, number))) break;
      }
    }
  }

  void SimplifySection() {
    for (Script& candidate : SimplerSections(best_)) {
      if (Try(std::move(candidate))) return;
    }
  }

  // A fixed order makes different seeds give the same script.
  void Reorder() {
    for (size_t second = 1; second < best_.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        if (best_[first].depth != best_[second].depth) continue;
        Script candidate = best_;
        std::rotate(At(candidate, first), At(candidate, second),
                    At(candidate, BlockEnd(best_, second)));
        if (Try(std::move(candidate))) break;
      }
    }
  }

  Script best_;
  const StillFails& still_fails_;
  std::chrono::steady_clock::time_point deadline_;
  std::set<Script, decltype(&IsSimpler)> tried_{IsSimpler};
};

}  // namespace

Script Shrink(Script script, const StillFails& still_fails,
              std::chrono::steady_clock::time_point deadline) {
  return Shrinker(std::move(script), still_fails, deadline).Run();
}

}  // namespace objcfuzz
