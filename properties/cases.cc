#include "properties/cases.h"

#include <algorithm>

namespace objcfuzz {
namespace {

// Every call of a law's script is traced, so its bulk steps stay small.
constexpr uint16_t kLargestCount = 140;

// Hooks can undo what a law is about while its steps run. The model check covers them.
bool Interferes(const Step& step) {
  return OperationOf(step.op).block == Block::kSteps || step.count > kLargestCount;
}

}  // namespace

Script Cases::Opening() const {
  if (!law_) return {};
  return ParseText("A = class Root -m1 -m2 +m1; o1 = new A; o2 = new Root; o3 = new Custom").script;
}

Script Cases::Command(const Script& script, uint64_t swarm, uint64_t seed) {
  Random random(swarm);
  generator_.Start(random, script, script.size());
  random = Random(seed);
  Script command;
  generator_.Append(command, 0, Block::kSteps);
  if (law_ && !law_->ending.empty() && std::ranges::any_of(command, Interferes)) command.clear();
  return command;
}

void Cases::Close(Script& script, uint64_t seed) {
  if (!law_) return;
  Random random(seed);
  generator_.Start(random, script, script.size());
  for (const Op op : law_->ending) {
    const Operation& operation = OperationOf(op);
    Step step{.op = op};
    for (const Operand& operand : operation.operands) {
      operand.Write(step, generator_.DrawOperand(operand, step));
    }
    step.count = std::min(step.count, kLargestCount);
    script.push_back(step);
    if (operation.block != Block::kNone) generator_.Append(script, 1, operation.block);
  }
}

}  // namespace objcfuzz
