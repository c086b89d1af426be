// A thread may be parked while it holds a lock that the scheduler cannot see. The main thread
// watches for a running thread that then gets nowhere, and resumes a parked one. Once none is
// left, all run freely, so that only a true deadlock hangs.
#include <mutex>
#include <utility>

#include "check/concurrent/crew.h"
#include "check/concurrent/intercept.h"
#include "check/concurrent/scheduler.h"

namespace objcfuzz {
namespace {

constexpr std::chrono::microseconds kWatchPeriod{300};
// A thread that computes for this long without a switch point is taken to be spinning.
constexpr std::chrono::microseconds kLongestStretch{3000};
// One that was spinning has had its chance to get on after this long.
constexpr std::chrono::microseconds kLongestRetry{200};

class TurnScheduler final : public Scheduler, Interceptor {
 public:
  explicit TurnScheduler(const Api& api) { InterceptImports(api); }

  void Run(size_t threads, SchedulerClient& client) override {
    client_ = &client;
    threads_ = threads;
    futile_waits_ = 0;
    has_stalled_ = all_free_ = false;
    for (auto& state : states_) state = State::kParked;
    crew_.Prepare(threads);
    Resume(0);
    Watch();
  }

  size_t Current() const override { return Crew::Current(); }
  bool IsOrderly() const override { return !has_stalled_; }

  void AwaitTurn() override {
    ++moves_;
    futile_waits_ = 0;
    Regroup();
  }

  std::optional<size_t> Recipient(size_t skipped) override {
    return NextParked(Current(), skipped);
  }

  void YieldTo(size_t recipient) override {
    std::unique_lock lock(lock_);
    if (all_free_) return;
    if (states_[Current()] == State::kRunning) Resume(recipient);
    Park(lock);
  }

 private:
  // A thread is waking until it has seen that its gate is open.
  enum class State : uint8_t { kParked, kWaking, kRunning, kStalled, kEnded };

  void OnSwitchPoint(const char* what) override { client_->OnSwitchPoint(what); }

  bool OnWait(const char* what) override {
    Regroup();
    if (all_free_) return false;
    if (futile_waits_ < threads_) client_->OnBlocked(what, std::nullopt);
    std::unique_lock lock(lock_);
    if (++futile_waits_ > 2 * threads_) {
      FreeAll();
    } else if (states_[Current()] == State::kRunning) {
      PassOn(Current());
    }
    if (all_free_) return false;
    Park(lock);
    client_->OnUnblocked();
    return true;
  }

  void Work(size_t thread) {
    states_[thread] = State::kRunning;
    SetInterceptor(this);
    client_->RunThread(thread);
    SetInterceptor(nullptr);
    AwaitTurn();
    const std::lock_guard lock(lock_);
    if (states_[thread].exchange(State::kEnded) == State::kRunning && !all_free_) PassOn(thread);
  }

  // A stalled thread that has got going again parks here. The running one gives it time to, so
  // that the two do not go on side by side.
  void Regroup() {
    if (!has_stalled_ || all_free_) return;
    if (std::unique_lock lock(lock_); states_[Current()] == State::kStalled && !all_free_) {
      Park(lock);
    }
    regrouping_ = true;
    for (size_t other = 0; other < threads_; ++other) {
      if (states_[other] != State::kStalled) continue;
      const auto since = crew_.ProcessorTime(other);
      while (states_[other] == State::kStalled && !all_free_ &&
             !IsStuck(other, since, kLongestRetry)) {
        std::this_thread::yield();
      }
    }
    ++moves_;
    regrouping_ = false;
  }

  bool IsStuck(size_t thread, std::chrono::nanoseconds since, std::chrono::nanoseconds limit) {
    return crew_.IsAsleep(thread) || crew_.ProcessorTime(thread) - since > limit;
  }

  void Watch() {
    std::optional<uint64_t> seen_moves;
    std::chrono::nanoseconds since{};
    while (!crew_.Join(all_free_ ? std::nullopt : std::optional(kWatchPeriod))) {
      const uint64_t moves = moves_;
      const size_t thread = turn_;
      if (std::exchange(seen_moves, moves) != moves) {
        since = crew_.ProcessorTime(thread);
      } else if (states_[thread] == State::kRunning && !regrouping_ &&
                 IsStuck(thread, since, kLongestStretch)) {
        const std::lock_guard lock(lock_);
        if (moves != moves_ || all_free_ || states_[thread] != State::kRunning) continue;
        states_[thread] = State::kStalled;
        has_stalled_ = true;
        PassOn(thread);
      }
    }
  }

  std::optional<size_t> NextParked(size_t thread, size_t skipped) const {
    return NextThread(thread, threads_, skipped,
                      [&](size_t other) { return states_[other] == State::kParked; });
  }

  // These need the lock once the threads have started.
  void Resume(size_t thread) {
    turn_ = thread;
    ++moves_;
    states_[thread] = State::kWaking;
    crew_.GateOf(thread).Open();
  }

  void PassOn(size_t thread) {
    const std::optional<size_t> next = NextParked(thread, 0);
    return next ? Resume(*next) : FreeAll();
  }

  void FreeAll() {
    all_free_ = true;
    for (size_t thread = 0; thread < threads_; ++thread) {
      if (states_[thread] == State::kParked) Resume(thread);
    }
  }

  void Park(std::unique_lock<SpinLock>& lock) {
    states_[Current()] = State::kParked;
    lock.unlock();
    crew_.GateOf(Current()).Pass();
    states_[Current()] = State::kRunning;
  }

  SchedulerClient* client_ = nullptr;
  size_t threads_ = 0;
  SpinLock lock_;
  std::array<std::atomic<State>, kMaxThreads> states_;
  std::atomic<size_t> turn_ = 0;
  std::atomic<uint64_t> moves_ = 0;
  // Waits since any thread last reached a switch point.
  std::atomic<size_t> futile_waits_ = 0;
  std::atomic<bool> has_stalled_ = false;
  std::atomic<bool> regrouping_ = false;
  std::atomic<bool> all_free_ = false;
  Crew crew_{[this](size_t thread) { Work(thread); }};
};

}  // namespace

std::unique_ptr<Scheduler> MakeTurnScheduler(const Api& api) {
  return std::make_unique<TurnScheduler>(api);
}

}  // namespace objcfuzz
