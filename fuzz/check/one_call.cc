// One call into the subject, with the oracle told of it before, during and after.
#include <algorithm>

#include "check/bodies.h"
#include "check/interpreter.h"
#include "check/state_counters.h"
#include "check/trace.h"

namespace objcfuzz {
namespace {

bool MayAutorelease(Op op) {
  return op == Op::kGet || op == Op::kGetProperty || op == Op::kWeakLoad;
}

template <Op kOp, typename Run>
[[gnu::noinline, gnu::flatten]] auto RunInCopyFor(const Run& run) {
  return run(kOp);
}

// A call passes through several function pointers. A common operation has its own copy of the code,
// where each always has the same target, and so is predicted.
template <typename Run>
auto RunInOwnCopy(Op op, const Run& run) {
  switch (op) {
#define X(name)  \
  case Op::name: \
    return RunInCopyFor<Op::name>(run)
    X(kNew);
    X(kRelease);
    X(kDispose);
    X(kSet);
    X(kGet);
    X(kRemoveAll);
    X(kSend);
    X(kLookup);
    X(kSetProperty);
    X(kGetProperty);
    X(kWeakStore);
    X(kWeakLoad);
#undef X
    default:
      return run(op);
  }
}

}  // namespace

Refusal Interpreter::Attempt(const Step& step, size_t bodies) {
  return RunInOwnCopy(step.op, [this, &step, bodies](Op op) -> Refusal {
    Call call{step};
    __builtin_assume(call.op == op);
    if (const Refusal refusal = oracle_.Refuses(call)) return refusal;
    if (bodies > 0) {
      call.body = Bodies::Reserve(bodies);
      if (call.body == 0) return kOutOfBodies;
    }
    call.needs_pool = MayAutorelease(op) && !oracle_.HasPool();
    if (op >= Op::kWeakStore && op <= Op::kWeakMove) {
      last_weak_variable_ = std::max(last_weak_variable_, step.name);
    }
    MakeHere(call);
    return nullptr;
  });
}

void Interpreter::Make(const Call& call) {
  RunInOwnCopy(call.op, [this, &call](Op) { MakeHere(call); });
}

[[gnu::always_inline]] inline void Interpreter::MakeHere(const Call& call) {
  const Step outer_call = progress_.call;
  Begin(call);
  Finish(Perform(world_, call, storage_), outer_call);
}

[[gnu::always_inline]] void Interpreter::Begin(const Call& call) {
  progress_.call = call;
  progress_.heartbeat.store(progress_.heartbeat.load(std::memory_order_relaxed) + 1,
                            std::memory_order_relaxed);
  if (is_watched_) Show(call);
  oracle_.Begin(call);
  progress_.relies_on = model_.verdict.relies_on;
}

[[gnu::always_inline]] void Interpreter::Finish(const Reply& reply, const Step& outer_call) {
  if (is_watched_) Show(reply);
  oracle_.Finish(reply);
  ReportAnyViolations();
  if (model_.frames.empty() && !model_.unsettled.empty()) {
    SettleCounts();
    ReportAnyViolations();
  }
  progress_.call = outer_call;
}

void Interpreter::Observe(const Callback& callback) {
  if (!checking_) return;
  if (is_watched_) Show(callback);
  oracle_.Observe(callback);
  ReportAnyViolations();
}

[[gnu::noinline]] void Interpreter::SettleCounts() {
  oracle_.Settle([&](Ref ref, const Object& object) -> int64_t {
    const Instance& instance = world_.InstanceOf(ref);
    const uintptr_t count = object.custom_counting
                                ? instance.count.load(std::memory_order_relaxed)
                                : world_.api._objc_rootRetainCount(instance.pointer);
    if (journal_) journal_->Add({.kind = JournalEntry::kCount, .number = count});
    return static_cast<int64_t>(count);
  });
}

[[gnu::noinline]] void Interpreter::ReportViolations() {
  for (const Violation& violation : std::exchange(oracle_.verdict().violations, {}))
    if (!muted_) observer_.OnViolation(violation);
}

void Interpreter::Trace(std::string_view line) {
  if (!line.empty()) observer_.OnTrace(static_cast<int>(model_.frames.size()), line);
}

[[gnu::noinline]] void Interpreter::Show(const Call& call) {
  if (options_.trace) Trace(TraceCall(model_, call));
  CountState(model_, call);
  if (journal_) journal_->Add({JournalEntry::kCall, call, progress_.step});
}

[[gnu::noinline]] void Interpreter::Show(const Callback& callback) {
  if (options_.trace) Trace(TraceCallback(model_, callback));
  if (journal_) journal_->Add({.kind = JournalEntry::kCallback, .callback = callback});
}

[[gnu::noinline]] void Interpreter::Show(const Reply& reply) {
  if (options_.trace) Trace(TraceReply(model_, reply));
  if (journal_) journal_->AddReply(reply);
}

}  // namespace objcfuzz
