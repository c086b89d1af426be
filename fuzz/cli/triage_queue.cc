#include "cli/triage_queue.h"

#include <algorithm>
#include <utility>

#include "cli/worker.h"

namespace objcfuzz {
namespace {

constexpr std::chrono::seconds kShrinkLimit{15};
constexpr std::chrono::milliseconds kFirstBackOff{500};
constexpr int kMaxDoublings = 12;

std::string KeyOf(const Lead& lead) { return Signature(lead.candidate.failure); }

std::string IdentityOf(const Lead& lead) {
  Failure failure = lead.candidate.failure;
  failure.hook.reset();
  failure.relies_on.reset();
  return Signature(failure);
}

}  // namespace

TriageQueue::~TriageQueue() {
  Close(Clock::now());
  thread_.join();
}

void TriageQueue::Add(Lead lead) {
  const std::lock_guard lock(mutex_);
  const std::string key = KeyOf(lead);
  const auto same = std::ranges::find(waiting_, key, KeyOf);
  const bool is_leak_check = lead.candidate.failure.kind == FailureKind::kLeak;
  if (same == waiting_.end() || !lead.pending_file.empty() || is_leak_check) {
    waiting_.push_back(std::move(lead));
  } else if (same->pending_file.empty()) {
    *same = std::move(lead);
  }
  changed_.notify_one();
}

std::vector<Triaged> TriageQueue::TakeResults() {
  const std::lock_guard lock(mutex_);
  if (error_ && results_.empty()) std::rethrow_exception(error_);
  return std::exchange(results_, {});
}

void TriageQueue::Close(Clock::time_point deadline) {
  const std::lock_guard lock(mutex_);
  deadline_ = std::min(deadline, deadline_.load());
  changed_.notify_one();
}

std::list<Lead>::iterator TriageQueue::Best() {
  auto best = waiting_.end();
  std::pair<int, int> best_rank;
  for (auto lead = waiting_.begin(); lead != waiting_.end(); ++lead) {
    const Record& record = by_signature_[KeyOf(*lead)];
    const bool is_new = record.times == 0 || !lead->pending_file.empty();
    if (!is_new && (closed() || Clock::now() < record.not_before)) continue;
    const std::pair rank(record.times, by_identity_[IdentityOf(*lead)]);
    if (best == waiting_.end() || rank < best_rank) {
      best = lead;
      best_rank = rank;
    }
  }
  return best;
}

std::optional<Lead> TriageQueue::Next() {
  std::unique_lock lock(mutex_);
  auto best = Best();
  for (; best == waiting_.end() && !closed(); best = Best()) {
    busy_ = false;
    changed_.wait_for(lock, kFirstBackOff);
  }
  if (best == waiting_.end() || Clock::now() >= deadline_.load()) return std::nullopt;
  busy_ = true;
  Lead lead = std::move(*best);
  waiting_.erase(best);
  return lead;
}

void TriageQueue::Work() {
  try {
    std::map<const Runtime*, RemoteExecutor> executors;
    while (std::optional<Lead> lead = Next()) {
      RemoteExecutor& executor = executors.try_emplace(lead->runtime, *lead->runtime).first->second;
      const Clock::time_point limit = Clock::now() + kShrinkLimit;
      std::optional<Finding> finding = Triage(executor, lead->candidate, [&] {
        return Clock::now() >= std::min(limit, deadline_.load());
      });
      const std::lock_guard lock(mutex_);
      // A search for leaks that finds none is no reason to put off the next.
      if (finding || lead->candidate.failure.kind != FailureKind::kLeak) {
        Record& record = by_signature_[KeyOf(*lead)];
        record.not_before =
            Clock::now() + kFirstBackOff * (1 << std::min(record.times, kMaxDoublings));
        ++record.times;
        ++by_identity_[IdentityOf(*lead)];
      }
      results_.push_back({std::move(*lead), std::move(finding)});
    }
  } catch (const std::exception&) {
    const std::lock_guard lock(mutex_);
    error_ = std::current_exception();
  }
  busy_ = false;
  finished_ = true;
}

}  // namespace objcfuzz
