#include "script/churn.h"

#include <algorithm>

#include "script/cost.h"
#include "script/operations.h"

namespace objcfuzz {
namespace {

constexpr uint32_t kShortestOpening = 12;

constexpr uint32_t kCostliestRepeatedStep = 3;
constexpr int kDeepestPools = 3;
constexpr uint32_t kDeathPercents[] = {0, 10, 25, 100};
constexpr uint32_t kKeptPercents[] = {50, 100};

bool DefinesObject(Op op) { return op == Op::kNew || op == Op::kConstruct || op == Op::kClone; }
bool LetsGo(Op op) { return op == Op::kRelease || op == Op::kAutorelease || op == Op::kDispose; }

}  // namespace

void Churn::Apply(Random& random, Script& script, uint32_t budget) {
  const size_t opening = random.Between(kShortestOpening, kLongestOpening);
  if (script.size() > opening) script.resize(BlockEnd(script, opening - 1));
  Survey(script);
  // With few deaths, the same objects take all the wear.
  const uint32_t death_percent = random.Pick(kDeathPercents);
  const uint32_t percent = random.Pick(kKeptPercents);
  std::erase_if(units_, [&](const Unit& unit) {
    return !random.Percent(unit.references < 0 ? death_percent : percent);
  });
  if (units_.empty()) return;
  for (Role& role : roles_) {
    if (role.player && role.references <= 0) Recast(role, script);
  }
  for (uint32_t spent = 0; spent < budget;) {
    const Unit& unit = random.Pick(units_);
    Play(unit, script);
    spent += unit.cost;
  }
}

void Churn::Survey(const Script& script) {
  roles_ = {};
  roles_.back().references = 1;
  units_.clear();
  next_object_ = kRoles;
  pools_ = 0;
  for (uint32_t first = 0, end = 0; first < script.size(); first = end) {
    end = static_cast<uint32_t>(BlockEnd(script, first));
    const auto steps = std::span(script).subspan(first, end - first);
    const Step& step = steps.front();
    const bool has_role = step.target.kind() == Ref::kObject && step.target.index() < kRoles;
    const Unit unit{.first = first,
                    .end = end,
                    .cost = CostOf(steps),
                    .pools = step.op == Op::kPoolPop ? -step.count : step.op == Op::kPoolPush,
                    .references = has_role ? (step.op == Op::kRetain) - LetsGo(step.op) : 0,
                    .role = has_role ? step.target.index() : kRoles};
    if (std::ranges::all_of(steps, [&](const Step& each) { return CanRepeat(each); })) {
      units_.push_back(unit);
    }
    Count(unit);
    if (!DefinesObject(step.op)) continue;
    next_object_ = std::max(next_object_, step.target.index() + 1);
    Role& role = roles_[unit.role];
    if (has_role && !role.player && CanCast(step.value)) role = {step, step.target, 1};
  }
}

bool Churn::CanCast(Ref ref) const {
  return ref.kind() != Ref::kObject || (ref.index() < kRoles && roles_[ref.index()].player);
}

bool Churn::CanRepeat(const Step& step) const {
  return CostOf(step) <= kCostliestRepeatedStep && !OperationOf(step.op).defines_variable() &&
         step.op != Op::kNextScript && CanCast(step.target) && CanCast(step.value);
}

Ref Churn::Cast(Ref ref) const {
  // By a mask, since a branch would be mispredicted.
  const uint32_t mask = ref.kind() == Ref::kObject ? ~0U : 0;
  const uint32_t player = roles_[ref.index() % kRoles].player.bits();
  return Ref::FromBits(ref.bits() ^ ((ref.bits() ^ player) & mask));
}

void Churn::Count(const Unit& unit) {
  pools_ += pools_ + unit.pools >= 0 ? unit.pools : 0;
  roles_[unit.role].references += unit.references;
}

void Churn::Play(const Unit& unit, Script& script) {
  for (uint32_t index = unit.first; index < unit.end; ++index) {
    const Ref target = Cast(script[index].target);
    const Ref value = Cast(script[index].value);
    Step& step = script.emplace_back(script[index]);
    step.target = target;
    step.value = value;
  }
  Count(unit);
  if (roles_[unit.role].references == 0) Recast(roles_[unit.role], script);
  // What a pool holds cannot die, so pools must not only open.
  if (pools_ > kDeepestPools) {
    script.push_back({.op = Op::kPoolPop, .count = kDeepestPools});
    pools_ -= kDeepestPools;
  }
}

void Churn::Recast(Role& role, Script& script) {
  Step& step = script.emplace_back(role.definition);
  step.value = Cast(step.value);
  role.player = step.target = {Ref::kObject, next_object_++ % kMaxObjects};
  role.references = 1;
}

}  // namespace objcfuzz
