#include "check/concurrent/recorder.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "oracle/class_graph.h"
#include "script/addresses.h"

namespace objcfuzz {
namespace {

using enum Op;

// A scheduled call with this many switch points is waiting in a loop for another thread.
constexpr uint64_t kMostPointsInTurn = 20'000;
constexpr size_t kSharedStructBytes = 128;
// Together they last longer than another thread takes to wake.
constexpr int kOverlappingCopies = 2000;

const char* MessageOf(Callback::Kind kind) {
  switch (kind) {
    case Callback::kRetain:
      return "-retain";
    case Callback::kRelease:
      return "-release";
    case Callback::kCopy:
      return "-copy";
    case Callback::kDealloc:
      return "-dealloc";
    case Callback::kInitialize:
      return "+initialize";
    case Callback::kInitialized:
      return "the end of +initialize";
    default:
      return nullptr;
  }
}

// The oracle is not told of releases, since deaths are events of their own; nor of retains that a
// race may make a runtime repeat.
bool MattersToOracle(const Callback& callback, Op op) {
  if (callback.kind == Callback::kRetain) return IsAnyOf(op, kRetain, kSet);
  return callback.kind == Callback::kCopy || callback.kind == Callback::kCopied ||
         callback.kind == Callback::kDestruct;
}

// After the shared structs comes one for each thread to read into.
uint8_t* StructAt(const World& world, size_t index) {
  return static_cast<uint8_t*>(world.PlaceOf(1)) + SharedStructOffset(index);
}

bool IsDying(const World& world, Ref ref) {
  return ref.is_instance() && ref != kUnknownPointer && world.InstanceOf(ref).dying;
}

}  // namespace

Recorder::Recorder(World& world, Oracle& oracle, Progress& progress, RunObserver& observer)
    : world_(world), oracle_(oracle), progress_(progress), observer_(observer) {}

Scheduler& Recorder::SchedulerFor(Threading threading) {
  std::unique_ptr<Scheduler>& scheduler = schedulers_[static_cast<size_t>(threading)];
  if (scheduler) return *scheduler;
  const bool use_fibers = world_.api.objcref_setScheduler && !HasThreadSanitizer();
  const auto make = use_fibers ? MakeFiberScheduler : MakeTurnScheduler;
  return *(scheduler = (threading == Threading::kFree ? MakeFreeScheduler : make)(world_.api));
}

std::span<const ThreadLog> Recorder::Record(const SectionPlan& plan, Threading threading,
                                            bool trace) {
  plan_ = &plan;
  threading_ = threading;
  scheduler_ = &SchedulerFor(threading);
  clock_ = 0;
  for (ThreadLog& each : logs_) {
    each.events.clear();
    each.callbacks.clear();
    each.initializations.clear();
    each.began = each.ended = 0;
  }
  for (uint16_t name = 1; name <= kSharedStructs; ++name) {
    std::memset(StructAt(world_, name), name, kSharedStructBytes);
  }
  if (trace) columns_.emplace(oracle_, plan, observer_);
  Host* const sequential_host = std::exchange(world_.host, static_cast<Host*>(this));
  scheduler_->Run(plan.threads.size(), *this);
  if (columns_) columns_->AddRule();
  for (const PlannedCall& read : plan.final_reads) {
    if (!IsDying(world_, read.call.target)) Run(read);
  }
  world_.host = sequential_host;
  columns_.reset();
  for (Lane& each : lanes_) {
    for (; !each.steps_taken.empty(); each.steps_taken.pop_back()) {
      ++progress_.operation_counts[static_cast<size_t>(each.steps_taken.back())];
    }
    for (; each.struct_checks > 0; --each.struct_checks) oracle_.verdict().Count(Rule::kThread08);
  }
  oracle_.verdict().Count(Rule::kThread17);
  return std::span(logs_).first(plan.threads.size() + 1);
}

void Recorder::RunThread(size_t number) {
  Lane& own = lane();
  log().began = Now();
  for (const PlannedCall& planned : plan_->threads[number]) {
    if (planned.call.op == kPreempt) {
      own.preemptions.push_back({own.points + planned.call.count, &planned});
    } else {
      Run(planned);
    }
  }
  own.preemptions.clear();
  log().ended = Now();
}

void Recorder::Run(const PlannedCall& planned) {
  Lane& own = lane();
  const PlannedCall* const outer = std::exchange(own.running, &planned);
  own.points_in_call = 0;
  OnSwitchPoint("its next call");
  Publish();
  progress_.heartbeat.fetch_add(1, std::memory_order_relaxed);
  const Instant outer_since = std::exchange(own.running_since, Now());
  Begin(planned.call, planned.loose);
  End(Invoke(planned), planned.stand_ins);
  own.running = outer;
  own.running_since = outer_since;
}

void Recorder::Make(const Call& call) {
  Begin(call, /*loose=*/false);
  End(Perform(world_, call, lane().storage), std::nullopt);
}

Event Recorder::NewEvent(Instant start) {
  Lane& own = lane();
  // A call has made its change by the time that anything dies of it.
  for (OpenCall& outer : std::span(own.open).first(own.depth)) {
    if (outer.event.likely == 0) outer.event.likely = Now();
  }
  return {.cause = own.running->call,
          .step = own.running->step,
          .thread = static_cast<uint8_t>(log_index()),
          .start = start};
}

void Recorder::Begin(const Call& call, bool loose) {
  Lane& own = lane();
  if (columns_) columns_->AddCall(thread(), own.depth, call);
  Event event = NewEvent(Now());
  event.call = call;
  event.loose = loose;
  if (own.open.size() == static_cast<size_t>(own.depth)) own.open.emplace_back();
  OpenCall& opened = own.open[own.depth++];
  opened.event = event;
  opened.callbacks.clear();
}

void Recorder::End(const Reply& reply, const std::optional<Vector<Call>>& stand_ins) {
  Lane& own = lane();
  auto& [event, callbacks] = own.open[--own.depth];
  event.end = Now();
  if (event.likely == 0) event.likely = event.end;
  if (columns_ && !IsAnyOf(event.call.op, kGet, kGetProperty, kWeakLoad)) {
    columns_->AddReply(thread(), own.depth + 1, event.call, reply);
  }
  ThreadLog& own_log = log();
  if (stand_ins) {
    for (const Call& call : *stand_ins) own_log.events.emplace_back(event).call = call;
    return;
  }
  // A get that races a change of a nonatomic entry may always give nil.
  if (event.call.op == kGet && event.loose && !reply.ref && thread() != kMainThread) return;
  event.reply = reply;
  event.first_callback = static_cast<uint32_t>(own_log.callbacks.size());
  own_log.callbacks.insert(own_log.callbacks.end(), callbacks.begin(), callbacks.end());
  event.end_callback = static_cast<uint32_t>(own_log.callbacks.size());
  own_log.events.push_back(event);
}

Reply Recorder::Invoke(const PlannedCall& planned) {
  const Call& call = planned.call;
  std::vector<void*>& pools = lane().pools;
  switch (call.op) {
    case kGet:
    case kGetProperty:
    case kWeakLoad:
      return InvokeGetter(planned);
    case kPoolPush:
      pools.push_back(world_.api.objc_autoreleasePoolPush());
      return {};
    case kPoolPop:
      world_.api.objc_autoreleasePoolPop(pools[pools.size() - call.count]);
      pools.resize(pools.size() - call.count);
      return {};
    case kCategory:
      planned.image->Load();
      return {};
    case kCopyShared:
      CopyShared(call);
      return {};
    default:
      return Perform(world_, call, lane().storage);
  }
}

// The result has to stay alive until the thread lets go of it, whatever the others do meanwhile.
Reply Recorder::InvokeGetter(const PlannedCall& planned) {
  const Call& call = planned.call;
  const Api& api = world_.api;
  const bool retains = call.op == kWeakLoad && call.mode_as<WeakLoad>() == WeakLoad::kRetained;
  void* const pool = api.objc_autoreleasePoolPush();
  Id retained = retains ? api.objc_loadWeakRetained(&world_.weak_variables[call.name]) : nullptr;
  const Reply reply =
      retains ? Reply{.ref = world_.Identify(retained)} : Perform(world_, call, lane().storage);
  if (columns_) columns_->AddReply(thread(), lane().depth, call, reply);
  lane().open[lane().depth - 1].event.likely = Now();
  if (reply.ref && !planned.loose) {
    OnSwitchPoint("its use of the result");
    if (reply.ref == kUnknownPointer || IsDying(world_, reply.ref)) {
      Fail(ThreadRuleOf(call.op), "result is not alive", "nil, or an object that stays alive",
           oracle_.verdict().Show(reply.ref) + ", which is not alive");
    }
  }
  if (retained) api.objc_release(retained);
  api.objc_autoreleasePoolPop(pool);
  return reply;
}

// Each struct starts with all its bytes alike, so a mixture is a torn copy.
void Recorder::CopyShared(const Call& call) {
  uint8_t* const destination = StructAt(world_, call.name);
  uint8_t* const seen = StructAt(world_, kSharedStructs + 1 + thread());
  const auto copy = [&](void* to, const void* from) {
    world_.api.objc_copyStruct(to, from, kSharedStructBytes, /*atomic=*/1, /*has_strong=*/0);
  };
  ++lane().struct_checks;
  const bool needs_overlap = threading_ == Threading::kFree && !HasThreadSanitizer();
  for (int left = needs_overlap ? kOverlappingCopies : 1; left > 0; --left) {
    copy(destination, StructAt(world_, call.other_name));
    copy(seen, destination);
    if (std::count(seen, seen + kSharedStructBytes, *seen) != kSharedStructBytes) {
      Fail(Rule::kThread08, "torn struct", "the bytes of one struct", "bytes of several");
    }
  }
}

void Recorder::Observe(const Callback& callback) {
  Lane& own = lane();
  if (columns_) columns_->AddCallback(thread(), own.depth, callback);
  if (callback.kind == Callback::kInitialize || callback.kind == Callback::kInitialized) {
    return ObserveInitialize(callback);
  }
  if (const char* message = MessageOf(callback.kind)) OnSwitchPoint(message);
  if (callback.kind == Callback::kDealloc) return ObserveDealloc(callback);
  OpenCall& innermost = own.open[own.depth - 1];
  if (MattersToOracle(callback, innermost.event.call.op)) innermost.callbacks.push_back(callback);
}

void Recorder::ObserveDealloc(const Callback& callback) {
  const Ref ref = callback.object;
  const bool is_known = ref.is_instance() && ref != kUnknownPointer;
  if (!is_known || world_.InstanceOf(ref).deallocs++ > 0) {
    Fail(Rule::kThread05, "second dealloc", "one dealloc",
         oracle_.verdict().Show(ref) + " is deallocated again");
  }
  const PlannedCall& cause = *lane().running;
  if (cause.call.op == kPoolPop && lane().depth == 1 &&
      std::ranges::count(*cause.stand_ins, ref, &Call::target) == 0) {
    Fail(Rule::kThread15, "released what it never autoreleased",
         "only its own entries are released", oracle_.verdict().Show(ref) + " is deallocated");
  }
  // The count reached zero at some time since the thread's call began.
  Event event = NewEvent(lane().running_since);
  event.dealloc = callback;
  event.likely = event.end = Now();
  log().events.push_back(event);
}

void Recorder::ObserveInitialize(const Callback& callback) {
  Lane& own = lane();
  std::vector<InitializeRun>& runs = log().initializations;
  if (callback.kind == Callback::kInitialize) {
    own.initializing.push_back(runs.size());
    runs.push_back({callback, static_cast<uint8_t>(log_index()), Now()});
  }
  // Other calls may initialize a class while they hold a lock.
  if (own.running->call.op == kSend && own.open[0].event.call.op == kSend) {
    own.parked_initializing = runs[own.initializing.front()].callback.object;
  }
  OnSwitchPoint(MessageOf(callback.kind));
  own.parked_initializing = {};
  if (callback.kind == Callback::kInitialized) {
    runs[own.initializing.back()].end = Now();
    own.initializing.pop_back();
  }
}

bool Recorder::Fire(Op hook, Ref target) {
  const auto* sends = hook == kOnInitialize ? Find(plan_->initialize_hooks, target) : nullptr;
  if (!sends || lane().open[lane().depth - 1].event.call.op != kSend) return false;
  for (const PlannedCall& send : *sends) {
    progress_.ran[send.step] = true;
    lane().steps_taken.push_back(kSend);
    Run(send);
  }
  return true;
}

Ref Recorder::PreparedCopy() { return lane().running->copy; }

void Recorder::OnSwitchPoint(const char* what) {
  if (thread() == kMainThread) return;
  scheduler_->AwaitTurn();
  Lane& own = lane();
  const auto due = std::ranges::find(own.preemptions, ++own.points, &Preemption::point);
  const bool is_spinning = ++own.points_in_call % kMostPointsInTurn == 0;
  if (due == own.preemptions.end() && !is_spinning) [[likely]]
    return;
  const std::optional<size_t> recipient =
      scheduler_->Recipient(is_spinning ? 0 : due->step->call.mode);
  if (!recipient) return;
  if (!is_spinning) {
    progress_.ran[due->step->step] = true;
    own.steps_taken.push_back(kPreempt);
  }
  Preempt(*recipient, what);
}

void Recorder::Preempt(size_t recipient, const char* what) {
  if (columns_) columns_->AddMark(thread(), std::string("preempted at ") + what);
  scheduler_->YieldTo(recipient);
  Publish();
}

void Recorder::OnBlocked(const char* lock, std::optional<size_t> holder) {
  if (columns_) columns_->AddMark(thread(), std::string("waits for ") + lock);
  const Ref initializing = holder ? lanes_[*holder].parked_initializing : Ref();
  const Call& call = lane().running->call;
  if (!initializing || call.op != kSend || !call.target) return;
  const Model& model = oracle_.model();
  const Ref cls = call.target.kind() == Ref::kClass ? call.target : IsaOf(model, call.target);
  if (InheritsFrom(model, cls, initializing)) return;
  Fail(Rule::kThread14, "waited for an unrelated +initialize", "the send goes ahead",
       std::string("it waits for ") + lock + " while " + model.verdict.Show(initializing) +
           " is initialized");
}

void Recorder::OnDeadlock(const std::string& who_waits_for_what) {
  const auto is_waiting = [](const Lane& each) { return each.running != nullptr; };
  const PlannedCall& waiting = *std::ranges::find_if(lanes_, is_waiting)->running;
  lane().running = &waiting;
  Fail(Rule::kThread17, "deadlock", "every call returns", who_waits_for_what);
}

// Tells another process which call a crash or hang is in. With several running, that is the
// section.
void Recorder::Publish() {
  if (thread() != kMainThread && !scheduler_->IsOrderly()) return;
  progress_.step = lane().running->step;
  progress_.call = lane().running->call;
}

void Recorder::Fail(Rule rule, const char* symptom, std::string expected, std::string actual) {
  const HiddenFromThreadSanitizer hidden;
  failing_.lock();
  if (columns_) columns_->Stop();
  progress_.step = lane().running->step;
  progress_.call = lane().running->call;
  observer_.OnViolation({.rule = rule,
                         .relies_on = oracle_.verdict().relies_on,
                         .symptom = symptom,
                         .expected = std::move(expected),
                         .actual = std::move(actual)});
  std::abort();  // The observer has to end the process.
}

}  // namespace objcfuzz
