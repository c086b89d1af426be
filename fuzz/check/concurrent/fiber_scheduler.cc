#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "check/concurrent/scheduler.h"

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                  size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   size_t* old_size);
}

namespace objcfuzz {
namespace {

constexpr size_t kStackBytes = size_t{8} << 20;
constexpr size_t kGuardBytes = size_t{64} << 10;

struct Fiber {
  ucontext_t context;
  const void* stack = nullptr;
  size_t stack_size = 0;
  void* fake_stack = nullptr;
  bool ended = true;
  const void* awaited_lock = nullptr;
  const char* awaited_name = nullptr;
};

// The runtime's own state for each fiber. It is never freed, so it is kept for the next scheduler.
std::array<void*, kMaxThreads + 1> runtime_slots;

class FiberScheduler final : public Scheduler {
 public:
  explicit FiberScheduler(const Api& api) : set_hooks_(api.objcref_setScheduler) {
    for (Fiber& fiber : std::span(fibers_).first(kMaxThreads)) {
      void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (stack == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
      mprotect(stack, kGuardBytes, PROT_NONE);
      fiber.stack = stack;
      fiber.stack_size = kStackBytes;
      getcontext(&fiber.context);
      fiber.context.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
      makecontext(&fiber.context, [] { active->Serve(); }, 0);
    }
  }
  ~FiberScheduler() override {
    for (const Fiber& fiber : std::span(fibers_).first(kMaxThreads)) {
      munmap(const_cast<void*>(fiber.stack), kStackBytes);
    }
  }

  void Run(size_t threads, SchedulerClient& client) override {
    static constexpr SchedulerHooks kHooks{
        [](const void*, const char* what) { active->client_->OnSwitchPoint(what); },
        [](const void* lock, const char* name) { active->Block(lock, name); },
        [](const void* lock) { active->holders_.emplace_back(lock, active->current_); },
        [](const void* lock) { active->Release(lock); },
        [] { return &runtime_slots[active->current_]; }};
    active = this;
    client_ = &client;
    threads_ = threads;
    for (Fiber& fiber : std::span(fibers_).first(threads)) fiber.ended = false;
    set_hooks_(&kHooks);
    YieldTo(0);
    set_hooks_(nullptr);
  }

  size_t Current() const override { return current_; }
  bool IsOrderly() const override { return true; }

  std::optional<size_t> Recipient(size_t skipped) override {
    return NextThread(current_, threads_, skipped, [&](size_t thread) {
      return !fibers_[thread].ended && !fibers_[thread].awaited_lock;
    });
  }

  // Not swapcontext, which AddressSanitizer intercepts to clear the whole stack's shadow.
  void YieldTo(size_t recipient) override {
    Fiber& own = fibers_[current_];
    const Fiber& next = fibers_[recipient];
    volatile bool left = false;
    getcontext(&own.context);
    if (left) return Arrive();
    left = true;
    previous_ = std::exchange(current_, recipient);
    if (__sanitizer_start_switch_fiber) {
      __sanitizer_start_switch_fiber(&own.fake_stack, next.stack, next.stack_size);
    }
    setcontext(&next.context);
  }

 private:
  // This is also how the bounds of the main thread's stack are learnt.
  void Arrive() {
    if (!__sanitizer_finish_switch_fiber) return;
    Fiber& from = fibers_[previous_];
    __sanitizer_finish_switch_fiber(fibers_[current_].fake_stack, &from.stack, &from.stack_size);
  }

  [[noreturn]] void Serve() {
    Arrive();
    while (true) {
      client_->RunThread(current_);
      fibers_[current_].ended = true;
      GiveWay();
    }
  }

  void GiveWay() {
    const std::optional<size_t> next = Recipient(0);
    if (!next && !std::ranges::all_of(fibers_, &Fiber::ended)) client_->OnDeadlock(DescribeWaits());
    YieldTo(next.value_or(kMainThread));
  }

  void Block(const void* lock, const char* name) {
    fibers_[current_].awaited_lock = lock;
    fibers_[current_].awaited_name = name;
    client_->OnBlocked(name, HolderOf(lock));
    GiveWay();
    client_->OnUnblocked();
  }

  void Release(const void* lock) {
    const auto held = std::ranges::find(holders_, lock, &Holding::first);
    if (held != holders_.end()) holders_.erase(held);
    for (Fiber& fiber : fibers_) {
      if (fiber.awaited_lock == lock) fiber.awaited_lock = nullptr;
    }
  }

  std::optional<size_t> HolderOf(const void* lock) const {
    const auto held = std::ranges::find(holders_, lock, &Holding::first);
    return held == holders_.end() ? std::nullopt : std::optional(held->second);
  }

  std::string DescribeWaits() const {
    std::string text;
    for (size_t thread = 0; thread < threads_; ++thread) {
      const Fiber& fiber = fibers_[thread];
      if (fiber.ended) continue;
      text += (text.empty() ? "thread " : "; thread ") + std::to_string(thread + 1);
      text += std::string(" waits for ") + fiber.awaited_name;
      if (const auto holder = HolderOf(fiber.awaited_lock)) {
        text += ", which thread " + std::to_string(*holder + 1) + " holds";
      }
    }
    return text;
  }

  using Holding = std::pair<const void*, size_t>;
  // The runtime's hooks have no context argument.
  static inline FiberScheduler* active = nullptr;

  void (*const set_hooks_)(const SchedulerHooks*);
  SchedulerClient* client_ = nullptr;
  std::array<Fiber, kMaxThreads + 1> fibers_{};
  std::vector<Holding> holders_;
  size_t threads_ = 0;
  size_t current_ = kMainThread;
  size_t previous_ = kMainThread;
};

}  // namespace

std::unique_ptr<Scheduler> MakeFiberScheduler(const Api& api) {
  return std::make_unique<FiberScheduler>(api);
}

}  // namespace objcfuzz
