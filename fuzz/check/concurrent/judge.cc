#include "check/concurrent/judge.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "oracle/class_graph.h"

namespace objcfuzz {
namespace {

using enum Op;
using Events = OrderSearch::Events;

// Events of different parts never affect each other, so each part is searched alone.
using Part = std::tuple<Area, Ref, uint16_t>;
// Whatever a death could show in.
constexpr Part kLifetimes{Area::kCounts, {}, 0};

class Partition {
 public:
  Partition(const Model& model, std::span<const ThreadLog> logs, Events events) {
    for (const Event* event : events) {
      if (event->dealloc) dying_.insert(event->dealloc->object);
      if (event->call.op == kRemoveAll) emptied_.insert(event->call.target);
      methods_are_linked_ |= IsAnyOf(event->call.op, kExchange, kCategory);
    }
    for (const Event* event : events) {
      const Call& call = event->call;
      if (AreaOf(call.op) != Area::kAssociations && AreaOf(call.op) != Area::kAccessors) continue;
      const auto callbacks = std::span(logs[event->thread].callbacks)
                                 .subspan(event->first_callback)
                                 .first(event->end_callback - event->first_callback);
      const auto dies = [&](const Callback& callback) { return dying_.contains(callback.object); };
      if (dying_.contains(call.target) || dying_.contains(call.value) ||
          std::ranges::any_of(callbacks, dies) || HeldOneThatDies(model, call)) {
        mortal_.insert(PlaceOf(call));
      }
    }
  }

  Part Of(const Event& event) const {
    const Area area = AreaOf(event.call.op);
    if (area == Area::kCounts || area == Area::kWeak) return kLifetimes;
    if (area == Area::kMetadata)
      return {area,
              {},
              IsAnyOf(event.call.op, kAddProperty, kFindProperty) ? event.call.name : uint16_t{0}};
    if (area == Area::kMethods)
      return {area, {}, methods_are_linked_ ? uint16_t{0} : event.call.name};
    const Part place = PlaceOf(event.call);
    return mortal_.contains(place) ? kLifetimes : place;
  }

 private:
  Part PlaceOf(const Call& call) const {
    return {AreaOf(call.op), call.target, emptied_.contains(call.target) ? uint16_t{0} : call.name};
  }

  bool HeldOneThatDies(const Model& model, const Call& call) const {
    const auto dies = [&](Ref ref) { return dying_.contains(ref); };
    if (AreaOf(call.op) == Area::kAccessors) {
      return std::ranges::any_of(model.objects.at(call.target).slots, dies);
    }
    const auto* entries = Find(model.associations, call.target);
    return entries && std::ranges::any_of(
                          *entries, [&](const auto& keyed) { return dies(keyed.second.value); });
  }

  std::set<Ref> dying_;
  std::set<Ref> emptied_;
  std::set<Part> mortal_;
  bool methods_are_linked_ = false;
};

bool HaveOverlap(Events events) {
  return std::ranges::any_of(events, [&](const Event* one) {
    return std::ranges::any_of(events, [&](const Event* other) {
      return one->thread != other->thread && one->start < other->end && other->start < one->end;
    });
  });
}

class Judge {
 public:
  Judge(Oracle& oracle, std::span<const ThreadLog> logs, OrderSearch& search)
      : oracle_(oracle), logs_(logs), search_(search) {
    for (const ThreadLog& log : logs) {
      for (const Event& event : log.events) events_.push_back(&event);
      for (const InitializeRun& run : log.initializations) initializations_.push_back(run);
    }
    std::ranges::sort(events_, {}, [](const Event* event) {
      return std::tuple(event->likely, event->dealloc.has_value(), event);
    });
    std::ranges::sort(initializations_, {}, &InitializeRun::start);
  }

  Judgement Run() {
    CountChecks();
    if (const Event* early = FindEarlySend()) return {Legality::kIllegal, early};
    FeedInitializations();
    // Most histories are legal in the order in which things seemed to happen.
    Oracle before = oracle_;
    const auto is_legal = [&](const Event* event) { return search_.Feed(oracle_, *event); };
    if (std::ranges::all_of(events_, is_legal)) return {};

    oracle_ = before;
    uint64_t* const counts = std::exchange(verdict().counts, nullptr);
    const Judgement judgement = SearchEachPart();
    verdict().counts = counts;
    if (judgement.legality == Legality::kUndecided) {
      oracle_ = std::move(before);
      for (const Event* event : events_) search_.Feed(oracle_, *event);
    }
    return judgement;
  }

 private:
  Verdict& verdict() { return oracle_.verdict(); }

  void CountChecks() {
    const Event* earlier_entry = nullptr;
    for (const Event* event : events_) {
      verdict().Count(ThreadRuleOf(event->cause.op, event->loose));
      if (event->call.op != kSet) continue;
      if (earlier_entry && AreOnDifferentEntries(*earlier_entry, *event)) {
        verdict().Count(Rule::kThread02);
      }
      earlier_entry = event;
    }
  }

  static bool AreOnDifferentEntries(const Event& one, const Event& other) {
    return one.thread != other.thread &&
           (one.call.target != other.call.target || one.call.name != other.call.name);
  }

  // +initialize is judged by the clock, so the search can take it as done.
  void FeedInitializations() {
    for (const InitializeRun& run : initializations_) {
      oracle_.Observe(run.callback);
      oracle_.Observe({Callback::kInitialized, run.callback.object});
    }
  }

  const Event* FindEarlySend() {
    const Model& model = oracle_.model();
    for (const InitializeRun& run : initializations_) {
      for (const Event* event : events_) {
        const Ref receiver = event->call.target;
        if (event->call.op != kSend || event->thread == run.thread || !receiver) continue;
        const Ref cls = receiver.kind() == Ref::kClass ? receiver : IsaOf(model, receiver);
        if (!InheritsFrom(model, cls, run.callback.object)) continue;
        const Rule rule = IsInitializedInside(cls, run) ? Rule::kThread14 : Rule::kThread13;
        if (!verdict().Breaks(rule, run.end < event->end)) continue;
        verdict().Fail(rule, kFatal, "did not wait for +initialize",
                       "the send waits until thread " + std::to_string(run.thread + 1) +
                           " has initialized " + verdict().Show(run.callback.object),
                       "it returned before that");
        return event;
      }
    }
    return nullptr;
  }

  // Whether `cls`, or an ancestor of it, was initialized inside that of its superclass.
  bool IsInitializedInside(Ref cls, const InitializeRun& outer) const {
    return std::ranges::any_of(initializations_, [&](const InitializeRun& inner) {
      return inner.thread == outer.thread && outer.start < inner.start && inner.end < outer.end &&
             InheritsFrom(oracle_.model(), cls, inner.callback.object);
    });
  }

  Judgement SearchEachPart() {
    const Partition partition(oracle_.model(), logs_, events_);
    Map<Part, Vector<const Event*>> parts;
    for (const Event* event : events_) parts[partition.Of(*event)].push_back(event);
    // Lifetimes come last, since a send is legal only while its receiver lives.
    for (; !parts.empty(); parts.erase(std::prev(parts.end()))) {
      const Events part = parts.rbegin()->second;
      Legality legality = search_.Search(oracle_, part, /*tolerant=*/false);
      if (legality == Legality::kIllegal && !oracle_.model().features.Has(Feature::kAppleProfile)) {
        legality = search_.Search(oracle_, part, /*tolerant=*/true);
      }
      if (legality == Legality::kUndecided) return {legality};
      if (legality == Legality::kIllegal) return Condemn(part);
    }
    return {};
  }

  Judgement Condemn(Events part) {
    const Event& culprit = search_.culprit();
    Violation violation = search_.violation();
    const bool of_classes = AreaOf(culprit.call.op) >= Area::kMethods;
    if (of_classes ? HaveOverlap(part) : AreInterleaved(logs_)) {
      Reblame(violation, RuleBrokenBy(culprit, part), AreaOf(culprit.call.op));
      violation.symptom = "no legal order";
      violation.expected += ", in the order that gets furthest";
    }
    violation.recoverable = false;
    verdict().violations.push_back(std::move(violation));
    return {Legality::kIllegal, &culprit};
  }

  // Outside Apple's profile, a race must not turn a difference or an open outcome into a finding.
  void Reblame(Violation& violation, Rule of_threads, Area area) const {
    if (!oracle_.model().features.Has(Feature::kAppleProfile)) {
      if (InfoOf(violation.rule).grade == Grade::kObjc4) violation.relies_on = violation.rule;
      // The planner lets no such race happen there, so the rule for all other races applies.
      if (InfoOf(of_threads).grade == Grade::kOpen)
        of_threads = area == Area::kAssociations ? Rule::kThread01 : violation.rule;
    }
    violation.rule = of_threads;
  }

  Rule RuleBrokenBy(const Event& culprit, Events part) const {
    const auto any = [&](auto holds) { return std::ranges::any_of(part, holds); };
    const Rule rule = ThreadRuleOf(culprit.cause.op, culprit.loose);
    // After an exchange and another change, a wrong function is one that was lost or duplicated.
    const auto is_change = [](const Event* event) { return !IsRead(event->call.op); };
    if (rule == Rule::kThread10 && culprit.thread == logs_.size() - 1 &&
        std::ranges::count_if(part, is_change) > 1 &&
        any([](const Event* event) { return event->call.op == kExchange; })) {
      return Rule::kThread11;
    }
    // Only exchanges are atomic by contract. That other changes are is Apple's choice.
    if (rule == Rule::kThread11 && !oracle_.model().features.Has(Feature::kAppleProfile) &&
        !any([](const Event* event) { return event->call.op == kExchange; })) {
      return Rule::kThread12;
    }
    if (AreaOf(culprit.call.op) != Area::kAssociations) return rule;
    if (any([](const Event* event) { return event->cause.op == kRemoveAll; })) {
      return Rule::kThread04;
    }
    std::set<uint8_t> threads;
    for (const Event* event : part) {
      const bool in_section = event->thread != logs_.size() - 1;
      if (in_section && event->call.target == culprit.call.target &&
          event->call.name == culprit.call.name) {
        threads.insert(event->thread);
      }
    }
    return threads.size() > 1 ? rule : Rule::kThread02;
  }

  Oracle& oracle_;
  const std::span<const ThreadLog> logs_;
  OrderSearch& search_;
  Vector<const Event*> events_;
  Vector<InitializeRun> initializations_;
};

}  // namespace

Judgement JudgeHistory(Oracle& oracle, std::span<const ThreadLog> logs, uint32_t search_bound,
                       std::atomic<uint64_t>& heartbeat) {
  OrderSearch search(logs, search_bound, heartbeat);
  return Judge(oracle, logs, search).Run();
}

bool AreInterleaved(std::span<const ThreadLog> logs) {
  return std::ranges::any_of(logs, [&](const ThreadLog& one) {
    return std::ranges::any_of(logs, [&](const ThreadLog& other) {
      return &one != &other && one.began < other.ended && other.began < one.ended;
    });
  });
}

void BlameOnRace(Violation& wrong_count) {
  const std::string_view id = InfoOf(wrong_count.rule).id;
  wrong_count.rule = Rule::kThread05;
  if (id.starts_with("ASSOC")) wrong_count.rule = Rule::kThread01;
  if (id.starts_with("PROP")) wrong_count.rule = Rule::kThread07;
}

}  // namespace objcfuzz
