#include "check/concurrent/linearize.h"

#include <algorithm>
#include <limits>

namespace objcfuzz {
namespace {

// Rules about which messages a call sends, and not about the state that it finds.
bool HoldsInAnyOrder(Rule rule) {
  return InfoOf(rule).id.starts_with("LOAD") || rule == Rule::kLife04 || rule == Rule::kLife10 ||
         rule == Rule::kAssoc12 || rule == Rule::kProp03;
}

// If such an event is legal now, no order is lost by taking it now: it changes nothing, or can
// only bring a death nearer.
bool IsSafeToTakeEarly(const Event& event) {
  return !event.dealloc && (IsRead(event.call.op) || event.call.internal ||
                            IsAnyOf(event.call.op, Op::kRetain, Op::kRelease));
}

// The events that nothing pending has to precede. Loose reads do not order each other.
Vector<size_t> Candidates(std::span<const Event* const> pending) {
  Instant first_end = std::numeric_limits<Instant>::max();
  Instant first_firm_end = first_end;
  for (const Event* event : pending) {
    if (event) first_end = std::min(first_end, event->end);
    if (event && !event->loose) first_firm_end = std::min(first_firm_end, event->end);
  }
  Vector<size_t> candidates;
  for (size_t index = 0; index < pending.size(); ++index) {
    const Event* event = pending[index];
    if (event && event->start < (event->loose ? first_firm_end : first_end)) {
      candidates.push_back(index);
    }
  }
  return candidates;
}

}  // namespace

bool OrderSearch::Feed(Oracle& oracle, const Event& event) {
  std::vector<Violation>& violations = oracle.verdict().violations;
  const auto earlier = static_cast<ptrdiff_t>(violations.size());
  if (event.dealloc) {
    oracle.Observe(*event.dealloc);
  } else {
    Call call = event.call;
    call.replayed = true;
    oracle.Begin(call);
    const std::vector<Callback>& callbacks = logs_[event.thread].callbacks;
    for (size_t i = event.first_callback; i < event.end_callback; ++i) oracle.Observe(callbacks[i]);
    // Another thread may have asked the resolver, and left the answer in a cache.
    if (event.loose) oracle.Observe({.kind = Callback::kResolve, .detail = event.call.name});
    oracle.Finish(event.reply);
  }
  const auto objection =
      std::find_if(violations.begin() + earlier, violations.end(), [&](const Violation& violation) {
        const bool differs = violation.recoverable && InfoOf(violation.rule).grade == Grade::kObjc4;
        return !HoldsInAnyOrder(violation.rule) && !(tolerant_ && differs);
      });
  if (objection == violations.end()) return true;
  latest_ = std::move(*objection);
  violations.erase(violations.begin() + earlier, violations.end());
  return false;
}

bool OrderSearch::Try(Oracle& oracle, const Event& event, size_t placed) {
  if (tries_left_ == 0) return false;
  --tries_left_;
  heartbeat_.fetch_add(1, std::memory_order_relaxed);
  if (Feed(oracle, event)) return true;
  if (!culprit_ || placed > furthest_) {
    furthest_ = placed;
    culprit_ = &event;
    violation_ = latest_;
  }
  return false;
}

bool OrderSearch::Extend(Oracle& oracle, Pending pending, size_t placed) {
  for (; placed < pending.size(); ++placed) {
    Vector<size_t> candidates = Candidates(pending);
    auto taken = std::ranges::find_if(candidates, [&](size_t index) {
      if (!IsSafeToTakeEarly(*pending[index])) return false;
      return Try(oracle, *pending[index], placed);
    });
    if (taken != candidates.end()) {
      pending[*taken] = nullptr;
      continue;
    }
    // A read that was refused has changed nothing, and may be legal later.
    const auto refused_for_good = [&](size_t index) {
      return IsSafeToTakeEarly(*pending[index]) && !IsRead(pending[index]->call.op);
    };
    if (std::ranges::any_of(candidates, refused_for_good)) return false;
    std::erase_if(candidates, [&](size_t index) { return IsSafeToTakeEarly(*pending[index]); });
    if (candidates.empty()) return false;
    for (const size_t index : std::span(candidates).first(candidates.size() - 1)) {
      if (tries_left_ == 0) return false;
      Oracle branch = oracle;
      Pending rest = pending;
      if (Try(branch, *std::exchange(rest[index], nullptr), placed) &&
          Extend(branch, std::move(rest), placed + 1)) {
        oracle = std::move(branch);
        return true;
      }
    }
    if (!Try(oracle, *std::exchange(pending[candidates.back()], nullptr), placed)) return false;
  }
  return true;
}

Legality OrderSearch::Search(Oracle& oracle, Events events, bool tolerant) {
  tolerant_ = tolerant;
  culprit_ = nullptr;
  Oracle trial = oracle;
  if (!Extend(trial, {events.begin(), events.end()}, 0)) {
    return tries_left_ == 0 ? Legality::kUndecided : Legality::kIllegal;
  }
  oracle = std::move(trial);
  return Legality::kLegal;
}

}  // namespace objcfuzz
