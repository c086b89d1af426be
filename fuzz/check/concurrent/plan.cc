#include "check/concurrent/plan.h"

#include <algorithm>

#include "check/bodies.h"
#include "check/concurrent/history.h"
#include "check/harness_methods.h"
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/methods.h"

namespace objcfuzz {
namespace {

using enum Op;

// The search for an order copies the oracle, and looks at every event at each step.
constexpr size_t kMostObjects = 300;
// With more, the order of hidden methods could not be told afterwards.
constexpr int kMostCategories = 2;

bool UsesHandle(Op op) { return IsAnyOf(op, kSetImplementation, kExchange, kFindMethod); }

bool NamesSelector(const Call& call, Selector selector) {
  if (call.op != kCategory) return call.name == selector || call.other_name == selector;
  bool found = false;
  ForEachMethod(call.members, [&](MethodMember method) { found |= method.selector == selector; });
  return found;
}

// Finding a method and using it are two calls, and an addition could come between them.
bool MayOutdateHandle(const PlannedCall& change, const Call& use) {
  return change.reshapes && AreaOf(change.call.op) == Area::kMethods && UsesHandle(use.op) &&
         (NamesSelector(change.call, use.name) ||
          (use.op == kExchange && NamesSelector(change.call, use.other_name)));
}

bool MonopolisesVariable(const PlannedCall& first, const Call& second) {
  const bool shared = first.call.name == second.name || first.call.name == second.other_name;
  return shared && (first.reshapes || (first.call.op == kWeakStore && second.op == kWeakStore));
}

size_t BodiesOf(const Call& call, Features features) {
  if (call.op == kCategory) return BodiesNeeded(call, features);
  return IsAnyOf(call.op, kAddMethod, kReplaceMethod, kSetImplementation, kAddProperty) ? 1 : 0;
}

}  // namespace

Planner::Planner(const Oracle& oracle, std::span<const Step> section)
    : oracle_(oracle), section_(section) {}

Refusal Planner::RefusesSection() const {
  const auto is_locked = [](const auto& named) { return named.second.locks > 0; };
  return FirstOf(Unless(model_.frames.empty(), "a hook cannot start threads"),
                 Unless(!section_.empty(), "it has no thread"),
                 Unless(model_.pools.empty(), "a pool is open"),
                 Unless(model_.objects.size() <= kMostObjects, "there are over 300 objects"),
                 Unless(std::ranges::none_of(model_.objects, is_locked) &&
                            std::ranges::none_of(model_.classes, is_locked),
                        "the script holds a lock"));
}

// A +initialize that messaged any other class could wait for a thread that waits for it.
Refusal Planner::AddHookStep(const Step& hook, const Step& step, uint32_t index) {
  const bool is_safe = hook.op == kOnInitialize && step.op == kSend &&
                       step.target.kind() == Ref::kClass && !oracle_.Refuses({step}) &&
                       !MissingFeature(step, model_.features) &&
                       InheritsFrom(model_, step.target, hook.target);
  if (is_safe) {
    plan_.initialize_hooks[hook.target].push_back({.call = {step}, .step = index, .loose = true});
  }
  return Unless(is_safe, "a hook is waiting that is more than a +initialize messaging subclasses");
}

Refusal Planner::AddThread(uint32_t index) {
  if (plan_.threads.size() == kMaxThreads) return "a section has at most 4 threads";
  EndThread();
  plan_.threads.emplace_back();
  thread_index_ = index;
  return nullptr;
}

void Planner::EndThread() {
  if (pools_.empty()) return;
  PlannedCall pop{.call = {{.op = kPoolPop, .count = static_cast<uint16_t>(pools_.size())}},
                  .step = thread_index_};
  NoteEffects(pop);
  plan_.threads.back().push_back(std::move(pop));
}

Refusal Planner::AddStep(const Step& step, uint32_t index) {
  if (plan_.threads.back().size() == kMaxThreadSteps) return "a thread has at most 32 steps";
  PlannedCall planned{.call = {step}, .step = index};
  planned.call.depth = 0;
  if (const Refusal refusal = RefusesAlone(planned)) return refusal;
  for (const auto& other_thread : std::span(plan_.threads).first(plan_.threads.size() - 1)) {
    for (const PlannedCall& other : other_thread) {
      if (const Refusal refusal = RefusesRace(planned, other)) return refusal;
    }
  }
  if (const size_t bodies = BodiesOf(planned.call, model_.features)) {
    planned.call.body = Bodies::Reserve(bodies);
    if (planned.call.body == 0) return "the script has defined too many methods";
  }
  if (const Refusal refusal = TakeReferences(planned.call)) return refusal;
  NoteEffects(planned);
  plan_.threads.back().push_back(std::move(planned));
  return nullptr;
}

Refusal Planner::RefusesAlone(PlannedCall& planned) const {
  const Call& call = planned.call;
  switch (call.op) {
    case kPreempt:
    case kPoolPush:
      return nullptr;
    case kPoolPop:
      return Unless(call.count <= pools_.size(), "the thread has too few pools open");
    case kAutorelease:
      return FirstOf(Unless(!pools_.empty(), "the thread has no pool open"),
                     RefuseLettingGo(model_, call.target));
    case kCopyShared:
      return Unless(call.name != call.other_name, "the two structs are the same");
    case kSetProperty:
    case kGetProperty: {
      const bool atomic = call.op == kSetProperty ? IsAtomic(call.mode_as<Setter>())
                                                  : call.mode_as<Atomicity>() == Atomicity::kAtomic;
      return FirstOf(Unless(atomic, "threads use only atomic accessors"), oracle_.Refuses(call));
    }
    case kGet:
      planned.loose = IsNonatomicEntry(call);
      return oracle_.Refuses(call);
    default:
      break;
  }
  if (AreaOf(call.op) == Area::kWeak) return RefusesWeak(planned);
  if (const Refusal refusal = oracle_.Refuses(call)) return refusal;
  planned.loose = IsRead(call.op);
  return AreaOf(call.op) == Area::kMethods ? RefusesMethodCall(planned) : nullptr;
}

Refusal Planner::RefusesWeak(PlannedCall& planned) const {
  const Call& call = planned.call;
  const bool is_live = weak_variables_.contains(call.name);
  planned.reshapes = !is_live || call.op == kWeakDestroy;
  const Ref* source = Find(weak_variables_, call.op == kWeakCopy ? call.other_name : call.name);
  // Only retainWeakReference lets a class's own release take part in a weak load.
  const bool counts_apart = Overrides(model_, call.value, selector::kRelease) ||
                            (source && Overrides(model_, *source, selector::kRelease));
  if (counts_apart && !is_apple_) return "this runtime cannot guard a count that a class keeps";
  if (call.op == kWeakStore) return oracle_.Refuses(call);
  return FirstOf(Unless(source, "the weak variable is not initialized"),
                 Unless(call.op != kWeakCopy || !is_live, "the first is already initialized"));
}

Refusal Planner::RefusesMethodCall(PlannedCall& planned) const {
  const Call& call = planned.call;
  if (UsesHandle(call.op)) {
    const bool found =
        Resolve(model_, call.target, call.name).definitions &&
        (call.op != kExchange || Resolve(model_, call.value, call.other_name).definitions);
    return Unless(found, "the class has no such method when the threads start");
  }
  if (IsRead(call.op)) return nullptr;
  if (const Refusal refusal = RefuseUnlessRegistered(model_, call.target)) return refusal;
  planned.reshapes =
      call.op == kCategory || !model_.classes.at(call.target).methods.contains(call.name);
  if (call.op != kCategory) return nullptr;
  const int* earlier = Find(categories_, call.target);
  return FirstOf(
      Unless((call.members & ~member::kNamedMethods) == 0, "a thread's category has only m1 to m4"),
      Unless(!earlier || *earlier < kMostCategories, "threads give a class at most 2 categories"));
}

bool Planner::IsNonatomicEntry(const Call& call) const {
  const auto* entries = Find(model_.associations, call.target);
  const Entry* entry = entries ? Find(*entries, call.name) : nullptr;
  if (entry && entry->present && !IsAtomic(entry->policy)) return true;
  return std::ranges::any_of(section_, [&](const Step& step) {
    return step.op == kSet && step.target == call.target && step.name == call.name && step.value &&
           !IsAtomic(step.mode_as<Policy>());
  });
}

Refusal Planner::RefusesAssociationRace(const Call& first, const Call& second) const {
  if (first.target != second.target) return nullptr;
  if (first.op == kRemoveAll && second.op == kSet && !is_objcref_) {
    const auto* entries = Find(model_.associations, first.target);
    const auto is_present = [](const auto& keyed) { return keyed.second.present; };
    return Unless(entries && std::ranges::any_of(*entries, is_present),
                  "remove-all may or may not see an owner's first set");
  }
  const bool same_entry = second.op == kRemoveAll || first.name == second.name;
  if (first.op == kRemoveAll || !same_entry || !IsNonatomicEntry(first)) return nullptr;
  if (first.op == kGet) {
    return Unless(second.op == kGet || is_apple_, "a get would race a change of a nonatomic entry");
  }
  return Unless(second.op != kSet || !first.value || !second.value || first.mode == second.mode,
                "nothing would show which of two policies the entry ends with");
}

Refusal Planner::RefusesRace(const PlannedCall& first, const PlannedCall& second) const {
  const Call& one = first.call;
  const Call& other = second.call;
  if (AreaOf(one.op) != AreaOf(other.op)) return nullptr;
  switch (AreaOf(one.op)) {
    case Area::kAssociations:
      return FirstOf(RefusesAssociationRace(one, other), RefusesAssociationRace(other, one));
    case Area::kWeak:
      return Unless(!MonopolisesVariable(first, other) && !MonopolisesVariable(second, one),
                    "another thread uses the weak variable, and only loads may race a store");
    case Area::kMethods:
      return Unless(!MayOutdateHandle(first, other) && !MayOutdateHandle(second, one),
                    "one thread may add the method that another finds");
    case Area::kMetadata: {
      const bool same_item = one.op == kAddProtocol
                                 ? one.target == other.target
                                 : one.op == kAddProperty && one.name == other.name;
      return Unless(is_objcref_ || one.op != other.op || !same_item,
                    "racing additions of one item may all succeed");
    }
    default:
      return nullptr;
  }
}

// A thread uses an object only while it has a reference of its own, or while one is left that no
// thread gives up.
Refusal Planner::TakeReferences(const Call& call) {
  Vector<std::pair<Ref, Shares>> changed;
  for (const Ref ref : {call.target, call.value}) {
    if (!ref.is_instance()) continue;
    Shares shares = shares_[ref];
    Share& own = shares[plan_.threads.size() - 1];
    own.lowest_use = std::min(own.lowest_use.value_or(own.balance), own.balance);
    own.balance += (call.op == kRetain) - IsAnyOf(call.op, kRelease, kAutorelease);
    own.taken = std::max(own.taken, -own.balance);
    int needed = std::ranges::any_of(shares, [](const Share& share) {
      return share.lowest_use && share.taken + *share.lowest_use <= 0;
    });
    for (const Share& share : shares) needed += share.taken;
    if (needed > model_.objects.at(ref).held) {
      return "the script has too few references for each thread to be sure of the object";
    }
    changed.emplace_back(ref, shares);
  }
  for (const auto& [ref, shares] : changed) shares_[ref] = shares;
  return nullptr;
}

void Planner::NoteEffects(PlannedCall& planned) {
  const Call& call = planned.call;
  if (IsAnyOf(call.op, kPoolPush, kPoolPop, kAutorelease, kCopyShared)) planned.stand_ins.emplace();
  if (call.op == kPoolPush) pools_.emplace_back();
  if (call.op == kAutorelease) pools_.back().push_back({{.op = kRelease, .target = call.target}});
  for (int left = call.op == kPoolPop ? call.count : 0; left > 0; --left) {
    planned.stand_ins->insert(planned.stand_ins->end(), pools_.back().begin(), pools_.back().end());
    pools_.pop_back();
  }
  if (call.op == kCategory) ++categories_[call.target];
  if (IsAnyOf(call.op, kWeakStore, kWeakCopy)) weak_variables_.try_emplace(call.name);
  if (call.op == kWeakDestroy) weak_variables_.erase(call.name);
  if (call.op == kRemoveAll && !is_apple_) SplitRemoveAll(planned);
}

// No contract says that all the entries go at one instant.
void Planner::SplitRemoveAll(PlannedCall& planned) const {
  const Ref owner = planned.call.target;
  Map<uint16_t, Entry> entries;
  if (const auto* earlier = Find(model_.associations, owner)) entries = *earlier;
  for (const Step& step : section_) {
    if (step.op == kSet && step.target == owner) entries[step.name];
  }
  planned.stand_ins.emplace();
  for (const auto& [key, entry] : entries) {
    planned.stand_ins->push_back({{.op = kSet, .target = owner, .name = key}});
  }
}

void Planner::AddFinalReads(const Call& call, uint32_t index) {
  const auto read = [&](Op op, Ref target, uint16_t name) {
    const Call wanted{{.op = op, .target = target, .name = name}};
    const auto same = [&](const PlannedCall& other) { return Step(other.call) == wanted; };
    if (std::ranges::any_of(plan_.final_reads, same)) return;
    plan_.final_reads.push_back({wanted, index, {}, op == kGet && IsNonatomicEntry(wanted)});
  };
  // As in the final sweep, a message comes first: a class with none is a case for scripts to make.
  const auto look_up = [&](Ref side, Selector selector) {
    if (!side || side.is_built_in()) return;
    if (!is_apple_) read(kSend, side.as_class(), selector);
    read(kLookup, side, selector);
  };
  if (call.op == kSet) read(kGet, call.target, call.name);
  if (call.op == kSetProperty) read(kGetProperty, call.target, call.name);
  if (IsAnyOf(call.op, kWeakStore, kWeakCopy) && weak_variables_.contains(call.name)) {
    read(kWeakLoad, {}, call.name);
  }
  if (call.op == kAddProtocol) read(kConforms, call.target, call.name);
  if (call.op == kAddProperty) read(kFindProperty, call.target, call.name);
  if (call.op == kExchange) look_up(call.value, call.other_name);
  if (call.op == kCategory) {
    ForEachMethod(call.members, [&](MethodMember method) {
      const Ref side = method.is_class_method ? model_.classes.at(call.target).isa : call.target;
      look_up(side, method.selector);
    });
  } else if (AreaOf(call.op) == Area::kMethods && call.target) {
    look_up(call.op == kSend ? IsaOf(model_, call.target) : call.target, call.name);
  }
}

SectionPlan Planner::Finish(uint32_t section_index) && {
  EndThread();
  for (const auto& thread : plan_.threads) {
    for (const PlannedCall& planned : thread) AddFinalReads(planned.call, section_index);
  }
  return std::move(plan_);
}

}  // namespace objcfuzz
