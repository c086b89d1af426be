#include "cli/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <string_view>
#include <utility>

#include "execute/posix.h"

namespace objcfuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStopSignals[] = {SIGINT, SIGTERM, SIGHUP};
constexpr int kCannotExecute = 127;
// `timeout` signals its child and then the whole group, which is one request and not two.
constexpr std::chrono::milliseconds kSameRequestWindow{200};

std::atomic<Clock::time_point> interrupted_at;

void OnInterrupt(int number) {
  if (!Interrupted()) {
    interrupted_at = Clock::now();
  } else if (Clock::now() - interrupted_at.load() > kSameRequestWindow) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

std::vector<std::string> MergedEnvironment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    if (!changes.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : changes) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Each is first moved out of the way, since one's source may be another's destination.
void PlaceDescriptors(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
  for (int number = 0; number < count; ++number) dup2(descriptors[number], number);
}

}  // namespace

Process::Process(const Launch& launch) {
  if (access(launch.arguments.front().c_str(), X_OK) != 0) {
    ThrowSystemError("cannot run " + launch.arguments.front());
  }
  // Other threads may hold locks, so the child allocates nothing.
  const std::vector<std::string> environment = MergedEnvironment(launch.environment);
  const std::vector<char*> argv = Pointers(launch.arguments);
  const std::vector<char*> envp = Pointers(environment);
  std::vector<int> descriptors = launch.descriptors;
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) ThrowSystemError("cannot start " + launch.arguments.front());
  if (child == 0) {
    DieWithParent(parent);
    for (const int number : kStopSignals) signal(number, launch.shielded ? SIG_IGN : SIG_DFL);
    PlaceDescriptors(descriptors);
    execve(argv[0], argv.data(), envp.data());
    _exit(kCannotExecute);
  }
  id_ = child;
}

int Process::Wait() {
  if (id_ != 0) status_ = Reap(std::exchange(id_, 0));
  return status_;
}

int Process::Kill() {
  if (id_ != 0) kill(id_, SIGKILL);
  return Wait();
}

void CatchInterrupts() {
  for (const int number : kStopSignals) {
    // Under nohup a hang-up is no request to stop.
    if (signal(number, OnInterrupt) == SIG_IGN && number == SIGHUP) signal(number, SIG_IGN);
  }
  // A reader that has gone must not cost the findings and reports.
  signal(SIGPIPE, SIG_IGN);
}

bool Interrupted() { return interrupted_at.load() != Clock::time_point(); }

}  // namespace objcfuzz
