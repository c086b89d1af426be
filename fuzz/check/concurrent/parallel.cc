// The parallel step: plan, record, judge.
#include <algorithm>

#include "check/concurrent/judge.h"
#include "check/concurrent/recorder.h"
#include "check/image_builder.h"
#include "check/interpreter.h"
#include "check/state_counters.h"
#include "oracle/stores.h"

namespace objcfuzz {

Refusal Interpreter::RunParallel(size_t index) {
  const size_t end = BlockEnd(script_, index);
  Planner planner(oracle_, script_.subspan(index + 1, end - index - 1));
  if (const Refusal refusal = planner.RefusesSection()) return refusal;
  if (const Refusal refusal = PlanHooks(planner)) return refusal;
  PlanThreads(planner, index + 1, end);
  SectionPlan plan = std::move(planner).Finish(static_cast<uint32_t>(index));
  Equip(plan);

  const Step& step = progress_.call = script_[index];
  if (!recorder_) recorder_ = std::make_shared<Recorder>(world_, oracle_, progress_, observer_);
  const auto logs = recorder_->Record(plan, step.mode_as<Threading>(), options_.trace);
  progress_.step = static_cast<uint32_t>(index);
  progress_.call = script_[index];
  const Judgement judgement =
      JudgeHistory(oracle_, logs, options_.search_bound, progress_.heartbeat);
  if (judgement.legality == Legality::kUndecided) {
    ++progress_.undecided_histories;
    EndScriptUnchecked();
    return "its history has too many orders to decide whether one is legal";
  }
  if (judgement.culprit) {
    progress_.step = judgement.culprit->step;
    progress_.call = judgement.culprit->cause;
  }
  ReportViolations();
  SettleCounts();
  if (AreInterleaved(logs)) std::ranges::for_each(oracle_.verdict().violations, BlameOnRace);
  ReportViolations();
  return nullptr;
}

Refusal Interpreter::PlanHooks(Planner& planner) {
  for (const auto& [key, hooks] : hooks_) {
    for (const size_t hook : hooks) {
      for (size_t i = hook + 1; i < BlockEnd(script_, hook); ++i) {
        const Refusal refusal =
            planner.AddHookStep(script_[hook], script_[i], static_cast<uint32_t>(i));
        if (refusal) return refusal;
      }
    }
  }
  return nullptr;
}

void Interpreter::PlanThreads(Planner& planner, size_t first, size_t end) {
  for (size_t index = first; index < end;) {
    const Step& step = script_[index];
    const auto place = static_cast<uint32_t>(index);
    Refusal refusal = Lack(step);
    if (!refusal && CopiesValue({step}) && model_.objects.contains(step.value) &&
        world_.InstanceOf(step.value).copy_result != CopyResult::kNew) {
      refusal = "in a thread, a copy has to be a new object";
    }
    if (!refusal) {
      refusal = step.op == Op::kThread ? planner.AddThread(place) : planner.AddStep(step, place);
    }
    // A preemption runs only if its switch point is reached.
    if (refusal || step.op != Op::kPreempt) Report(index, refusal);
    index = refusal ? BlockEnd(script_, index) : index + 1;
  }
}

// Does now whatever would change the world while threads are reading it.
void Interpreter::Equip(SectionPlan& plan) {
  for (auto& [cls, sends] : plan.initialize_hooks) {
    for (const PlannedCall& send : sends) world_.SelectorOf(send.call.name);
  }
  world_.SelectorOf(selector::kDealloc);
  for (auto& thread : plan.threads) {
    for (PlannedCall& planned : thread) {
      const Call& call = planned.call;
      CountState(model_, call);
      if (CopiesValue(call) && call.value.is_instance()) {
        NewUnnamed(model_.objects.at(call.value).cls, planned.copy);
      } else if (call.op == Op::kCategory) {
        BuildImage(world_, {}, {&call, 1});
        planned.image = world_.creations.back().image.get();
      } else if (call.op == Op::kAddProperty) {
        world_.IvarNameOf(call.body);
      } else if (AreaOf(call.op) == Area::kMethods) {
        world_.SelectorOf(call.name);
        if (call.op == Op::kExchange) world_.SelectorOf(call.other_name);
      } else if (AreaOf(call.op) == Area::kWeak) {
        last_weak_variable_ = std::max(last_weak_variable_, call.name);
      }
    }
  }
}

// The oracle knows who is alive and what the script holds, but not what any entry or slot has.
// Emptying them all makes it agree with the runtime again.
void Interpreter::EndScriptUnchecked() {
  muted_ = true;
  hooks_.clear();
  Vector<Ref> living;
  for (const auto& [ref, object] : model_.objects) {
    if (object.life == Life::kAlive) living.push_back(ref);
  }
  for (const Ref ref : living) Make({{.op = Op::kRetain, .target = ref}});
  for (const auto& [owner, entries] : model_.associations) {
    if (oracle_.Refuses({{.op = Op::kSet, .target = owner}})) continue;
    for (const auto& [key, entry] : entries) Make({{.op = Op::kSet, .target = owner, .name = key}});
  }
  for (const Ref ref : living) {
    for (uint16_t slot = 1; slot <= kSlots; ++slot) {
      Make({{.op = Op::kStoreStrong, .target = ref, .name = slot}, 0, true});
    }
  }
  EndScript();
  progress_.sweep_size = 0;
  muted_ = false;
}

}  // namespace objcfuzz
