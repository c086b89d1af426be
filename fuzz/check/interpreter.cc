#include "check/interpreter.h"

#include <algorithm>

#include "check/bodies.h"
#include "check/harness_methods.h"
#include "check/image_builder.h"
#include "check/state_counters.h"

#include "oracle/methods.h"

namespace objcfuzz {
namespace {

constexpr size_t kRecordsPerProcess = 1000;

bool HasEveryFeature(Features features) {
  for (size_t i = 0; i < std::size(kFeatureDescriptions); ++i) {
    if (!features.Has(static_cast<Feature>(i))) return false;
  }
  return true;
}

}  // namespace

Runner::Runner(Subject& subject, Progress& progress, RunObserver& observer)
    : interpreter_(std::make_unique<Interpreter>(subject, progress, observer)) {}
Runner::~Runner() = default;
void Runner::Run(const Script& script, const RunOptions& options) {
  interpreter_->Run(script, options);
}
bool Runner::worn_out() const { return interpreter_->worn_out(); }

Interpreter::Interpreter(Subject& subject, Progress& progress, RunObserver& observer)
    : progress_(progress),
      observer_(observer),
      features_(subject.features()),
      has_every_feature_(HasEveryFeature(features_)),
      world_(subject, *this),
      oracle_(features_) {
  InstallHarnessMethods(world_);
  for (const Call& call : SetUpBuiltIns(world_)) {
    if (journal_) journal_->Add({JournalEntry::kBuiltIn, call});
    oracle_.DefineBuiltIn(call);
  }
  oracle_.verdict().counts = progress.rule_counts.data();
  checking_ = true;
}

bool Interpreter::worn_out() const {
  if (features_.Has(Feature::kUnload)) return false;
  return world_.records_left_behind > kRecordsPerProcess || Bodies::IsRunningShort();
}

void Interpreter::Run(const Script& script, const RunOptions& options) {
  script_ = std::span(script).first(std::min(script.size(), kMaxSteps));
  options_ = options;
  is_watched_ = options.trace || journal_ || CountsState();
  oracle_.verdict().names = options.names;
  std::fill_n(progress_.ran.begin(), script_.size(), false);
  progress_.hook.reset();
  progress_.relies_on.reset();
  progress_.sweep_size = 0;
  progress_.call = {.op = Op::kNextScript};
  RunBlock(0, script_.size());
  progress_.step = static_cast<uint32_t>(script_.size());
  EndScript();
  ++progress_.scripts;
}

void Interpreter::EndScript() {
  hooks_.clear();
  Sweep();
  crowd_.clear();
  crowd_released_ = 0;
  if (journal_) journal_->Add({JournalEntry::kScriptEnd});
  world_.EndScript();
  Bodies::EndScript(features_.Has(Feature::kUnload));
  oracle_.Reset();
}

void Interpreter::RunBlock(size_t first, size_t end) {
  const uint32_t outer_step = progress_.step;
  for (size_t index = first; index < end; index = BlockEnd(script_, index)) {
    progress_.step = static_cast<uint32_t>(index);
    // Set beforehand, since the step may be the process's last.
    progress_.ran[index] = true;
    const Refusal lack = Lack(script_[index]);
    Report(index, lack ? lack : RunStep(index));
  }
  progress_.step = outer_step;
}

void Interpreter::Report(size_t index, Refusal refusal) {
  progress_.ran[index] = !refusal;
  if (refusal) return observer_.OnSkipped(static_cast<uint32_t>(index), refusal);
  ++progress_.operation_counts[static_cast<size_t>(script_[index].op)];
}

Refusal Interpreter::DescribeLack(const Step& step) {
  const std::optional<Feature> missing = MissingFeature(step, features_);
  if (!missing) return nullptr;
  return refusal_text_.assign("this runtime lacks ").append(Describe(*missing)).c_str();
}

Refusal Interpreter::RunStep(size_t index) {
  const Step& step = script_[index];
  switch (step.op) {
    case Op::kOnDealloc:
    case Op::kOnCopy:
    case Op::kOnRetain:
    case Op::kOnDestruct:
    case Op::kOnLoad:
    case Op::kOnInitialize:
    case Op::kOnResolve: {
      const Refusal refusal = oracle_.Refuses({step});
      if (!refusal) hooks_[{step.op, step.target}].push_back(index);
      return refusal;
    }
    case Op::kImage:
      return RunImage(index + 1, BlockEnd(script_, index), step.mode_as<Linking>());
    case Op::kClass:
    case Op::kCategory:
    case Op::kCategoryMany:
      return RunImage(index, index + 1, Linking::kSeparate);
    case Op::kDynamicClass:
    case Op::kAllocateClass:
      return RunClassAllocation(step);
    case Op::kAddMethod:
    case Op::kReplaceMethod:
    case Op::kSetImplementation:
    case Op::kAddProperty:
    case Op::kReplaceProperty:
      return Attempt(step, 1);
    case Op::kRetainMany:
    case Op::kReleaseMany:
    case Op::kAutoreleaseMany:
    case Op::kSetMany:
    case Op::kOwnMany:
    case Op::kCrowd:
    case Op::kThinCrowd:
    case Op::kAddMany:
    case Op::kSendMany:
    case Op::kWeakMany:
    case Op::kWeakCrowd:
      return RunBulk(step);
    case Op::kLayout:
    case Op::kSignature:
      return RunEncoding(index);
    case Op::kParallel:
      return RunParallel(index);
    case Op::kNextScript:
      EndScript();
      progress_.sweep_size = 0;
      return nullptr;
    default:
      return Attempt(step);
  }
}

Refusal Interpreter::RunClassAllocation(const Step& step) {
  const ClassRecord* namesake = Find(model_.classes, step.target);
  if (namesake && namesake->stage == Stage::kRegistered) {
    const Refusal refusal = oracle_.Refuses({step});
    if (!refusal) Make({step, 0, true});
    return refusal;
  }
  const Refusal refusal = Attempt(step, BodiesNeeded({step}, features_));
  if (refusal || step.op == Op::kAllocateClass) return refusal;
  return Attempt({.op = Op::kRegisterClass, .target = step.target});
}

bool Interpreter::Fire(Op hook, Ref target) {
  if (hooks_.empty()) return false;
  const auto waiting = hooks_.find({hook, target});
  if (waiting == hooks_.end() || oracle_.Refuses({{.op = hook, .target = target}, 0, true}))
    return false;
  const auto fired = hooks_.extract(waiting);
  for (const size_t index : fired.mapped()) RunHook(index);
  return true;
}

bool Interpreter::Implements(Ref cls, Selector selector) {
  return Resolve(model_, cls, selector).definitions != nullptr;
}

void Interpreter::RunHook(size_t index) {
  const Step outer_call = progress_.call;
  const std::optional<Op> outer_hook = std::exchange(progress_.hook, script_[index].op);
  const size_t pools = model_.pools.size();
  Begin({script_[index], 0, true});
  RunBlock(index + 1, BlockEnd(script_, index));
  if (model_.pools.size() > pools) {
    Make({{.op = Op::kPoolPop, .count = static_cast<uint16_t>(model_.pools.size() - pools)}});
  }
  Finish({}, outer_call);
  progress_.hook = outer_hook;
}

}  // namespace objcfuzz
