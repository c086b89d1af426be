// Settles a parallel section's preconditions before its threads start. It admits only calls that
// are defined in every interleaving.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "oracle/oracle.h"
#include "subject/image.h"

namespace objcfuzz {

struct PlannedCall {
  Call call;
  uint32_t step = 0;
  // What the oracle is told in place of the call. It knows one stack of pools, for instance, so a
  // pop stands for the releases that it makes.
  std::optional<Vector<Call>> stand_ins;
  // A read that may see either side of a racing change, whatever other reads have seen.
  bool loose = false;
  // It begins or ends the life of a weak variable, or may add a method.
  bool reshapes = false;
  // Made beforehand, so that no address gets a new name while threads run.
  Ref copy;
  Image* image = nullptr;
};

struct SectionPlan {
  Vector<Vector<PlannedCall>> threads;
  // The sends that each class's +initialize makes.
  Map<Ref, Vector<PlannedCall>> initialize_hooks;
  // Made once the threads have ended. They leave no doubt about the state that the section leaves.
  Vector<PlannedCall> final_reads;
};

class Planner {
 public:
  // `section` is the steps inside the parallel block.
  Planner(const Oracle& oracle, std::span<const Step> section);

  Refusal RefusesSection() const;
  Refusal AddHookStep(const Step& hook, const Step& step, uint32_t index);
  Refusal AddThread(uint32_t index);
  // To the latest thread.
  Refusal AddStep(const Step& step, uint32_t index);
  SectionPlan Finish(uint32_t section_index) &&;

 private:
  // What one thread does with the script's references to one object.
  struct Share {
    int balance = 0;
    // How many it must be given at the start.
    int taken = 0;
    // The lowest balance at which it uses the object.
    std::optional<int> lowest_use;
  };
  using Shares = std::array<Share, kMaxThreads>;

  Refusal RefusesAlone(PlannedCall& planned) const;
  Refusal RefusesWeak(PlannedCall& planned) const;
  Refusal RefusesMethodCall(PlannedCall& planned) const;
  Refusal RefusesRace(const PlannedCall& first, const PlannedCall& second) const;
  Refusal RefusesAssociationRace(const Call& first, const Call& second) const;
  Refusal TakeReferences(const Call& call);
  bool IsNonatomicEntry(const Call& call) const;
  void NoteEffects(PlannedCall& planned);
  void EndThread();
  void SplitRemoveAll(PlannedCall& planned) const;
  void AddFinalReads(const Call& call, uint32_t index);

  const Oracle& oracle_;
  const Model& model_ = oracle_.model();
  const std::span<const Step> section_;
  // objcref gives the safer outcome wherever a rule leaves a choice.
  const bool is_objcref_ = model_.features.Has(Feature::kInspection);
  const bool is_apple_ = model_.features.Has(Feature::kAppleProfile);

  SectionPlan plan_;
  Map<Ref, Shares> shares_;
  Map<uint16_t, Ref> weak_variables_ = model_.weak_variables;
  Map<Ref, int> categories_;
  // The latest thread's open pools, as the releases that popping each will make.
  Vector<Vector<Call>> pools_;
  uint32_t thread_index_ = 0;
};

}  // namespace objcfuzz
