#include "script/schedules.h"

#include <algorithm>
#include <numeric>

#include "script/operands.h"

namespace objcfuzz {
namespace {

// Most calls have no more switch points than this.
constexpr uint16_t kPointsOfMostCalls = 16;
constexpr uint16_t kPointsOfLongCalls = 128;

bool IsPreemption(const Step& step) { return step.op == Op::kPreempt; }

Step Preemption(uint32_t point, size_t recipient = 0) {
  return {.op = Op::kPreempt,
          .mode = static_cast<uint16_t>(recipient),
          .count = static_cast<uint16_t>(point)};
}

void ClearSchedule(ParallelScript& parts) {
  for (Script& thread : parts.threads) std::erase_if(thread, IsPreemption);
}

// The number of switch points in a call is not known here, and differs between runtimes.
void AddPreemption(Random& random, Script& thread, size_t recipient) {
  if (thread.empty() || thread.size() >= kMaxThreadSteps) return;
  const size_t place = random.Below(thread.size());
  // A class's first message, or a change to it, takes a runtime far longer than other calls.
  const bool may_be_long =
      (OperationOf(thread[place].op).areas & (area::kMethods | area::kCategories)) != 0;
  const uint32_t most = may_be_long ? 2 * kPointsOfLongCalls : 2 * kPointsOfMostCalls;
  const uint32_t points = most >> random.Below(may_be_long ? 5 : 4);
  thread.insert(At(thread, place), Preemption(random.Between(1, points), recipient));
}

// Stops once `visit` returns false, and says whether it never did. Threads past the limit never
// run.
template <typename Visit>
bool ForEachThreadOrder(const ParallelScript& parts, Visit visit) {
  std::vector<size_t> order(std::min(parts.threads.size(), kMaxThreads));
  std::iota(order.begin(), order.end(), 0);
  ParallelScript ordered = parts;
  ordered.threads.resize(order.size());
  do {
    for (size_t i = 0; i < order.size(); ++i) ordered.threads[i] = parts.threads[order[i]];
    if (!visit(ordered)) return false;
  } while (std::ranges::next_permutation(order).found);
  return true;
}

// Puts all of a thread's preemptions at its start, so that each counts from there.
class Explorer {
 public:
  Explorer(ParallelScript parts, const ScheduleVisitor& visit)
      : parts_(std::move(parts)), visit_(visit) {}

  // Visits the schedules that have `wanted` preemptions, by extending the current one. Each is
  // reached once or more, in the order in which its preemptions take place.
  bool Extend(size_t placed, size_t wanted) {
    for (Script& thread : parts_.threads) {
      for (size_t recipient = 0; recipient + 1 < parts_.threads.size(); ++recipient) {
        if (!Slide(thread, recipient, placed + 1, wanted)) return false;
      }
    }
    return true;
  }

 private:
  bool Slide(Script& thread, size_t recipient, size_t placed, size_t wanted) {
    const size_t place = std::ranges::find_if_not(thread, IsPreemption) - thread.begin();
    const uint32_t first = place == 0 ? 1 : thread[place - 1].count + 1;
    thread.insert(At(thread, place), Preemption(first, recipient));
    for (; thread[place].count <= kLastSwitchPoint; ++thread[place].count) {
      const std::optional<std::vector<uint8_t>> ran = visit_(Join(parts_));
      if (!ran) return false;
      if (!ran->at(IndexOf(thread) + place)) break;
      if (placed < wanted && !Extend(placed, wanted)) return false;
    }
    thread.erase(At(thread, place));
    return true;
  }

  // Where the first of its steps stands in the joined script.
  size_t IndexOf(const Script& thread) const {
    size_t index = parts_.set_up.size() + 2;
    for (const Script* earlier = parts_.threads.data(); earlier != &thread; ++earlier) {
      index += earlier->size() + 1;
    }
    return index;
  }

  ParallelScript parts_;
  const ScheduleVisitor& visit_;
};

// The script as it is, and with each of its preemptions at each early or nearby point.
void AddWithMovedPreemptions(ParallelScript parts, std::vector<Script>& scripts) {
  scripts.push_back(Join(parts));
  if (parts.threading == Threading::kFree) return;
  for (Script& thread : parts.threads) {
    for (Step& step : thread) {
      if (!IsPreemption(step)) continue;
      const Step original = step;
      const uint32_t last = std::max(original.count, kPointsOfMostCalls);
      for (uint32_t point = 1; point <= last; ++point) {
        if (point > kPointsOfLongCalls && point + kPointsOfMostCalls <= last) continue;
        step = Preemption(point, parts.threads.size() > 2 ? original.mode : 0);
        if (step != original) scripts.push_back(Join(parts));
      }
      step = original;
    }
  }
}

void AddWithFewerThreads(const ParallelScript& parts, std::vector<Script>& scripts) {
  for (size_t gone = 0; gone < parts.threads.size(); ++gone) {
    ParallelScript fewer = parts;
    fewer.threads.erase(fewer.threads.begin() + static_cast<ptrdiff_t>(gone));
    const Script& steps = parts.threads[gone];
    for (size_t heir = 0; heir < fewer.threads.size(); ++heir) {
      for (const bool in_front : {false, true}) {
        ParallelScript merged = fewer;
        Script& thread = merged.threads[heir];
        thread.insert(in_front ? thread.begin() : thread.end(), steps.begin(), steps.end());
        scripts.push_back(Join(merged));
        std::ranges::reverse(merged.threads);
        scripts.push_back(Join(merged));
      }
    }
    if (fewer.threads.size() > 1) AddWithMovedPreemptions(fewer, scripts);
  }
}

void AddWithFewerSteps(const ParallelScript& parts, std::vector<Script>& scripts) {
  for (size_t number = 0; number < parts.threads.size(); ++number) {
    const Script& thread = parts.threads[number];
    const auto first_call = std::ranges::find_if_not(thread, IsPreemption);
    for (size_t index = 0; index < thread.size(); ++index) {
      ParallelScript fewer = parts;
      fewer.threads[number].erase(At(fewer.threads[number], index));
      if (IsPreemption(thread[index])) {
        AddWithMovedPreemptions(fewer, scripts);
        std::ranges::rotate(fewer.threads, fewer.threads.begin() + 1);
        scripts.push_back(Join(fewer));
        continue;
      }
      const bool follows_preemption =
          std::ranges::any_of(std::span(thread).first(index), IsPreemption);
      if (follows_preemption) AddWithMovedPreemptions(fewer, scripts);
      if (&thread[index] != &*first_call) continue;
      fewer.set_up.push_back(thread[index]);
      scripts.push_back(Join(fewer));
    }
  }
}

}  // namespace

std::optional<ParallelScript> SplitAtParallel(const Script& script) {
  for (size_t index = 0; index < script.size(); index = BlockEnd(script, index)) {
    const size_t end = BlockEnd(script, index);
    if (script[index].op != Op::kParallel || end == index + 1) continue;
    const std::span steps(script);
    ParallelScript parts{.set_up = {steps.begin(), steps.first(index).end()},
                         .threading = script[index].mode_as<Threading>(),
                         .rest = {steps.subspan(end).begin(), steps.end()}};
    for (Step step : steps.subspan(index + 1, end - index - 1)) {
      if (step.op == Op::kThread) {
        parts.threads.emplace_back();
      } else {
        step.depth = 0;
        parts.threads.back().push_back(step);
      }
    }
    return parts;
  }
  return std::nullopt;
}

Script Join(const ParallelScript& parts) {
  Script script = parts.set_up;
  script.push_back({.op = Op::kParallel, .mode = static_cast<uint16_t>(parts.threading)});
  for (const Script& thread : parts.threads) {
    script.push_back({.op = Op::kThread, .depth = 1});
    for (const Step& step : thread) script.emplace_back(step).depth = 2;
  }
  script.insert(script.end(), parts.rest.begin(), parts.rest.end());
  RepairNesting(script);
  return script;
}

size_t CountPreemptions(const Script& script) {
  return std::ranges::count_if(script, IsPreemption);
}

void DrawSchedule(Random& random, ParallelScript& parts) {
  ClearSchedule(parts);
  std::vector<Script>& threads = parts.threads;
  for (size_t left = threads.size(); left > 1; --left) {
    std::swap(threads[left - 1], threads[random.Below(left)]);
  }
  // The first thread is preempted too, or it would run alone and belong to the set-up.
  AddPreemption(random, threads[0], 0);
  for (uint32_t left = random.Pick(std::array<uint32_t, 6>{0, 0, 1, 1, 2, 4}); left > 0; --left) {
    AddPreemption(random, threads[random.Below(threads.size())], 0);
  }
}

void NudgeSchedule(Random& random, ParallelScript& parts) {
  Script& thread = parts.threads[random.Below(parts.threads.size())];
  for (Step& step : thread) {
    if (!IsPreemption(step) || random.Percent(30)) continue;
    const int moved = step.count + static_cast<int>(random.Below(7)) - 3;
    step.count = static_cast<uint16_t>(std::clamp<int>(moved, 1, kLastSwitchPoint));
    return;
  }
  AddPreemption(random, thread, random.Below(std::min(parts.threads.size(), kMaxThreads) - 1));
}

bool ExploreSchedules(ParallelScript parts, size_t bound, const ScheduleVisitor& visit) {
  ClearSchedule(parts);
  parts.threading = Threading::kScheduled;
  for (size_t wanted = 0; wanted <= bound; ++wanted) {
    const auto explore = [&](const ParallelScript& ordered) {
      return wanted == 0 ? visit(Join(ordered)).has_value()
                         : Explorer(ordered, visit).Extend(0, wanted);
    };
    if (!ForEachThreadOrder(parts, explore)) return false;
  }
  return true;
}

std::vector<Script> Serialisations(const Script& script) {
  std::vector<Script> scripts;
  const std::optional<ParallelScript> parts = SplitAtParallel(script);
  if (!parts) return scripts;
  ForEachThreadOrder(*parts, [&](const ParallelScript& ordered) {
    Script& serial = scripts.emplace_back(ordered.set_up);
    for (const Script& thread : ordered.threads) {
      serial.insert(serial.end(), thread.begin(), thread.end());
    }
    serial.insert(serial.end(), ordered.rest.begin(), ordered.rest.end());
    RepairNesting(serial);
    return true;
  });
  return scripts;
}

std::vector<Script> SimplerSections(const Script& script) {
  std::vector<Script> scripts;
  if (const std::optional<ParallelScript> parts = SplitAtParallel(script)) {
    AddWithFewerThreads(*parts, scripts);
    AddWithFewerSteps(*parts, scripts);
  }
  return scripts;
}

}  // namespace objcfuzz
