#include "check/concurrent/crew.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <string>
#include <string_view>

#include "check/concurrent/sanitizer_hints.h"

namespace objcfuzz {
namespace {

thread_local size_t current_thread = kMainThread;

}  // namespace

void Gate::Open() {
  open_ = 1;
  syscall(SYS_futex, &open_, FUTEX_WAKE_PRIVATE, 1);
}

bool Gate::Pass(std::optional<std::chrono::microseconds> timeout) {
  const timespec limit{.tv_nsec = timeout ? std::chrono::nanoseconds(*timeout).count() : 0};
  while (open_.exchange(0) == 0) {
    const long result =
        syscall(SYS_futex, &open_, FUTEX_WAIT_PRIVATE, 0, timeout ? &limit : nullptr);
    if (result != 0 && errno == ETIMEDOUT) return false;
  }
  return true;
}

Crew::~Crew() {
  dismissed_ = true;
  for (Member& member : members_) {
    member.gate.Open();
    if (member.thread.joinable()) member.thread.join();
  }
}

void Crew::Prepare(size_t threads) {
  for (size_t thread = 0; thread < threads; ++thread) {
    if (members_[thread].thread.joinable()) continue;
    members_[thread].thread = std::thread(&Crew::Serve, this, thread);
  }
  working_ = threads;
  ReleaseEdge(&working_);
}

void Crew::Serve(size_t thread) {
  current_thread = thread;
  members_[thread].id = static_cast<pid_t>(syscall(SYS_gettid));
  while (members_[thread].gate.Pass() && !dismissed_) {
    AcquireEdge(&working_);
    job_(thread);
    ReleaseEdge(&all_ended_);
    if (--working_ == 0) all_ended_.Open();
  }
}

bool Crew::Join(std::optional<std::chrono::microseconds> timeout) {
  if (!all_ended_.Pass(timeout)) return false;
  AcquireEdge(&all_ended_);
  return true;
}

size_t Crew::Current() { return current_thread; }

bool Crew::IsAsleep(size_t thread) const {
  const HiddenFromThreadSanitizer hidden;
  const std::string path = "/proc/self/task/" + std::to_string(members_[thread].id) + "/stat";
  std::array<char, 128> start{};
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool was_read = read(file, start.data(), start.size() - 1) > 0;
  close(file);
  return was_read && std::string_view(start.data()).find(") S ") != std::string_view::npos;
}

std::chrono::nanoseconds Crew::ProcessorTime(size_t thread) {
  const HiddenFromThreadSanitizer hidden;
  clockid_t clock{};
  timespec time{};
  if (pthread_getcpuclockid(members_[thread].thread.native_handle(), &clock) == 0) {
    clock_gettime(clock, &time);
  }
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace objcfuzz
