#include "oracle/pools.h"

#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"

namespace objcfuzz {
namespace {

constexpr size_t kDeepestPools = 1000;

Refusal RefuseAutorelease(const Model& model, const Call& call) {
  return FirstOf(Unless(HasPool(model), "no pool is open"), RefuseLettingGo(model, call.target));
}

void BeginAutorelease(Model& model, Frame& frame) {
  Object* object = FindObject(model, frame.call.target);
  NoteReferenceTo(model, frame.call.target);
  if (!object) return model.verdict.Count(Rule::kLife03);
  --object->held;
  AddToPool(model, frame.call.target, true, Rule::kLife17);
}

Refusal RefusePop(const Model& model, const Call& call) {
  // A hook can close only the pools that it opened.
  const size_t outer = model.frames.empty() ? 0 : model.frames.back().pools;
  return Unless(call.count <= model.pools.size() - outer, "too few pools are open");
}

void BeginPop(Model& model, Frame& frame) {
  const size_t outermost = model.pools.size() - frame.call.count;
  for (size_t level = outermost; level < model.pools.size(); ++level) {
    for (const auto [ref, certain] : model.pools[level].references) {
      Object& object = model.objects.at(ref);
      --(certain ? object.owned : object.perhaps_pooled);
      Unsettle(model, ref, object, Rule::kLife17);
      model.verdict.Count(Rule::kLife18);
    }
  }
  model.pools.resize(outermost);
  model.pools.push_back({.draining = true});
}

constexpr Semantics kSemantics[] = {
    {Op::kAutorelease, RefuseAutorelease, BeginAutorelease, nullptr},
    {Op::kPoolPush,
     [](const Model& model, const Call&) {
       return Unless(model.pools.size() < kDeepestPools, "at most 1000 pools can be open");
     },
     [](Model& model, Frame&) { model.pools.emplace_back(); }, nullptr},
    {Op::kPoolPop, RefusePop, BeginPop,
     [](Model& model, Frame&, const Reply&) { model.pools.pop_back(); }},
};

}  // namespace

std::span<const Semantics> PoolSemantics() { return kSemantics; }

void AddToPool(Model& model, Ref ref, bool certain, Rule rule) {
  Object* object = FindObject(model, ref);
  if (!object) return;
  Unsettle(model, ref, *object, rule);
  // A pool that is being popped releases a late arrival at some point before the pop returns.
  if (!HasPool(model) || model.pools.back().draining) return;
  ++(certain ? object->owned : object->perhaps_pooled);
  model.pools.back().references.push_back({ref, certain});
}

}  // namespace objcfuzz
