#include "script/shrink.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "script/foldings.h"
#include "script/members.h"
#include "script/neighbours.h"
#include "script/rewrite.h"
#include "script/schedules.h"
#include "script/simplicity.h"

namespace objcfuzz {
namespace {

// Passes whose cost is quadratic or worse wait until the script is this short.
constexpr size_t kShortScript = 24;

// The wide search tries thousands of scripts for each step, and this many of one sort at most.
constexpr size_t kLongestSearched = 12;
constexpr size_t kMostNeighbours = 20'000;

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
      if ((rest & -rest) == member::kOverridesRelease)
        values.insert(without | member::kOverridesRetain);
      if ((rest & -rest) == member::kBitFields)
        values.insert({without | member::kFirstIvar, without | member::kFirstIvar << 2});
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
  std::erase_if(values, [&](uint32_t other) { return other == value || !operand.Accepts(other); });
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

class Shrinker {
 public:
  Shrinker(Script script, const FirstToFail& first_to_fail, Search search)
      : best_(std::move(script)), first_to_fail_(first_to_fail), search_(search) {}

  Script Run() {
    Adopt(first_to_fail_({&best_, 1}));
    for (Script before; before != best_;) {
      before = best_;
      DropVariables();
      DropRuns();
      if (best_.size() > kLongestSearched && !TryAll(FoldLikeSteps)) TryAll(FoldTheMiddle);
      UnwrapBlocks();
      MergeVariables();
      SimplifyOperations();
      SimplifyOperands();
      if (best_.size() > kShortScript) continue;
      UseOrdinaryObjects();
      FoldIntoClasses();
      SimplifyNames();
      while (TryAll(Reorderings)) {
      }
      if (before == best_) SimplifySection();
      if (before == best_) DropPairs();
      if (search_ == Search::kNarrow || best_.size() > kLongestSearched) continue;
      for (const Neighbours neighbours : kNeighbourhoods) {
        if (before == best_) TryAll(neighbours);
      }
    }
    return best_;
  }

 private:
  bool Adopt(std::optional<Failed> failed) {
    if (failed) best_ = Renumbered(std::move(failed->steps_that_ran));
    return failed.has_value();
  }

  // The simplest go first, so the first to fail is the best.
  bool TryAll(const std::function<void(const Script&, const Offer&)>& neighbours) {
    const RankedScript best(best_);
    std::set<RankedScript> simpler;
    neighbours(best_, [&](Script script) {
      RepairNesting(script);
      RankedScript candidate(Renumbered(std::move(script)));
      if (candidate < best && !passed_.contains(candidate)) simpler.insert(std::move(candidate));
    });
    std::vector<Script> candidates;
    for (const RankedScript& candidate : simpler | std::views::take(kMostNeighbours)) {
      candidates.push_back(candidate.script);
    }
    if (candidates.empty()) return false;
    std::optional<Failed> failed = first_to_fail_(candidates);
    for (size_t left = failed ? failed->index : candidates.size(); left > 0; --left) {
      auto passed = simpler.extract(simpler.begin());
      if (passed.value().script.size() <= kShortScript) passed_.insert(std::move(passed));
    }
    return Adopt(std::move(failed));
  }

  bool Try(const Script& candidate) {
    return TryAll([&](const Script&, const Offer& offer) { offer(candidate); });
  }

  bool TryStep(size_t index, const Step& step) { return Try(WithStep(best_, index, step)); }

  void DropRuns() {
    for (size_t length = (best_.size() + 1) / 2; length > 0; length /= 2) {
      for (size_t end = best_.size(); end > 0;) {
        const size_t first = end > length ? end - length : 0;
        Try(Without(best_, first, end - first));
        end = std::min(first, best_.size());
      }
    }
  }

  // Steps that balance each other, such as a retain and its release, can only go together.
  void DropPairs() {
    TryAll([](const Script& script, const Offer& offer) {
      for (size_t second = 1; second < script.size(); ++second) {
        for (size_t first = 0; first < second; ++first)
          offer(Without(Without(script, second), first));
      }
    });
  }

  // The steps that use a variable cannot run without its definition, and so go with it.
  void DropVariables() {
    if (best_.size() > kShortScript * 16) return;
    for (size_t index = best_.size(); index-- > 0;) {
      if (index < best_.size() && OperationOf(best_[index].op).defines_variable()) {
        Try(Without(best_, index));
      }
    }
  }

  // Runs a block's steps where the block stands, or later.
  void UnwrapBlocks() {
    for (size_t index = 0; index < best_.size(); ++index) {
      const size_t end = BlockEnd(best_, index);
      if (end == index + 1) continue;
      const Script unwrapped = Unwrapped(best_, index);
      const size_t last = best_.size() > kShortScript ? end - 1 : unwrapped.size();
      for (size_t position = end - 1; position <= last; ++position) {
        Script moved = unwrapped;
        std::rotate(At(moved, index), At(moved, end - 1), At(moved, position));
        if (Try(moved)) break;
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
        if (Try(WithReplaced(Without(best_, index), from, to))) break;
      }
    }
  }

  void SimplifyOperations() {
    for (size_t index = 0; index < best_.size(); ++index) {
      const std::optional<Op> plainer = PlainerOp(best_[index].op);
      if (plainer) TryStep(index, Recast(best_[index], *plainer));
    }
  }

  void SimplifyOperands() {
    for (size_t index = 0; index < best_.size(); ++index) {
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
        if (Try(candidate)) break;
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
      Script candidate = Without(best_, index);
      for (Step& step : candidate) {
        if (step.op == Op::kClass && step.target == cls) step.members |= members;
      }
      Try(candidate);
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
    TryAll([](const Script& script, const Offer& offer) {
      std::ranges::for_each(SimplerSections(script), offer);
    });
  }

  Script best_;
  const FirstToFail& first_to_fail_;
  const Search search_;
  std::set<RankedScript> passed_;
};

}  // namespace

Script Shrink(Script script, const FirstToFail& first_to_fail, Search search) {
  return Shrinker(std::move(script), first_to_fail, search).Run();
}

Script Shrink(Script script, const StillFails& still_fails,
              std::chrono::steady_clock::time_point deadline) {
  struct OutOfTime {};
  const FirstToFail first_to_fail = [&](std::span<const Script> scripts) -> std::optional<Failed> {
    for (size_t index = 0; index < scripts.size(); ++index) {
      if (std::chrono::steady_clock::now() >= deadline) throw OutOfTime();
      if (std::optional<Script> ran = still_fails(scripts[index])) {
        script = *ran;
        return Failed{index, std::move(*ran)};
      }
    }
    return std::nullopt;
  };
  try {
    return Shrink(script, first_to_fail, Search::kNarrow);
  } catch (const OutOfTime&) {
    return script;
  }
}

}  // namespace objcfuzz
