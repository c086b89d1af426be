#include "script/concurrent_moves.h"

#include <algorithm>

#include "script/cost.h"
#include "script/operands.h"
#include "script/schedules.h"
#include "script/swarm.h"

namespace objcfuzz {
namespace {

using enum Op;

constexpr Ref kOwners[] = {{Ref::kObject, 1}, {Ref::kObject, 2}};
constexpr Ref kValues[] = {{Ref::kObject, 3}, {Ref::kObject, 4}, {Ref::kObject, 5}};
constexpr Ref kBase{Ref::kClass, kFirstScriptClass};
constexpr Ref kDerived{Ref::kClass, kFirstScriptClass + 1};
constexpr Ref kUnrelated{Ref::kClass, kFirstScriptClass + 2};
constexpr uint32_t kTwoMethodsEachSide =
    member::kFirstInstanceMethod * 3 | member::kFirstClassMethod * 3;
constexpr uint32_t kFreshScriptPercent = 40;
constexpr uint32_t kOtherCallsPercent = 10;

struct Theme {
  // The first one is what the theme is about.
  std::vector<Op> operations;
  bool needs_classes = false;
};

const Theme kThemes[] = {
    {{kSet, kSet, kSet, kSet, kGet, kGet, kGet, kRelease}},
    {{kRemoveAll, kSet, kSet, kSet, kGet, kGet, kRelease}},
    {{kSetProperty, kSetProperty, kSetProperty, kGetProperty, kGetProperty, kRelease}},
    {{kWeakLoad, kWeakLoad, kWeakLoad, kRelease, kRelease, kRelease, kWeakStore}},
    {{kWeakStore, kWeakStore, kWeakStore, kWeakLoad, kWeakCopy, kWeakDestroy, kRelease}},
    {{kRetain, kRetain, kRelease, kRelease, kRelease, kAutorelease}},
    {{kAutorelease, kAutorelease, kPoolPush, kPoolPop, kRetain}},
    {{kCopyShared}},
    {{kAddMethod, kAddMethod, kReplaceMethod, kSend, kSend, kSend, kLookup, kResponds}, true},
    {{kCategory, kCategory, kAddMethod, kSend, kSend, kSend, kLookup}, true},
    {{kExchange, kExchange, kSetImplementation, kReplaceMethod, kSend, kSend, kFindMethod}, true},
    {{kSend, kSend, kSend, kLookup}, true},
    {{kAddProtocol, kAddProtocol, kConforms}, true},
    {{kAddProperty, kAddProperty, kFindProperty}, true},
};

bool Has(const Script& script, Op op) {
  return std::ranges::find(script, op, &Step::op) != script.end();
}

bool LetsGo(Op op) { return op == kRelease || op == kAutorelease; }

}  // namespace

ConcurrentMoves::ConcurrentMoves(Threading threading, Features features)
    : threading_(threading),
      features_(features),
      other_calls_(OperationsOf(*FindTarget("mixed"), features)) {
  std::erase_if(other_calls_, [](Op op) {
    const Operation& operation = OperationOf(op);
    return !FitsIn(op, Block::kSteps) || operation.block != Block::kNone ||
           operation.defines_variable() || PriceOf(op).each != 0 ||
           PriceOf(op).fixed > PriceOf(kClass).fixed;
  });
}

void ConcurrentMoves::Start(Random& random) {
  random_ = &random;
  operations_.clear();
  drawn_.clear();
  held_values_.assign(std::begin(kValues), std::end(kValues));
  has_classes_ = has_unrelated_class_ = has_weak_variables_ = false;
  names_ = random.Pick(std::array<uint32_t, 6>{1, 1, 1, 2, 2, kHotKeys});
  owners_ = random.Percent(70) ? 1 : 2;
}

void ConcurrentMoves::DrawThemes() {
  for (int wanted = random_->Percent(75) ? 1 : 2; wanted > 0;) {
    const Theme& theme = random_->Pick(kThemes);
    if (!features_.Has(OperationOf(theme.operations[0]).needs)) continue;
    --wanted;
    operations_.insert(operations_.end(), theme.operations.begin(), theme.operations.end());
    has_classes_ |= theme.needs_classes;
    has_weak_variables_ |= OperationOf(theme.operations[0]).needs == Feature::kWeak;
  }
  has_classes_ |= random_->Percent(10);
}

void ConcurrentMoves::AdoptThemes(const Script& script) {
  for (const Step& step : script) {
    if (step.op != kPreempt && FitsIn(step.op, Block::kThreadSteps)) operations_.push_back(step.op);
    if (step.op == kRelease && step.depth == 0) std::erase(held_values_, step.target);
  }
  if (operations_.empty() || random_->Percent(30)) DrawThemes();
  has_classes_ = Has(script, kClass);
  has_unrelated_class_ = std::ranges::count(script, kUnrelated, &Step::target) != 0;
}

void ConcurrentMoves::Append(Script& steps, const Step& step) const {
  if (!MissingFeature(step, features_)) steps.push_back(step);
}

void ConcurrentMoves::AppendClasses(Script& script) {
  const auto define = [&](Ref cls, Ref superclass, uint32_t members) {
    members |= static_cast<uint32_t>(random_->Next()) & (kTwoMethodsEachSide | member::kInitialize);
    script.push_back({.op = kClass, .target = cls, .value = superclass, .members = members});
  };
  define(kBase, random_->Percent(80) ? kRootClass : kCustomClass,
         random_->Percent(60) ? kTwoMethodsEachSide : 0);
  define(kDerived, kBase, 0);
  has_unrelated_class_ = random_->Percent(25);
  if (has_unrelated_class_) define(kUnrelated, kRootClass, 0);
  if (!random_->Percent(30)) return;
  script.push_back({.op = kOnInitialize, .target = kBase});
  drawn_.push_back({.op = kSend, .target = random_->Percent(60) ? kDerived : kBase, .name = 1});
  script.emplace_back(drawn_.back()).depth = 1;
}

void ConcurrentMoves::AppendSetUp(Script& script) {
  if (has_classes_) AppendClasses(script);
  const auto create = [&](Ref object, uint32_t script_class_percent) {
    Ref cls = random_->Percent(has_weak_variables_ ? 20 : 45) ? kCustomClass : kRootClass;
    if (has_classes_ && random_->Percent(script_class_percent)) cls = DrawClass();
    script.push_back({.op = kNew, .target = object, .value = cls});
  };
  for (const Ref owner : kOwners) create(owner, 100);
  for (const Ref value : kValues) create(value, 20);
  for (uint16_t name = 1; has_weak_variables_ && name <= 2; ++name) {
    script.push_back({.op = kWeakStore, .value = kValues[name - 1], .name = name});
  }
  // Counts near a power of two, where a runtime may move them elsewhere.
  if (random_->Percent(8)) {
    const auto count = static_cast<uint16_t>((1U << random_->Between(7, 9)) - random_->Below(3));
    script.push_back({.op = kRetainMany, .target = kValues[0], .count = count});
  }
  for (uint32_t left = random_->Below(4); left > 0; --left) {
    const Step step = DrawStep(random_->Pick(operations_));
    if (LetsGo(step.op) || step.op == kPoolPush || !FitsIn(step.op, Block::kSteps)) continue;
    Append(script, step);
    // Often the entry or slot is left with the last reference.
    if (step.op != kSet && step.op != kSetProperty) continue;
    if (random_->Percent(70) && std::erase(held_values_, step.value) > 0) {
      script.push_back({.op = kRelease, .target = step.value});
    }
  }
  // Any call may return with a lock held, which only another thread would notice.
  for (uint32_t left = random_->Percent(kOtherCallsPercent) ? 4 : 0; left > 0; --left) {
    Append(script, DrawStep(random_->Pick(other_calls_)));
  }
}

void ConcurrentMoves::AppendThread(Script& thread, uint32_t calls) {
  while (calls-- > 0) {
    const Step step = DrawStep(random_->Pick(operations_));
    if (step.op == kAutorelease && !Has(thread, kPoolPush)) thread.push_back({.op = kPoolPush});
    Append(thread, step);
    if (step.value.is_instance() && random_->Percent(25)) {
      thread.push_back({.op = kRelease, .target = step.value});
    }
    if (!thread.empty() && LetsGo(thread.back().op) && random_->Percent(70)) {
      std::erase(held_values_, thread.back().target);
    }
  }
}

Step ConcurrentMoves::DrawStep(Op op) {
  // Faults need the same call twice: once to fill a cache, say, and once to use it.
  if (!drawn_.empty() && random_->Percent(40)) {
    if (const Step& earlier = random_->Pick(drawn_); earlier.op == op && !LetsGo(op))
      return earlier;
  }
  Step step{.op = op};
  for (const Operand& operand : OperationOf(op).operands) {
    operand.Write(step, DrawOperand(operand, step));
  }
  return drawn_.emplace_back(step);
}

uint32_t ConcurrentMoves::DrawOperand(const Operand& operand, const Step& step) {
  switch (operand.form) {
    case Operand::Form::kReference:
      return DrawReference(operand, step).bits();
    case Operand::Form::kName: {
      // These take two different names.
      if (step.op == kCopyShared || step.op == kWeakCopy) return random_->Between(1, 3);
      const bool spread = step.op == kExchange || step.op == kWeakStore;
      return random_->Between(1, std::min<uint32_t>(spread ? 2 : names_, operand.hot));
    }
    case Operand::Form::kCount:
      return random_->Between(operand.first, operand.hot);
    case Operand::Form::kChoice:
      return DrawChoice(operand, step.op);
    case Operand::Form::kMembers:
      return static_cast<uint32_t>(random_->Next() | random_->Next()) & kTwoMethodsEachSide &
             operand.allowed_members;
  }
  return 0;
}

Ref ConcurrentMoves::DrawClass() {
  if (has_unrelated_class_ && random_->Percent(35)) return kUnrelated;
  return random_->Percent(50) ? kBase : kDerived;
}

Ref ConcurrentMoves::DrawReference(const Operand& operand, const Step& step) {
  if (!(operand.kinds & may::kObject)) {
    const Ref cls = DrawClass();
    return (operand.kinds & may::kMetaclass) && random_->Percent(25) ? cls.as_metaclass() : cls;
  }
  const bool is_value = operand.field == Operand::Field::kValue;
  if (is_value && (operand.kinds & may::kNil) && random_->Percent(20)) return {};
  const bool wants_value = is_value || LetsGo(step.op) || step.op == kRetain;
  if (wants_value && !held_values_.empty() && random_->Percent(92)) {
    return random_->Percent(40) ? held_values_.front() : random_->Pick(held_values_);
  }
  if (has_classes_ && (operand.kinds & may::kClass) && !wants_value &&
      random_->Percent(step.op == kSend ? 30 : 15)) {
    return DrawClass();
  }
  return kOwners[random_->Below(step.op == kSend ? 2 : owners_)];
}

// Mostly the atomic forms, since few races of the others are defined.
uint32_t ConcurrentMoves::DrawChoice(const Operand& operand, Op op) {
  const uint32_t any = random_->Below(operand.words.size());
  if (!features_.Has(operand.words[any].needs)) return op == kSet ? 1 : 0;
  if (op == kSet && random_->Percent(85)) {
    return static_cast<uint32_t>(random_->Percent(80) ? Policy::kRetain : Policy::kCopy);
  }
  if (op == kSetProperty) return random_->Percent(50) ? 0 : any & ~1U;
  return op == kGetProperty ? 0 : any;
}

void ConcurrentMoves::Generate(Random& random, Script& script) {
  Start(random);
  DrawThemes();
  ParallelScript parts{.threading = threading_};
  AppendSetUp(parts.set_up);
  parts.threads.resize(random.Percent(65) ? 2 : random.Between(3, kMaxThreads));
  const uint32_t longest = random.Pick(std::array<uint32_t, 4>{2, 3, 3, 6});
  for (Script& thread : parts.threads) AppendThread(thread, random.Between(1, longest));
  DrawSchedule(random, parts);
  script = Join(parts);
}

void ConcurrentMoves::Mutate(Random& random, Script& script) {
  std::optional<ParallelScript> parts = SplitAtParallel(script);
  if (!parts || random.Percent(kFreshScriptPercent)) return Generate(random, script);
  Start(random);
  AdoptThemes(script);
  parts->threading = threading_;
  Script& thread = parts->threads[random.Below(parts->threads.size())];
  const uint32_t kind = random.Below(10);
  Script& steps = kind < 7 && random.Percent(20) ? parts->set_up : thread;
  if (kind < 3 && steps.size() < kMaxThreadSteps) {
    Script added;
    AppendThread(added, 1);
    steps.insert(At(steps, random.Below(steps.size() + 1)), added.begin(), added.end());
  } else if (kind < 5 && !steps.empty()) {
    const size_t index = random.Below(steps.size());
    steps.erase(At(steps, index), At(steps, BlockEnd(steps, index)));
  } else if (kind < 7 && !thread.empty()) {
    Step& step = thread[random.Below(thread.size())];
    const std::vector<Operand>& operands = OperationOf(step.op).operands;
    if (!operands.empty()) {
      const Operand& operand = random.Pick(operands);
      operand.Write(step, DrawOperand(operand, step));
    }
  }
  if (random.Percent(kind < 7 ? 30 : 60)) {
    DrawSchedule(random, *parts);
  } else if (kind >= 7) {
    NudgeSchedule(random, *parts);
  }
  script = Join(*parts);
}

void ConcurrentMoves::CrossOver(Random& random, Script& script, const Script& other) {
  std::optional<ParallelScript> parts = SplitAtParallel(script);
  const std::optional<ParallelScript> donor = SplitAtParallel(other);
  if (!parts || !donor) return Mutate(random, script);
  parts->threading = threading_;
  const size_t place = random.Below(std::min(parts->threads.size() + 1, kMaxThreads));
  if (place == parts->threads.size()) parts->threads.emplace_back();
  parts->threads[place] = random.Pick(donor->threads);
  DrawSchedule(random, *parts);
  script = Join(*parts);
}

}  // namespace objcfuzz
