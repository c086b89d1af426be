#include "execute/child.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "execute/request.h"

extern "C" {
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
[[gnu::weak]] void __sanitizer_print_stack_trace();
[[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
}

namespace objcfuzz {
namespace {

void PrintStackAndDie(int number) {
  if (__sanitizer_print_stack_trace) __sanitizer_print_stack_trace();
  signal(number, SIG_DFL);
  raise(number);
}

// A fuzzing engine in the parent has handlers that would save this process's crash as its own.
// Those of SIGSEGV, SIGBUS and SIGFPE pass it on to the sanitizer first.
void DropEngineHandlers() {
  if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(nullptr);
  for (const int number : {SIGABRT, SIGILL, SIGTRAP, SIGALRM}) signal(number, SIG_DFL);
  signal(SIGINT, SIG_IGN);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
}

class Child final : public RunObserver {
 public:
  Child(Subject& subject, Stage& stage, const Coverage* coverage, Channel& channel)
      : subject_(subject), stage_(stage), coverage_(coverage), channel_(channel) {}

  // Never leaves, even by an exception: the frames below belong to the parent's work.
  [[noreturn]] void Serve() noexcept {
    while (request_.Receive(channel_)) channel_.Send(Tag::kDone, RunRequest());
    _exit(EXIT_SUCCESS);
  }

  void OnViolation(const Violation& violation) override {
    const Failure failure = MismatchAt(stage_.progress, violation);
    const auto same = [&](const Failure& earlier) { return SameIdentity(earlier, failure); };
    if (failure.recoverable && std::ranges::any_of(reported_, same)) return;
    channel_.Send(Tag::kFailure, failure);
    if (!failure.recoverable) _exit(EXIT_FAILURE);
    reported_.push_back(failure);
  }

  void OnSkipped(uint32_t step, std::string_view reason) override {
    if (request_.options.details) channel_.Send(Tag::kSkip, Skip{step, std::string(reason)});
  }

  void OnTrace(int depth, std::string_view line) override {
    channel_.Send(Tag::kTrace, std::string(2 * static_cast<size_t>(depth), ' ').append(line));
  }

 private:
  ScriptEnd RunRequest() {
    const ExecuteOptions& options = request_.options;
    if (options.trace) {
      for (const int number : {SIGABRT, SIGILL, SIGTRAP}) signal(number, PrintStackAndDie);
    }
    reported_.clear();
    stage_.watched = true;
    // Made here, so that a runtime which fails on the built-in classes is caught like any other.
    if (!runner_) runner_.emplace(subject_, stage_.progress, *this);
    if (coverage_) coverage_->Clear();
    runner_->Run(request_.script, {.trace = options.trace, .names = &request_.names});
    stage_.watched = false;
    if (coverage_) coverage_->CopyTo(stage_.counters.data());
    return {.worn_out = runner_->worn_out(),
            .leaked = options.check_leaks && __lsan_do_recoverable_leak_check &&
                      __lsan_do_recoverable_leak_check() != 0};
  }

  Subject& subject_;
  Stage& stage_;
  const Coverage* coverage_;
  Channel& channel_;
  std::optional<Runner> runner_;
  Request request_;
  std::vector<Failure> reported_;
};

}  // namespace

void RunChild(Subject& subject, Stage& stage, const Coverage* coverage, Channel& channel) {
  DropEngineHandlers();
  Child(subject, stage, coverage, channel).Serve();
}

}  // namespace objcfuzz
