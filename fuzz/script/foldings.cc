#include "script/foldings.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "script/cost.h"
#include "script/operands.h"
#include "script/vocabulary.h"

namespace objcfuzz {
namespace {

constexpr size_t kLeastFolded = 4;
// How many steps may stay at each end when all between are folded.
constexpr size_t kLongestEnd = 4;
constexpr uint16_t kMostExpanded = 4;

}  // namespace

std::vector<Step> BulkStepsFor(const Step& like, size_t count) {
  std::vector<Step> steps;
  for (const Operation& operation : Operations()) {
    if (PriceOf(operation.op).each == 0) continue;
    Step step = like;
    step.count = static_cast<uint16_t>(std::min<size_t>(count, kMaxBulk));
    steps.push_back(Recast(step, operation.op));
  }
  return steps;
}

void FoldLikeSteps(const Script& script, const Offer& offer) {
  const auto kind_of = [](const Step& step) {
    return std::tuple(step.op, step.depth, step.target);
  };
  std::map<decltype(kind_of({})), std::vector<size_t>> places;
  for (size_t index = 0; index < script.size(); ++index)
    places[kind_of(script[index])].push_back(index);
  for (const auto& [kind, group] : places) {
    if (group.size() < kLeastFolded) continue;
    Script rest = script;
    std::erase_if(rest, [&](const Step& step) { return kind_of(step) == kind; });
    for (const Step& bulk : BulkStepsFor(script[group.front()], group.size())) {
      offer(WithInserted(rest, group.front(), bulk));
      offer(WithInserted(rest, group.back() + 1 - group.size(), bulk));
    }
  }
}

void FoldIntoBulkSteps(const Script& script, const Offer& offer) {
  for (size_t index = 0; index < script.size(); ++index) {
    if (PriceOf(script[index].op).each == 0) continue;
    for (size_t other = 0; other < script.size(); ++other) {
      Step bulk = script[index];
      bulk.count += std::max<uint16_t>(script[other].count, 1);
      if (other != index) offer(Without(WithStep(script, index, Recast(bulk, bulk.op)), other));
    }
  }
}

void FoldTheMiddle(const Script& script, const Offer& offer) {
  for (size_t first = 1; first <= kLongestEnd; ++first) {
    for (size_t kept = 0; kept < 2 && first + kept < script.size(); ++kept) {
      const Script ends = Without(script, first, script.size() - first - kept);
      for (const Step& like : std::span(script).first(first)) {
        for (const Step& bulk : BulkStepsFor(like, script.size()))
          offer(WithInserted(ends, first, bulk));
      }
    }
  }
}

void Unfold(const Script& script, size_t index, const Offer& offer) {
  const Step& bulk = script[index];
  if (PriceOf(bulk.op).each == 0 || bulk.count > kMostExpanded) return;
  for (const Operation* operation : QuickOperations()) {
    if (!OperationOf(bulk.op).name.starts_with(operation->name)) continue;
    Script expanded = Without(script, index);
    for (Step part = bulk; part.count > 0; --part.count) {
      part.name = part.count;
      expanded = WithInserted(std::move(expanded), index, Recast(part, operation->op));
    }
    offer(expanded);
  }
}

}  // namespace objcfuzz
