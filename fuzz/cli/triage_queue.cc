#include "cli/triage_queue.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "cli/worker.h"
#include "execute/cause.h"

namespace objcfuzz {
namespace {

constexpr std::chrono::seconds kShrinkLimit{15};
constexpr std::chrono::milliseconds kFirstBackOff{500};
constexpr int kMaxDoublings = 12;
// About 100 MB. Few failures need their history, and those come again.
constexpr size_t kMaxWaitingHistory = 20 * kMaxSteps;

bool IsLeakSearch(const Lead& lead) { return lead.candidate.failure.kind == FailureKind::kLeak; }

}  // namespace

TriageQueue::~TriageQueue() {
  Close(Clock::now());
  thread_.join();
}

TriageQueue::Waiting TriageQueue::Classify(Lead lead) {
  Failure failure = lead.candidate.failure;
  const std::string signature = Signature(failure);
  // Shrinking may yet remove these.
  failure.hook.reset();
  failure.relies_on.reset();
  const std::string rule(RuleLabel(failure));
  const bool can_fail_run = lead.runtime->IsFinding(failure) && !known_.Resembles(signature);
  return {.lead = std::move(lead),
          .signature = &by_signature_[signature],
          .by_rule = &by_class_[rule],
          .by_symptom = &by_class_[rule + "/" + failure.symptom],
          .by_identity = &by_class_[Signature(failure)],
          .can_fail_run = can_fail_run};
}

std::list<TriageQueue::Waiting>::iterator TriageQueue::FindAlike(const Waiting& lead,
                                                                 bool seems_explained) {
  return std::ranges::find_if(waiting_, [&](const Waiting& other) {
    return other.signature == lead.signature && other.seems_explained == seems_explained;
  });
}

void TriageQueue::Add(Lead lead) {
  const std::lock_guard lock(mutex_);
  size_t history = lead.candidate.history.size();
  for (const Waiting& other : waiting_) history += other.lead.candidate.history.size();
  if (history > kMaxWaitingHistory) lead.candidate.history = Script();

  Waiting added = Classify(std::move(lead));
  // One that was put off must not take the place of a lead that may have a new cause.
  const auto same = FindAlike(added, /*seems_explained=*/false);
  if (same == waiting_.end() || !added.lead.pending_file.empty() || IsLeakSearch(added.lead)) {
    waiting_.push_back(std::move(added));
  } else if (same->lead.pending_file.empty()) {
    *same = std::move(added);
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

std::list<TriageQueue::Waiting>::iterator TriageQueue::Best() {
  const auto rank = [](const Waiting& each) {
    return std::tuple(each.is_repeat(), each.seems_explained, *each.by_symptom > 0,
                      !each.can_fail_run, each.signature->times, *each.by_symptom, *each.by_rule,
                      *each.by_identity, each.lead.candidate.failure.relies_on.has_value());
  };
  const Clock::time_point now = Clock::now();
  auto best = waiting_.end();
  for (auto each = waiting_.begin(); each != waiting_.end(); ++each) {
    if (each->is_repeat() && (closed() || now < each->signature->not_before)) continue;
    if (best == waiting_.end() || rank(*each) < rank(*best)) best = each;
  }
  return best;
}

std::optional<TriageQueue::Waiting> TriageQueue::Next() {
  std::unique_lock lock(mutex_);
  auto best = Best();
  for (; best == waiting_.end() && !closed(); best = Best()) {
    busy_ = false;
    changed_.wait_for(lock, kFirstBackOff);
  }
  if (best == waiting_.end() || Clock::now() >= deadline_.load()) return std::nullopt;
  busy_ = true;
  Waiting next = std::move(*best);
  waiting_.erase(best);
  return next;
}

void TriageQueue::Finish(Waiting done, std::optional<Finding> finding) {
  const std::lock_guard lock(mutex_);
  // A search for leaks that finds none is no reason to put off the next.
  if (finding || !IsLeakSearch(done.lead)) {
    Record& record = *done.signature;
    record.not_before = Clock::now() + kFirstBackOff * (1 << std::min(record.times, kMaxDoublings));
    for (int* count : {&record.times, done.by_rule, done.by_symptom, done.by_identity}) ++*count;
  }
  results_.push_back({std::move(done.lead), std::move(finding)});
}

// A runtime with a few shallow bugs fails in hundreds of ways, which would bury a new bug.
bool TriageQueue::PutOff(Waiting& next, ScriptExecutor& executor) {
  if (causes_.empty()) {
    for (const KnownFinding& known : known_.all()) {
      if (known.failure) causes_.push_back(*known.failure);
    }
  }
  Lead& lead = next.lead;
  if (next.seems_explained || IsLeakSearch(lead) || lead.candidate.failure.symptom.empty())
    return false;
  next.seems_explained = SeemsExplained(executor, lead.candidate, causes_);
  const std::lock_guard lock(mutex_);
  // A repeat has waited for everything else already.
  if (!next.seems_explained || next.is_repeat()) return false;
  const bool is_spare =
      lead.pending_file.empty() && FindAlike(next, /*seems_explained=*/true) != waiting_.end();
  if (!is_spare) waiting_.push_back(std::move(next));
  return true;
}

// The first finding of a run is the one that people read and compare, so it is the simplest that is
// near, whichever way that fails. Its lead then takes another turn. With known findings, what is
// near is mostly one of those.
void TriageQueue::Examine(Waiting next, ScriptExecutor& executor) {
  Lead& lead = next.lead;
  const Clock::time_point limit = Clock::now() + kShrinkLimit;
  TriageSettings settings{[&] { return Clock::now() >= std::min(limit, deadline_.load()); }};
  const bool may_be_first = next.can_fail_run && !has_finding_ && known_.all().empty();
  // Most searches for leaks find none.
  if (may_be_first && !IsLeakSearch(lead)) {
    on_first_finding_ = true;
    settings.search = Search::kWide;
    settings.may_stand_in = [&](const Failure& failure) {
      return lead.runtime->IsFinding(failure);
    };
  }
  std::optional<Finding> finding = Triage(executor, lead.candidate, settings);
  const bool is_confirmed = finding && finding->replays != 0;
  has_finding_ = has_finding_ || (may_be_first && is_confirmed);
  if (is_confirmed && finding->fully_shrunk && !next.seems_explained)
    causes_.push_back(finding->failure);
  if (finding && finding->stands_in) {
    Lead stand_in{{finding->failure}, lead.runtime, lead.target, lead.seconds};
    Add(std::move(lead));
    const std::lock_guard lock(mutex_);
    next = Classify(std::move(stand_in));
  }
  Finish(std::move(next), std::move(finding));
  on_first_finding_ = false;
}

void TriageQueue::Work() {
  try {
    std::map<const Runtime*, RemoteExecutor> executors;
    while (std::optional<Waiting> next = Next()) {
      const Runtime* runtime = next->lead.runtime;
      RemoteExecutor& executor = executors.try_emplace(runtime, *runtime).first->second;
      if (!PutOff(*next, executor)) Examine(std::move(*next), executor);
    }
  } catch (const std::exception&) {
    const std::lock_guard lock(mutex_);
    error_ = std::current_exception();
  }
  busy_ = false;
  finished_ = true;
}

}  // namespace objcfuzz
