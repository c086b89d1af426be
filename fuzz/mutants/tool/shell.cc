#include "mutants/tool/shell.h"

#include <sys/wait.h>

#include <atomic>
#include <chrono>
#include <future>

#include "cli/process.h"
#include "cli/strings.h"
#include "execute/posix.h"

namespace objcfuzz::mutants {

Ran Run(const std::vector<std::string>& arguments,
        const std::map<std::string, std::string>& environment) {
  const Capture capture;
  Launch launch{{"/usr/bin/env"}, environment, {-1, capture.descriptor(), capture.descriptor()}};
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  const auto start = std::chrono::steady_clock::now();
  const int status = Process(launch).Wait();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), taken.count(),
          capture.Text()};
}

void Require(const std::vector<std::string>& arguments) {
  const Ran ran = Run(arguments);
  if (ran.status != 0) Fail("{} failed:\n{}", Join(arguments, " "), ran.output);
}

void RemoveTree(const std::string& path) { Require({"rm", "-rf", "--", path}); }

void InParallel(size_t count, size_t threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> crew(threads);
  for (std::future<void>& each : crew) each = std::async(std::launch::async, take_turns);
  for (std::future<void>& each : crew) each.get();
}

}  // namespace objcfuzz::mutants
