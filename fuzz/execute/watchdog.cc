#include "execute/watchdog.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace objcfuzz {
namespace {

constexpr std::chrono::seconds kReportLimit{20};
// Between samples that are further apart, as when the watcher itself had no core, nothing is known.
constexpr std::chrono::nanoseconds kMaxSleepPerSample = 4 * Watchdog::kPeriod;

std::string ReadProcFile(const std::string& path) {
  return ReadAll(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), 4096);
}

// The processes or threads that a folder of /proc lists.
std::vector<std::string> NumberedFolders(const std::string& parent) {
  std::vector<std::string> folders;
  if (DIR* listing = opendir(parent.c_str())) {
    while (const dirent* entry = readdir(listing)) {
      if (std::isdigit(entry->d_name[0])) folders.push_back(parent + "/" + entry->d_name);
    }
    closedir(listing);
  }
  return folders;
}

struct Task {
  pid_t id = 0;
  char state = 'Z';
  pid_t parent = 0;
};

// From "123 (name) S 122 ...". One that has gone reads as a zombie.
Task ReadTask(const std::string& folder) {
  const std::string stat = ReadProcFile(folder + "/stat");
  const size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return {};
  const auto number_at = [&](size_t start) {
    return static_cast<pid_t>(std::strtol(&stat[start], nullptr, 10));
  };
  return {number_at(0), stat[name_end + 2], number_at(name_end + 3)};
}

std::vector<pid_t> ChildrenOf(pid_t process) {
  std::vector<pid_t> children;
  for (const std::string& folder : NumberedFolders("/proc")) {
    const Task task = ReadTask(folder);
    if (task.parent == process) children.push_back(task.id);
  }
  return children;
}

std::chrono::nanoseconds ProcessorTime(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool HasSanitizerReport(const std::string& output) {
  return output.find("Sanitizer") != std::string::npos ||
         output.find("runtime error: ") != std::string::npos;
}

}  // namespace

void Watchdog::AddProcess(pid_t process, Sample& sample) {
  sample.computed += ProcessorTime(process);
  for (const std::string& thread : NumberedFolders("/proc/" + std::to_string(process) + "/task")) {
    const char state = ReadTask(thread).state;
    if (state == 'S' || state == 'Z') continue;
    // A thread that is runnable, stopped or waiting for a disk is not asleep of its own will. One
    // that waits in vfork looks like the last, so there its child decides.
    const std::vector<pid_t> children = state == 'D' ? ChildrenOf(process) : std::vector<pid_t>();
    if (children.empty()) sample.asleep = false;
    for (const pid_t child : children) AddProcess(child, sample);
  }
}

bool Watchdog::IsStuck(uint64_t heartbeat, std::chrono::milliseconds limit) {
  if (heartbeat_ != heartbeat) {
    Reset();
    heartbeat_ = heartbeat;
    return false;
  }
  Sample sample{std::chrono::steady_clock::now()};
  AddProcess(process_, sample);
  if (previous_) {
    const std::chrono::nanoseconds slept =
        sample.asleep && previous_->asleep
            ? std::min<std::chrono::nanoseconds>(sample.time - previous_->time, kMaxSleepPerSample)
            : std::chrono::nanoseconds::zero();
    stalled_ += std::max(slept, sample.computed - previous_->computed);
  }
  previous_ = sample;
  return stalled_ >= limit && (stalled_ >= kReportLimit || !HasSanitizerReport(output_->Text()));
}

void Watchdog::Reset() {
  heartbeat_.reset();
  previous_.reset();
  stalled_ = {};
}

}  // namespace objcfuzz
