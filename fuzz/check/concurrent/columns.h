// The trace of a parallel section, with one column for each thread.
#pragma once

#include <mutex>
#include <string>

#include "check/concurrent/crew.h"
#include "check/concurrent/plan.h"
#include "check/concurrent/sanitizer_hints.h"
#include "check/runner.h"

namespace objcfuzz {

class Columns {
 public:
  Columns(const Oracle& oracle, const SectionPlan& plan, RunObserver& observer);

  // Any thread may call these. Each line is sent at once, since the process may not last.
  void AddCall(size_t thread, int depth, const Call& call);
  void AddCallback(size_t thread, int depth, const Callback& callback);
  void AddReply(size_t thread, int depth, const Call& call, const Reply& reply);
  void AddMark(size_t thread, const std::string& text);
  void AddRule();
  // Holds up every other thread that adds a line, so that the observer can be told of a failure.
  void Stop() { lock_.lock(); }

 private:
  template <typename Describe>
  void Add(size_t thread, int depth, Describe describe);

  // Only for names: it knows every method that the section defines.
  Model model_;
  const size_t threads_;
  RunObserver& observer_;
  SpinLock lock_;
};

}  // namespace objcfuzz
