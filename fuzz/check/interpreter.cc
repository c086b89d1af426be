#include "check/interpreter.h"

#include <algorithm>

#include "check/bodies.h"
#include "check/harness_methods.h"
#include "check/image_builder.h"
#include "check/state_counters.h"
#include "check/trace.h"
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

bool MayAutorelease(const Step& step) {
  return step.op == Op::kGet || step.op == Op::kGetProperty || step.op == Op::kWeakLoad;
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

Refusal Interpreter::Lack(const Step& step) {
  const std::optional<Feature> missing =
      has_every_feature_ ? std::nullopt : MissingFeature(step, features_);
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

Refusal Interpreter::Attempt(const Step& step, size_t bodies) {
  Call call{step};
  if (const Refusal refusal = oracle_.Refuses(call)) return refusal;
  if (bodies > 0) {
    call.body = Bodies::Reserve(bodies);
    if (call.body == 0) return kOutOfBodies;
  }
  call.needs_pool = MayAutorelease(step) && !oracle_.HasPool();
  if (step.op >= Op::kWeakStore && step.op <= Op::kWeakMove) {
    last_weak_variable_ = std::max(last_weak_variable_, step.name);
  }
  Make(call);
  return nullptr;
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

void Interpreter::Begin(const Call& call) {
  progress_.call = call;
  progress_.heartbeat.store(progress_.heartbeat.load(std::memory_order_relaxed) + 1,
                            std::memory_order_relaxed);
  if (options_.trace)
    observer_.OnTrace(static_cast<int>(model_.frames.size()), TraceCall(model_, call));
  CountState(model_, call);
  if (journal_) journal_->Add({JournalEntry::kCall, call, progress_.step});
  oracle_.Begin(call);
  progress_.relies_on = model_.verdict.relies_on;
}

void Interpreter::Finish(const Reply& reply, const Step& outer_call) {
  if (options_.trace) {
    const std::string line = TraceReply(model_, reply);
    if (!line.empty()) observer_.OnTrace(static_cast<int>(model_.frames.size()), line);
  }
  if (journal_) journal_->AddReply(reply);
  oracle_.Finish(reply);
  ReportViolations();
  if (model_.frames.empty()) {
    SettleCounts();
    ReportViolations();
  }
  progress_.call = outer_call;
}

void Interpreter::SettleCounts() {
  oracle_.Settle([&](Ref ref, const Object& object) -> int64_t {
    const Instance& instance = world_.InstanceOf(ref);
    const uintptr_t count = object.custom_counting
                                ? instance.count.load(std::memory_order_relaxed)
                                : world_.api._objc_rootRetainCount(instance.pointer);
    if (journal_) journal_->Add({.kind = JournalEntry::kCount, .number = count});
    return static_cast<int64_t>(count);
  });
}

void Interpreter::Make(const Call& call) {
  const Step outer_call = progress_.call;
  Begin(call);
  Finish(Perform(world_, call, storage_), outer_call);
}

void Interpreter::Observe(const Callback& callback) {
  if (!checking_) return;
  if (options_.trace) {
    const std::string line = TraceCallback(model_, callback);
    if (!line.empty()) observer_.OnTrace(static_cast<int>(model_.frames.size()), line);
  }
  if (journal_) journal_->Add({.kind = JournalEntry::kCallback, .callback = callback});
  oracle_.Observe(callback);
  ReportViolations();
}

void Interpreter::ReportViolations() {
  if (model_.verdict.violations.empty()) [[likely]]
    return;
  for (const Violation& violation : std::exchange(oracle_.verdict().violations, {}))
    if (!muted_) observer_.OnViolation(violation);
}

bool Interpreter::Fire(Op hook, Ref target) {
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
