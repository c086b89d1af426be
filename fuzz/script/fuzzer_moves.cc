#include "script/fuzzer_moves.h"

#include <algorithm>

#include "script/concurrent_moves.h"
#include "script/cost.h"
#include "script/generator.h"

namespace objcfuzz {
namespace {

// Coverage favours ever costlier scripts, which would take all the time. So one that costs more
// than the usual most is run only so often that its excess averages kExcessAllowance.
constexpr uint32_t kUsualMostCost = 400;
constexpr uint32_t kExcessAllowance = 24;
// New scripts are seldom costly, and nothing else reaches a runtime's largest sizes.
constexpr uint32_t kFreshExcessAllowance = 160;
constexpr size_t kLongestMutated = 600;
// Random scripts alone find most faults, and cost no corpus entry.
constexpr uint32_t kFreshScriptPercent = 35;
constexpr uint32_t kLongestRun = 8;
constexpr uint32_t kFreshChurnPercent = 75;
constexpr uint32_t kLeastChurn = 100;
constexpr uint32_t kMostChurn = 1500;

struct Mutation {
  Generator& generator;
  Random& random;
  Script& script;

  size_t AnyStep() { return random.Below(script.size()); }
  size_t EndOfRun(size_t first) {
    const size_t last = first + random.Below(random.Between(1, kLongestRun));
    return BlockEnd(script, std::min(last, script.size() - 1));
  }

  void InsertAt(size_t position, uint32_t count) {
    // Join the block that the step before opens or stands in, or else the top level.
    uint8_t depth = position < script.size() ? script[position].depth : 0;
    if (position > 0 && script[position - 1].depth > depth && random.Percent(50)) {
      depth = script[position - 1].depth;
    }
    Block block = Block::kSteps;
    for (size_t i = position; depth > 0 && i-- > 0;) {
      if (script[i].depth >= depth) continue;
      block = OperationOf(script[i].op).block;
      break;
    }
    generator.Start(random, script, position);
    const size_t old_size = script.size();
    while (count-- > 0) generator.Append(script, depth, block);
    std::rotate(At(script, position), At(script, old_size), script.end());
  }
  void Insert() { InsertAt(random.Below(script.size() + 1), random.Between(1, 4)); }
  void Extend() { InsertAt(script.size(), random.Between(4, kUsualMostCost / 8)); }

  void Erase() {
    const size_t first = AnyStep();
    script.erase(At(script, first), At(script, EndOfRun(first)));
  }

  void ChangeOperand() {
    const size_t index = AnyStep();
    Step& step = script[index];
    const std::vector<Operand>& operands = OperationOf(step.op).operands;
    if (operands.empty()) return;
    const Operand& operand = random.Pick(operands);
    if (operand.defines) return;
    generator.Start(random, script, index);
    uint32_t value = generator.DrawOperand(operand, step);
    if (operand.form == Operand::Form::kMembers) {
      const uint32_t bit = 1U << random.Below(operand.words.size());
      value = (step.members & ~bit) | (value & static_cast<uint32_t>(random.Next()));
    }
    operand.Write(step, value);
  }

  void Repeat() {
    const size_t first = AnyStep();
    const size_t end = EndOfRun(first);
    const size_t position = random.Between(end, script.size());
    const size_t old_size = script.size();
    for (size_t i = first; i < end; ++i) script.push_back(script[i]);
    std::rotate(At(script, position), At(script, old_size), script.end());
  }

  void Move() {
    const size_t first = AnyStep();
    const size_t end = BlockEnd(script, first);
    const size_t position = random.Below(script.size() + 1);
    if (position < first) std::rotate(At(script, position), At(script, first), At(script, end));
    if (position > end) std::rotate(At(script, first), At(script, end), At(script, position));
  }
};

constexpr void (Mutation::* kMutations[])() = {
    &Mutation::Insert, &Mutation::Insert,        &Mutation::Insert,
    &Mutation::Extend, &Mutation::ChangeOperand, &Mutation::ChangeOperand,
    &Mutation::Erase,  &Mutation::Repeat,        &Mutation::Move,
};

bool IsAffordable(uint32_t cost, uint32_t allowance, Random& random) {
  return cost <= kUsualMostCost || random.Below(cost - kUsualMostCost) < allowance;
}

}  // namespace

FuzzerMoves::FuzzerMoves(const Target& target, Features features)
    : generator_(std::make_unique<Generator>(target, features)),
      churn_percent_(target.churn_percent) {
  if (target.threading)
    concurrent_ = std::make_unique<ConcurrentMoves>(*target.threading, features);
}

FuzzerMoves::~FuzzerMoves() = default;

void FuzzerMoves::Generate(Random& random, Script& script) {
  if (concurrent_) return concurrent_->Generate(random, script);
  do {
    // Mostly short: a new script has a new swarm, so it is likelier to fail than more steps are.
    Generate(random, script, random.Between(4, random.Between(kUsualMostCost / 8, kUsualMostCost)));
  } while (!IsAffordable(CostOf(script), kFreshExcessAllowance, random));
}

void FuzzerMoves::Generate(Random& random, Script& script, uint32_t budget) {
  script.clear();
  generator_->Start(random, script, 0);
  // A costly step is followed by as many others as any step is.
  for (uint32_t spent = 0; spent < budget;) {
    const size_t size = script.size();
    generator_->Append(script, 0, Block::kSteps);
    spent += std::min(CostOf(std::span(script).subspan(size)), kUsualMostCost / 10);
  }
}

void FuzzerMoves::Wear(Random& random, Script& script) {
  for (bool fresh = script.empty() || random.Percent(kFreshChurnPercent);
       fresh || CostOf(script) > kUsualMostCost; fresh = false) {
    Generate(random, script, Churn::kLongestOpening);
  }
  churn_.Apply(random, script, random.Between(kLeastChurn, kMostChurn));
}

void FuzzerMoves::Finish(Random& random, Script& script) {
  if (script.size() > kLongestMutated) script.resize(kLongestMutated);
  if (!IsAffordable(CostOf(script), kExcessAllowance, random)) return Generate(random, script);
  RepairNesting(script);
}

void FuzzerMoves::Mutate(Random& random, Script& script) {
  if (concurrent_) return concurrent_->Mutate(random, script);
  if (random.Percent(churn_percent_)) return Wear(random, script);
  if (script.empty() || random.Percent(kFreshScriptPercent)) return Generate(random, script);
  Mutation mutation{*generator_, random, script};
  for (uint32_t left = random.Between(1, 3); left > 0 && !script.empty(); --left) {
    (mutation.*random.Pick(kMutations))();
  }
  Finish(random, script);
}

// Both scripts name their variables alike, so the other's steps act on this one's objects.
void FuzzerMoves::CrossOver(Random& random, Script& script, const Script& other) {
  if (concurrent_) return concurrent_->CrossOver(random, script, other);
  if (random.Percent(churn_percent_)) return Wear(random, script);
  if (other.empty()) return Mutate(random, script);
  const size_t first = random.Below(other.size());
  const auto piece = std::span(other).subspan(first, random.Between(1, other.size() - first));
  script.insert(At(script, random.Below(script.size() + 1)), piece.begin(), piece.end());
  Finish(random, script);
}

void FuzzerMoves::SetDamping(Op op, uint32_t divisor) { generator_->SetDamping(op, divisor); }

}  // namespace objcfuzz
