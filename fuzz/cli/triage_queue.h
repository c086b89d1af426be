// Triage on a thread of its own, while fuzzing goes on.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cli/known.h"
#include "cli/runtime.h"
#include "execute/triage.h"

namespace objcfuzz {

// A candidate and where it came from.
struct Lead {
  Candidate candidate;
  const Runtime* runtime = nullptr;
  std::string target;
  double seconds = 0;
  // Where it is saved, if it is the first with its signature.
  std::string pending_file;
};

struct Triaged {
  Lead lead;
  std::optional<Finding> finding;
};

class TriageQueue {
 public:
  using Clock = std::chrono::steady_clock;

  explicit TriageQueue(const KnownFindings& known) : known_(known), thread_([this] { Work(); }) {}
  ~TriageQueue();

  // Failures unlike any before go first, and those that seem to have an earlier one's cause go
  // last. One whose signature has been triaged waits, twice as long each time, and gives way to a
  // later one like it.
  void Add(Lead lead);
  // Throws whatever stopped the thread.
  std::vector<Triaged> TakeResults();
  // The thread is using a core.
  bool busy() const { return busy_; }
  // It is shrinking what may be the first failure to fail the run.
  bool on_first_finding() const { return on_first_finding_; }

  // Triages only what is new from now on, and cuts it short at the deadline.
  void Close(Clock::time_point deadline);
  bool finished() const { return finished_; }

 private:
  struct Record {
    int times = 0;
    Clock::time_point not_before;
  };

  struct Waiting {
    Lead lead;
    Record* signature;
    // How often ever finer classes of failure have been triaged.
    int* by_rule;
    int* by_symptom;
    int* by_identity;
    bool can_fail_run;
    bool seems_explained = false;

    bool is_repeat() const { return signature->times > 0 && lead.pending_file.empty(); }
  };

  Waiting Classify(Lead lead);
  void Work();
  bool PutOff(Waiting& next, ScriptExecutor& executor);
  void Examine(Waiting next, ScriptExecutor& executor);
  std::optional<Waiting> Next();
  std::list<Waiting>::iterator Best();
  std::list<Waiting>::iterator FindAlike(const Waiting& lead, bool seems_explained);
  void Finish(Waiting done, std::optional<Finding> finding);
  bool closed() const { return deadline_.load() != Clock::time_point::max(); }

  const KnownFindings& known_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::atomic<bool> busy_ = false;
  std::atomic<bool> finished_ = false;
  std::atomic<bool> on_first_finding_ = false;
  // Only the thread uses these.
  bool has_finding_ = false;
  std::vector<Failure> causes_;

  // Guards what follows. It is never held during a run.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Waiting> waiting_;
  std::map<std::string, Record> by_signature_;
  std::map<std::string, int> by_class_;
  std::vector<Triaged> results_;
  std::exception_ptr error_;

  std::thread thread_;
};

}  // namespace objcfuzz
