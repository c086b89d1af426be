// Runs of steps that belong together, and that single draws would seldom line up.
#include <algorithm>

#include "script/generator.h"
#include "script/members.h"

namespace objcfuzz {
namespace {

constexpr int kStoreDraws = 12;

// A step that puts its value somewhere.
bool IsStore(Op op) {
  return op == Op::kSet || op == Op::kSetProperty || op == Op::kStoreStrong || op == Op::kWeakStore;
}

}  // namespace

// Mostly a line of descent, since what a class passes down may show only some levels below.
void Generator::AppendFamily(Script& out) {
  for (uint32_t left = random_->Between(1, 4); left > 0; --left) {
    Step step = DrawStep(random_->Percent(75) ? Op::kClass : Op::kDynamicClass, 0);
    if (!classes_.empty() && random_->Percent(80)) {
      step.value = classes_.back();
      step.members &= ~member::kCustomCounting;
    }
    Add(step, out);
  }
}

// Returns an instance of a new class that declares `members`, or of one of its new heirs.
Ref Generator::AppendInstanceWith(uint32_t members, Script& out) {
  Step base = DrawStep(Op::kClass, 0);
  base.members |= members;
  Add(base, out);
  for (uint32_t left = random_->Below(3); left > 0; --left) {
    Step heir = DrawStep(random_->Percent(60) ? Op::kClass : Op::kDynamicClass, 0);
    heir.value = classes_.back();
    heir.members &= ~(members | member::kCustomCounting);
    Add(heir, out);
  }
  Step made = DrawStep(Op::kNew, 0);
  made.value = classes_.back();
  Add(made, out);
  return made.target;
}

// Any other class is likely to be in use, and these steps need one that is not.
void Generator::AppendOnNewClass(Op op, Script& out) {
  const bool ends_it = op == Op::kDisposeClass;
  Add(DrawStep(ends_it ? Op::kDynamicClass : Op::kClass, 0), out);
  const Ref cls = classes_.back();
  Step step = DrawStep(op, 0);
  step.target = cls;
  if (!ends_it) Add(step, out);
  anchor_ =
      Step{.op = DrawOp(Block::kSteps), .target = random_->Percent(40) ? cls.as_metaclass() : cls};
  for (uint32_t left = random_->Between(1, 4); left > 0; --left) Append(out, 0, Block::kSteps);
  anchor_.reset();
  if (ends_it) Add(step, out);
}

bool Generator::AppendWithItsClass(Op op, Script& out) {
  if ((op == Op::kDisposeClass || op == Op::kCategoryMany) && random_->Percent(50)) {
    AppendOnNewClass(op, out);
    return true;
  }
  if ((op != Op::kSetAborts && op != Op::kOnResolve) || random_->Percent(50)) return false;
  const Ref instance = AppendInstanceWith(MembersFor(op), out);
  Step step = DrawStep(op, 0);
  step.target = op == Op::kSetAborts ? instance : classes_.back();
  if (op == Op::kSetAborts) {
    Add(step, out);
    return true;
  }
  // A resolver's business is to add the method that is missing.
  Step send = DrawStep(Op::kSend, 0);
  const bool to_class = random_->Percent(40);
  send.target = to_class ? step.target : instance;
  anchor_ = Step{.op = Op::kAddMethod,
                 .target = to_class ? step.target.as_metaclass() : step.target,
                 .name = send.name};
  Add(step, out);
  anchor_.reset();
  Add(send, out);
  return true;
}

// Sets a hook up to run in the middle of a call, and has its block touch what that call touches.
bool Generator::AppendReentry(Op op, Script& out) {
  const bool on_class = op == Op::kOnInitialize || op == Op::kOnResolve;
  const bool on_death = op == Op::kOnDealloc || op == Op::kOnDestruct;
  if (!on_class && !on_death && op != Op::kOnCopy && op != Op::kOnRetain) return false;
  if (on_death && random_->Percent(20)) {
    AppendDeathInPool(op, out);
    return true;
  }
  Op trigger = Op::kSend;
  for (int i = 0; !on_class && !IsStore(trigger); ++i) {
    if (i == kStoreDraws) return false;
    trigger = DrawOp(Block::kSteps);
  }

  Step call = DrawStep(trigger, 0);
  Step hook = DrawStep(op, 0);
  if (on_class) {
    // The newest class is often an heir, whose first message sets off its ancestors' hooks too.
    call.target = random_->Percent(50) ? hook.target : classes_.back();
  } else {
    const Step made = DrawStep(Op::kNew, 0);
    Add(made, out);
    call.value = hook.target = made.target;
  }
  if (on_death) Add(call, out);
  // Half the time the block is about a neighbour of what the call stores.
  const Step stored = call;
  if (on_death && random_->Percent(50)) {
    call = DrawStep(trigger, 0);
    call.target = stored.target;
    call.name = stored.name == 1 ? 2 : 1;
    Add(call, out);
  }
  anchor_ = call;
  Add(hook, out);
  if (on_death) {
    Add({.op = Op::kRelease, .target = hook.target}, out);
    anchor_ = stored;
    for (uint32_t left = random_->Between(1, 2); left > 0; --left) Append(out, 0, Block::kSteps);
  } else {
    Add(call, out);
  }
  anchor_.reset();
  return true;
}

void Generator::AppendDeathInPool(Op hook_op, Script& out) {
  const Step made = DrawStep(Op::kNew, 0);
  Step hook = DrawStep(hook_op, 0);
  hook.target = made.target;
  Add(made, out);
  Add({.op = Op::kPoolPush}, out);
  Add({.op = Op::kAutorelease, .target = made.target}, out);
  anchor_ = Step{.op = Op::kAutoreleaseMany};
  Add(hook, out);
  anchor_.reset();
  Add({.op = Op::kPoolPop, .count = 1}, out);
}

// A compiler may list a subclass before its superclass, and a category before its class.
void Generator::ShuffleRecords(std::span<Step> records) {
  for (size_t left = records.size(); left > 1; --left) {
    std::swap(records[left - 1], records[random_->Below(left)]);
  }
}

}  // namespace objcfuzz
