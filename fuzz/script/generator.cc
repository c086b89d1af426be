#include "script/generator.h"

#include <algorithm>
#include <bit>

#include "script/cost.h"
#include "script/members.h"

namespace objcfuzz {
namespace {

constexpr size_t kSwarms = 512;
constexpr int kTries = 8;
constexpr uint32_t kReentryPercent = 35;
constexpr uint32_t kCostlyStep = 300;
constexpr uint8_t kDeepestGenerated = 3;

bool DefinesObject(const Operation& operation) {
  return operation.defines_variable() && operation.operands[0].kinds == may::kObject;
}

}  // namespace

Generator::Generator(const Target& target, Features features)
    : features_(features), operations_(OperationsOf(target, features)) {
  Random random(target.areas);
  for (size_t i = 0; i < kSwarms; ++i) swarms_.push_back(DrawSwarm(target, features, random));
}

void Generator::Start(Random& random, std::span<const Step> script, size_t position) {
  random_ = &random;
  swarm_ = &random.Pick(swarms_);
  spotlight_ = DrawSpotlight(operations_, random);
  held_.clear();
  let_go_.clear();
  recent_steps_.clear();
  classes_.clear();
  unregistered_.clear();
  vacant_.clear();
  pools_ = 0;
  next_object_ = 1;
  next_class_ = kFirstScriptClass;
  for (const Step& step : script.first(position)) Note(step);
  for (const Step& step : script) {
    const uint32_t after = step.target.index() + 1;
    if (step.target.kind() == Ref::kObject) next_object_ = std::max(next_object_, after);
    if (step.target.kind() == Ref::kClass) next_class_ = std::max(next_class_, after);
  }
}

void Generator::Note(const Step& step) {
  recent_steps_.Add(step);
  if (step.depth > 0 && step.op != Op::kClass) return;  // A hook's steps run later, or never.
  switch (step.op) {
    case Op::kNew:
    case Op::kConstruct:
    case Op::kClone:
      held_.push_back({step.target, 1});
      break;
    case Op::kRetain:
    case Op::kRelease:
    case Op::kAutorelease:
    case Op::kDispose: {
      const auto object = std::ranges::find(held_, step.target, &HeldObject::ref);
      if (object == held_.end()) break;
      object->references += step.op == Op::kRetain ? 1 : -1;
      if (object->references > 0) break;
      let_go_.Add(step.target);
      held_.erase(object);
      break;
    }
    case Op::kPoolPush:
      ++pools_;
      break;
    case Op::kPoolPop:
      if (step.count <= pools_) pools_ -= step.count;
      break;
    case Op::kAllocateClass:
      unregistered_.push_back(step.target);
      [[fallthrough]];
    case Op::kClass:
    case Op::kDynamicClass:
    case Op::kDuplicateClass:
      classes_.push_back(step.target);
      std::erase(vacant_, step.target);
      break;
    case Op::kRegisterClass:
      std::erase(unregistered_, step.target);
      break;
    case Op::kMissingClass:
    case Op::kDisposeClass:
      vacant_.push_back(step.target);
      break;
    default:
      break;
  }
}

void Generator::Append(Script& out, uint8_t depth, Block block) {
  if (block == Block::kTypes) return AppendType(out, depth, false);
  if (depth == 0 && spotlight_.has_family && classes_.empty()) AppendFamily(out);
  Op op = anchor_ && block == Block::kSteps && random_->Percent(40) ? anchor_->op : DrawOp(block);
  if (depth == 0) op = Redirect(op);
  if (depth == 0 && !anchor_ && AppendWithItsClass(op, out)) return;
  for (const Operand& operand : OperationOf(op).operands) {
    if (operand.form != Operand::Form::kReference || operand.defines) continue;
    if (operand.kinds & may::kObject) {
      if (held_.empty() && depth == 0) Emit(Op::kNew, out, depth);
    } else if (!(operand.kinds & may::kBuiltInClass) && classes_.empty()) {
      const bool compiled = block == Block::kRecords || random_->Percent(60);
      Emit(compiled ? Op::kClass : Op::kDynamicClass, out, depth);
    }
  }
  const bool may_reenter = depth == 0 && !anchor_ && OperationOf(op).block == Block::kSteps;
  if (may_reenter && random_->Percent(kReentryPercent) && AppendReentry(op, out)) return;
  Emit(op, out, depth);
}

void Generator::AppendType(Script& out, uint8_t depth, bool is_pointee) {
  constexpr Op kCompounds[] = {Op::kStruct, Op::kStruct, Op::kUnion, Op::kPointer, Op::kArray};
  const bool is_compound = depth < kMaxDepth && random_->Below(depth + 2U) < 2;
  Step step{.op = is_compound ? random_->Pick(kCompounds) : Op::kScalar, .depth = depth};
  for (const Operand& operand : OperationOf(step.op).operands) {
    operand.Write(step, DrawOperand(operand, step));
  }
  out.push_back(step);
  const bool is_record = step.op == Op::kStruct || step.op == Op::kUnion;
  const bool may_be_empty = is_record ? is_pointee : step.op == Op::kPointer;
  if (!is_compound || (may_be_empty && random_->Percent(25))) return;
  for (uint32_t left = is_record ? random_->Between(1, 4) : 1; left > 0; --left) {
    AppendType(out, depth + 1, step.op == Op::kPointer);
  }
}

Op Generator::DrawOp(Block block) {
  if (block == Block::kRecords) {
    if (random_->Percent(45)) return Op::kClass;
    return random_->Percent(3) ? Op::kCategoryMany : Op::kCategory;
  }
  Op op{};
  for (int i = 0; i < kTries; ++i) {
    const bool is_lit = spotlight_.percent != 0 && random_->Percent(spotlight_.percent);
    op = is_lit ? random_->Pick(spotlight_.operations) : random_->Pick(swarm_->operations);
    const uint32_t divisor = damping_[static_cast<size_t>(op)];
    if (divisor <= 1 || random_->Below(divisor) == 0) break;
  }
  return op;
}

// Turns a step that could not run, or that would spread the script thin, into a useful one.
Op Generator::Redirect(Op op) const {
  if (DefinesObject(OperationOf(op))) return held_.size() >= swarm_->objects ? Op::kRelease : op;
  switch (op) {
    case Op::kPoolPop:
    case Op::kAutorelease:
    case Op::kAutoreleaseMany:
      return pools_ == 0 ? Op::kPoolPush : op;
    case Op::kRegisterClass:
      return unregistered_.empty() ? Op::kAllocateClass : op;
    case Op::kAllocateClass:
      return unregistered_.empty() ? op : Op::kRegisterClass;
    case Op::kClass:
    case Op::kDynamicClass:
      return classes_.size() >= swarm_->classes && vacant_.empty() ? Op::kNew : op;
    default:
      return op;
  }
}

Step Generator::DrawStep(Op op, uint8_t depth) {
  const Operation& operation = OperationOf(op);
  Step step{.op = op, .depth = depth};
  for (const Operand& operand : operation.operands) operand.Write(step, DrawOperand(operand, step));
  if (anchor_ && random_->Percent(80)) {
    Echo(*anchor_, step);
  } else if (!recent_steps_.empty() && random_->Percent(swarm_->echo_percent)) {
    Echo(recent_steps_.Pick(*random_), step);
  }
  return step;
}

void Generator::Add(const Step& step, Script& out) {
  const Operation& operation = OperationOf(step.op);
  const uint8_t depth = step.depth;
  if (operation.block != Block::kNone && depth >= kDeepestGenerated) return;
  Note(step);
  out.push_back(step);
  // More of the same would make the script too costly to run.
  if (spotlight_.large_counts == 0 && CostOf(step) >= kCostlyStep) spotlight_.percent = 0;
  if (operation.block == Block::kNone) return;
  // A hook is more likely to use its own object than any other that was let go.
  if (step.target.kind() == Ref::kObject) let_go_.Add(step.target);
  const uint32_t most = operation.block == Block::kRecords ? 5 : random_->Between(1, 4);
  const size_t first = out.size();
  for (uint32_t left = random_->Between(1, most); left > 0; --left) {
    Append(out, depth + 1, operation.block);
  }
  if (operation.block == Block::kRecords && random_->Percent(30)) {
    ShuffleRecords(std::span(out).subspan(first));
  }
}

// Faults need several steps on the same things, so take operands over from a recent step.
void Generator::Echo(const Step& earlier, Step& step) {
  const uint64_t coins = random_->Next();
  for (const Operand& operand : OperationOf(step.op).operands) {
    uint32_t value = operand.Read(earlier);
    if (operand.field == Operand::Field::kTarget) {
      if ((coins & 3) == 0) value = earlier.value.bits();
    } else if (operand.field == Operand::Field::kValue) {
      if (coins & 4) continue;
      if ((coins & 24) == 0) value = earlier.target.bits();
    } else if (operand.form != Operand::Form::kName) {
      continue;
    }
    if (value != 0 && !operand.defines && operand.Accepts(value)) operand.Write(step, value);
  }
}

uint32_t Generator::DrawOperand(const Operand& operand, const Step& step) {
  switch (operand.form) {
    case Operand::Form::kReference:
      return DrawReference(operand, step).bits();
    case Operand::Form::kName:
      return DrawName(operand);
    case Operand::Form::kCount:
      return DrawCount(operand);
    case Operand::Form::kChoice:
      return DrawChoice(operand);
    case Operand::Form::kMembers:
      return DrawMembers(operand, step);
  }
  return 0;
}

Ref Generator::DrawReference(const Operand& operand, const Step& step) {
  const uint8_t kinds = operand.kinds;
  if (operand.defines) {
    return kinds == may::kObject ? Ref(Ref::kObject, next_object_++ % kMaxObjects) : DrawNewClass();
  }
  if ((kinds & may::kNil) &&
      (!operand.zero_is_apple_only || features_.Has(Feature::kAppleProfile))) {
    const bool is_value = operand.field == Operand::Field::kValue;
    if (random_->Below(is_value ? 100 : 2000) < swarm_->nil_percent) return {};
  }
  if (!(kinds & may::kObject)) return DrawClass(operand, step);
  // Messages go to classes about as often as to instances.
  const bool is_message = step.op == Op::kSend || step.op == Op::kSendMany;
  const uint32_t unusual_percent = spotlight_.has_family ? 25 : swarm_->unusual_percent;
  if (random_->Percent(is_message ? 35 : unusual_percent)) {
    if ((kinds & may::kClass) && !classes_.empty() && random_->Percent(85)) {
      return DrawClass(operand, step);
    }
    if ((kinds & may::kTagged) && features_.Has(Feature::kTaggedPointers) && random_->Percent(30)) {
      return {Ref::kTagged, random_->Below(2)};
    }
    if ((kinds & may::kBuiltInClass) && random_->Percent(20)) return DrawBuiltInClass();
  }
  return DrawObject(step);
}

Ref Generator::DrawObject(const Step& step) {
  const uint32_t let_go_percent = step.depth > 0 ? 35 : 4;
  if (!let_go_.empty() && (held_.empty() || random_->Percent(let_go_percent))) {
    return let_go_.Pick(*random_);
  }
  return held_.empty() ? Ref(Ref::kObject, 1) : random_->Pick(held_).ref;
}

Ref Generator::DrawClass(const Operand& operand, const Step& step) {
  if ((operand.kinds & may::kBuiltInClass) && (classes_.empty() || random_->Percent(15))) {
    return DrawBuiltInClass();
  }
  const bool wants_unregistered = step.op == Op::kRegisterClass || step.op == Op::kAddIvar;
  if (wants_unregistered && !unregistered_.empty() && random_->Percent(90)) {
    return random_->Pick(unregistered_);
  }
  if (!vacant_.empty() && random_->Percent(step.op == Op::kCategory ? 40 : 4)) {
    return random_->Pick(vacant_);
  }
  if (classes_.empty()) return {Ref::kClass, kFirstScriptClass};
  const Ref cls = random_->Pick(classes_);
  return (operand.kinds & may::kMetaclass) && random_->Percent(25) ? cls.as_metaclass() : cls;
}

Ref Generator::DrawNewClass() {
  if (!vacant_.empty() && random_->Percent(60)) return random_->Pick(vacant_);
  if (!classes_.empty() && (next_class_ >= kMaxClasses || random_->Percent(2))) {
    return random_->Pick(classes_);
  }
  return {Ref::kClass, std::min(next_class_++, kMaxClasses - 1)};
}

Ref Generator::DrawBuiltInClass() {
  uint32_t index = 0;
  for (int i = 0; i < kTries; ++i) {
    const uint32_t drawn = random_->Below(std::size(kBuiltInClasses));
    if (!features_.Has(kBuiltInClasses[drawn].needs)) continue;
    index = drawn;
    if (swarm_->built_in_classes >> index & 1) break;
  }
  return {Ref::kClass, index};
}

uint32_t Generator::DrawName(const Operand& operand) {
  const bool allows_zero = operand.first == 0 && features_.Has(Feature::kAppleProfile);
  if (random_->Percent(3)) {
    return random_->Between(allows_zero ? 0 : 1, std::min<uint32_t>(operand.last, operand.hot * 6));
  }
  return random_->Between(1, std::min<uint32_t>(operand.hot, swarm_->names));
}

// Tables grow at powers of two, or at three quarters of one.
uint32_t Generator::DrawCount(const Operand& operand) {
  const bool is_large = spotlight_.large_counts > 0 && operand.last > 2 * operand.hot;
  if (!is_large && random_->Percent(75)) return random_->Between(operand.first, operand.hot);
  spotlight_.large_counts -= is_large;
  uint32_t edge =
      1U << (is_large ? spotlight_.large_count_log2 : random_->Below(std::bit_width(operand.last)));
  if (random_->Percent(25)) edge -= edge / 4;
  return std::clamp<uint32_t>(edge + random_->Below(4) - 1, operand.first, operand.last);
}

// Without a branch on any draw, since each would be mispredicted.
uint32_t Generator::DrawChoice(const Operand& operand) {
  constexpr uint32_t kHeaviest = 14;
  uint64_t words = random_->Next();
  uint64_t luck = random_->Next();
  uint32_t best = 0;
  for (uint32_t turn = 0; turn < kTries; ++turn, words >>= 8, luck >>= 8) {
    const auto drawn = static_cast<uint32_t>((words & 0xff) * operand.words.size() >> 8);
    const Word& word = operand.words[drawn];
    const uint32_t is_kept =
        features_.Has(word.needs) & ((luck & 0xff) * kHeaviest >> 8 < word.weight);
    const uint32_t is_on = swarm_->choices >> drawn & 1;
    best = std::max(best, is_kept * (is_on << 16 | turn << 8 | drawn));
  }
  return best & 0xff;
}

uint32_t Generator::DrawMembers(const Operand& operand, const Step& step) {
  uint32_t candidates =
      operand.allowed_members & (swarm_->members | spotlight_.members | member::kNamedMethods);
  if (step.value) candidates &= ~member::kCustomCounting;
  uint32_t members = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const int bit = std::countr_zero(candidates);
    const Word& word = operand.words[bit];
    const uint32_t chance = spotlight_.members >> bit & 1 ? 55 : word.weight;
    members |= uint32_t{features_.Has(word.needs) && random_->Percent(chance)} << bit;
  }
  return members;
}

}  // namespace objcfuzz
