#include "script/swarm.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "script/members.h"
#include "script/operations.h"
#include "script/vocabulary.h"

namespace objcfuzz {
namespace {

constexpr int kMostAreasAtOnce = 4;
constexpr uint32_t kSwarmsWithGuestsPercent = 20;
constexpr uint32_t kSpotlightPercent = 25;
// An operation of this weight or more is what its area is about, and is seldom switched off.
constexpr uint8_t kCentralWeight = 20;

uint32_t DrawAreas(uint32_t areas, Random& random) {
  if (std::popcount(areas) <= kMostAreasAtOnce || random.Percent(15)) return areas;
  uint32_t drawn = area::kObjects;
  const auto wanted = static_cast<int>(random.Between(3, kMostAreasAtOnce + 1));
  while (std::popcount(drawn) < wanted) drawn |= areas & 1U << random.Below(area::kCount);
  return drawn;
}

uint32_t DrawMask(Random& random) {
  const auto some = static_cast<uint32_t>(random.Next());
  const auto others = static_cast<uint32_t>(random.Next());
  switch (random.Below(4)) {
    case 0:
      return ~0U;
    case 1:
      return some | others;
    case 2:
      return some;
    default:
      return some & others;
  }
}

std::vector<uint32_t> DrawCumulativeWeights(uint32_t areas, Features features, Random& random) {
  const bool has_guests = random.Percent(kSwarmsWithGuestsPercent);
  const uint32_t keep_percent = random.Between(25, 100);
  std::vector<uint32_t> cumulative;
  uint32_t total = 0;
  for (const Operation& operation : Operations()) {
    uint32_t chance = 0;
    if (operation.areas & areas) {
      chance = operation.weight >= kCentralWeight ? 92 : keep_percent;
    } else if (has_guests && (operation.areas & area::Guest(areas))) {
      chance = 50;
    }
    if (features.Has(operation.needs) && random.Percent(chance)) {
      const uint32_t boost = operation.weight < kCentralWeight && random.Percent(12) ? 8 : 1;
      total += operation.weight * random.Between(1, 3) * boost;
    }
    cumulative.push_back(total);
  }
  return cumulative;
}

}  // namespace

uint32_t MembersFor(Op op) {
  switch (op) {
    case Op::kSetAborts:
      return member::kForbidsAssociations;
    case Op::kOnDestruct:
      return member::kCxx;
    case Op::kOnRetain:
      return member::kOverridesRetain;
    case Op::kOnResolve:
      return member::kResolver;
    case Op::kOnLoad:
      return member::kLoad;
    case Op::kListIvars:
      return member::kIvars;
    case Op::kDisposeClass:
      return member::kTransientName;
    default:
      return 0;
  }
}

Swarm DrawSwarm(const Target& target, Features features, Random& random) {
  Swarm swarm{
      .choices = DrawMask(random),
      .members = DrawMask(random),
      .built_in_classes = DrawMask(random),
      .names = random.Pick(std::array<uint8_t, 6>{1, 2, 2, 3, 4, 16}),
      .objects = random.Pick(std::array<uint8_t, 5>{2, 3, 3, 4, 8}),
      .classes = random.Pick(std::array<uint8_t, 5>{1, 2, 3, 4, 6}),
      .nil_percent = random.Pick(std::array<uint8_t, 3>{5, 20, 35}),
      .unusual_percent = random.Pick(std::array<uint8_t, 4>{0, 0, 8, 40}),
      .echo_percent = random.Pick(std::array<uint8_t, 3>{10, 30, 60}),
  };
  std::vector<uint32_t> cumulative{0};
  // Every runtime can create objects, so the search ends even if it lacks all that the target
  // needs.
  const uint32_t areas = features.Has(target.needs) ? target.areas : area::kObjects;
  while (cumulative.back() == 0) {
    cumulative = DrawCumulativeWeights(DrawAreas(areas, random), features, random);
  }
  for (size_t slot = 0; slot < swarm.operations.size(); ++slot) {
    const size_t point = slot * cumulative.back() / swarm.operations.size();
    const auto index = std::ranges::upper_bound(cumulative, point) - cumulative.begin();
    swarm.operations[slot] = Operations()[index].op;
  }
  return swarm;
}

std::vector<Op> OperationsOf(const Target& target, Features features) {
  std::vector<Op> operations;
  for (const Operation& operation : Operations()) {
    const bool belongs = operation.areas & (target.areas | area::Guest(target.areas));
    if (belongs && operation.weight > 0 && features.Has(operation.needs)) {
      operations.push_back(operation.op);
    }
  }
  return operations;
}

std::vector<Script> LoneSteps(std::span<const Op> operations, Features features) {
  const auto is_plain = [](const Operand& operand) {
    return operand.form == Operand::Form::kCount || operand.form == Operand::Form::kChoice;
  };
  std::vector<Script> scripts;
  for (const Op op : operations) {
    const Operation& operation = OperationOf(op);
    if (operation.block != Block::kNone || !std::ranges::all_of(operation.operands, is_plain))
      continue;
    for (const Step& step : Vocabulary({}).StepsOf(operation, {})) {
      if (!MissingFeature(step, features)) scripts.push_back({step});
    }
  }
  return scripts;
}

Spotlight DrawSpotlight(std::span<const Op> operations, Random& random) {
  if (operations.empty() || !random.Percent(kSpotlightPercent)) return {};
  const auto any_bit = [&] { return 1U << random.Below(32); };
  Spotlight spotlight{.operations = {random.Pick(operations), random.Pick(operations)},
                      .percent = random.Pick(std::array<uint8_t, 2>{12, 35}),
                      .has_family = random.Percent(35),
                      .large_counts = static_cast<uint8_t>(random.Below(3)),
                      .large_count_log2 = static_cast<uint8_t>(random.Between(5, 10))};
  for (const Op op : spotlight.operations) spotlight.members |= MembersFor(op);
  spotlight.has_family |= spotlight.members != 0 && random.Percent(50);
  for (int i = 0; i < 4; ++i) spotlight.members |= any_bit();
  return spotlight;
}

}  // namespace objcfuzz
