#include "check/concurrent/crew.h"
#include "check/concurrent/intercept.h"
#include "check/concurrent/scheduler.h"
#include "subject/subject.h"

namespace objcfuzz {
namespace {

// Waking a thread takes longer than most threads' work, so they wait a little for each other.
constexpr std::chrono::microseconds kLongestWaitAtStart{30};

// On a busy machine, a yield would give a whole time slice to some other program.
void Linger() { std::this_thread::sleep_for(std::chrono::microseconds(1)); }

class FreeScheduler final : public Scheduler, Interceptor {
 public:
  explicit FreeScheduler(const Api& api) { InterceptImports(api); }

  void Run(size_t threads, SchedulerClient& client) override {
    client_ = &client;
    absent_ = threads;
    crew_.Prepare(threads);
    for (size_t thread = 0; thread < threads; ++thread) crew_.GateOf(thread).Open();
    crew_.Join();
  }

  size_t Current() const override { return Crew::Current(); }
  bool IsOrderly() const override { return false; }
  std::optional<size_t> Recipient(size_t /*skipped*/) override { return Current(); }
  void YieldTo(size_t /*recipient*/) override { Linger(); }

 private:
  void OnSwitchPoint(const char* what) override { client_->OnSwitchPoint(what); }
  bool OnWait(const char* /*what*/) override { return false; }

  void Work(size_t thread) {
    const auto deadline = std::chrono::steady_clock::now() + kLongestWaitAtStart;
    --absent_;
    while (absent_ > 0 && std::chrono::steady_clock::now() < deadline) {
    }
    // Only the runtime's lock keeps the receiver alive here. A switch point would serve too, but
    // would renumber those of stored schedules.
    on_weak_message = Linger;
    SetInterceptor(this);
    client_->RunThread(thread);
    SetInterceptor(nullptr);
  }

  SchedulerClient* client_ = nullptr;
  std::atomic<size_t> absent_ = 0;
  Crew crew_{[this](size_t thread) { Work(thread); }};
};

}  // namespace

std::unique_ptr<Scheduler> MakeFreeScheduler(const Api& api) {
  return std::make_unique<FreeScheduler>(api);
}

}  // namespace objcfuzz
