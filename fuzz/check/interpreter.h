// Runs a script's steps, and feeds the oracle as it goes.
#pragma once

#include <compare>
#include <span>

#include "check/calls.h"
#include "check/journal.h"
#include "check/runner.h"
#include "check/world.h"
#include "oracle/oracle.h"

namespace objcfuzz {

inline constexpr Refusal kOutOfBodies = "a script can define only about 2000 methods";

class Planner;
class Recorder;
struct SectionPlan;

class Interpreter final : public Host {
 public:
  Interpreter(Subject& subject, Progress& progress, RunObserver& observer);

  void Run(const Script& script, const RunOptions& options);
  bool worn_out() const;

  void Observe(const Callback& callback) override;
  bool Fire(Op hook, Ref target) override;
  void Make(const Call& call) override;
  bool Implements(Ref cls, Selector selector) override;

 private:
  struct HookKey {
    Op op;
    Ref target;
    friend auto operator<=>(HookKey, HookKey) = default;
  };

  void RunBlock(size_t first, size_t end);
  // These return why the step cannot run, or null once it has.
  Refusal RunStep(size_t index);
  Refusal Lack(const Step& step) { return has_every_feature_ ? nullptr : DescribeLack(step); }
  Refusal DescribeLack(const Step& step);

  Refusal RunClassAllocation(const Step& step);
  void RunHook(size_t index);
  void Report(size_t index, Refusal refusal);
  void EndScript();

  // In one_call.cc. Attempt makes the call if the oracle allows it.
  Refusal Attempt(const Step& step, size_t bodies = 0);
  inline void MakeHere(const Call& call);
  void Begin(const Call& call);
  void Finish(const Reply& reply, const Step& outer_call);
  void SettleCounts();
  void ReportAnyViolations() {
    if (!model_.verdict.violations.empty()) ReportViolations();
  }
  void ReportViolations();
  void Trace(std::string_view line);
  // To the trace, the journal and the state counters.
  void Show(const Call& call);
  void Show(const Callback& callback);
  void Show(const Reply& reply);

  // In concurrent/parallel.cc.
  Refusal RunParallel(size_t index);
  Refusal PlanHooks(Planner& planner);
  void PlanThreads(Planner& planner, size_t first, size_t end);
  void Equip(SectionPlan& plan);
  void EndScriptUnchecked();

  // In images.cc.
  Refusal RunImage(size_t first, size_t end, Linking linking);
  Refusal Declare(const Step& step, size_t place, Vector<Call>& records);

  // In bulk.cc.
  Refusal RunBulk(const Step& step);
  Refusal RunBulkPart(const Step& step, uint16_t i);
  Refusal NewUnnamed(Ref cls, Ref& object);

  // In encodings.cc.
  Refusal RunEncoding(size_t index);

  // In sweep.cc.
  void Sweep();
  void SweepReads();
  void SweepOwners();
  void Empty(Ref owner);
  void SweepStep(const Step& step);

  Progress& progress_;
  RunObserver& observer_;
  const Features features_;
  const bool has_every_feature_;
  World world_;
  Oracle oracle_;
  const Model& model_ = oracle_.model();
  ReplyStorage storage_;
  const std::unique_ptr<Journal> journal_ = Journal::Open();
  // Callbacks are ignored while the built-in classes are set up.
  bool checking_ = false;
  // Violations are dropped while a script whose state is unknown is cleared away.
  bool muted_ = false;
  // Made by the first parallel section. Shared, so that its type can stay incomplete here.
  std::shared_ptr<Recorder> recorder_;

  std::span<const Step> script_;
  RunOptions options_;
  // There is something for Show to do.
  bool is_watched_ = false;
  std::string refusal_text_;
  Map<HookKey, Vector<size_t>> hooks_;
  Vector<Ref> crowd_;
  size_t crowd_released_ = 0;
  uint16_t last_weak_variable_ = 0;
};

}  // namespace objcfuzz
