// Parallel sections on objcref, with and without its switch points.
#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>
#include <mutex>
#include <set>

#include "check/concurrent/scheduler.h"
#include "check/runner.h"
#include "execute/executor.h"
#include "script/fuzzer_moves.h"
#include "script/schedules.h"
#include "script/shrink.h"
#include "subject/subject.h"
#include "subject/tests/test_runtimes.h"

namespace objcfuzz {
namespace {

using testing::HasSubstr;

// A process can open only one, so the tests run a second time for the release build.
std::unique_ptr<Subject> Open() {
  return OpenSubject(
      std::getenv("WITHOUT_SWITCH_POINTS") ? TestLibraryOf("objcref") : OBJCFUZZ_SCHED, "");
}
Subject& Objcref() {
  static Subject* const subject = Open().release();
  return *subject;
}

Script Parse(const std::string& text) { return ParseText(text).script; }
Outcome Trace(Subject& subject, const Script& script) {
  return Executor(subject).Run(script, {.details = true, .trace = true});
}

// Returns the first failing script, if there is one.
std::optional<Script> Explore(Subject& subject, const Script& script, size_t bound,
                              std::set<std::string>* traces = nullptr) {
  Executor executor(subject);
  std::optional<Script> failing;
  const ExecuteOptions options{
      .isolation = Isolation::kReused, .details = true, .trace = traces != nullptr};
  ExploreSchedules(*SplitAtParallel(script), bound, [&](const Script& scheduled) {
    const Outcome outcome = executor.Run(scheduled, options);
    if (traces) traces->insert(outcome.trace);
    if (!outcome.failures.empty()) failing = scheduled;
    return failing ? std::nullopt : std::optional(outcome.ran);
  });
  return failing;
}

TEST(Planner, RefusesWhatSomeInterleavingWouldMakeUndefined) {
  const std::string set_up = "o = new Root; v = new Root; A = class Root -m1; weak_store w1 v\n";
  constexpr const char* kCases[][3] = {
      {"release v", "set o k1 v retain", "too few references"},
      {"release v", "release v", "too few references"},
      {"set o k1 v retain; release v; retain v", "", "too few references"},
      {"get_property o s1", "set_property o s1 v retain_nonatomic", "only atomic"},
      {"weak_store w1 o", "weak_store w1 nil", "only loads may race"},
      {"weak_load w1", "weak_destroy w1", "only loads may race"},
      {"autorelease v", "", "no pool"},
      {"pool_push", "pool_pop 1", "too few pools"},
      {"set o k1 v assign", "set o k1 v retain", "two policies"},
      {"category A -m1", "set_implementation A m1", "may add the method"},
      {"retain v; release v", "set o k1 v retain; get o k1", ""},
      {"set o k1 v retain; release v", "get o k1; weak_load w1", ""},
  };
  for (const auto& [first, second, reason] : kCases) {
    const std::string text =
        set_up + "parallel { thread { " + first + " }; thread { " + second + " } }";
    const Outcome outcome = Trace(Objcref(), Parse(text));
    EXPECT_TRUE(outcome.failures.empty()) << text;
    ASSERT_EQ(outcome.skips.size(), *reason ? 1 : 0) << text;
    if (*reason) EXPECT_THAT(outcome.skips[0].reason, HasSubstr(reason)) << text;
  }
}

constexpr const char* kGetRacesSet = R"(
owner = new Root; old = new Custom; set owner k1 old retain; release old
parallel { thread { preempt 3; get owner k1 }; thread { set owner k1 nil } })";

TEST(Schedule, GivesTheSameTraceEveryTimeInColumns) {
  const std::string first = Trace(Objcref(), Parse(kGetRacesSet)).trace;
  EXPECT_THAT(first, testing::ContainsRegex("\\| thread 1 +\\| thread 2"));
  EXPECT_THAT(first, testing::ContainsRegex("\\| >> preempted at .*\n\\| +\\| set o1 k1 nil"));
  for (int i = 0; i < 5; ++i) EXPECT_EQ(Trace(Objcref(), Parse(kGetRacesSet)).trace, first);
}

// An atomic get sends retain under a lock, so one of these schedules parks a thread that holds it.
TEST(Schedule, ResumesAThreadThatWasParkedUnderALock) {
  std::set<std::string> traces;
  EXPECT_FALSE(Explore(Objcref(), Parse(kGetRacesSet), 1, &traces));
  EXPECT_THAT(traces, testing::Contains(HasSubstr(">> waits for")));
}

// Two threads that each do `work`, and are preempted once.
class Pair final : public SchedulerClient {
 public:
  Pair(Scheduler& scheduler, std::function<void(size_t)> work)
      : scheduler_(scheduler), work_(std::move(work)) {}
  void RunThread(size_t thread) override { work_(thread); }
  void OnSwitchPoint(const char* /*what*/) override {
    scheduler_.AwaitTurn();
    if (const auto other = scheduler_.Recipient(0)) scheduler_.YieldTo(*other);
  }
  void OnBlocked(const char* /*lock*/, std::optional<size_t> /*holder*/) override {}
  void OnUnblocked() override {}
  void OnDeadlock(const std::string& who_waits_for_what) override {
    std::fputs(who_waits_for_what.c_str(), stderr);
    std::_Exit(3);
  }

 private:
  Scheduler& scheduler_;
  std::function<void(size_t)> work_;
};

TEST(Schedule, ResumesAThreadThatHoldsALockWhichItCannotSee) {
  const std::unique_ptr<Scheduler> scheduler = MakeTurnScheduler(Api{});
  std::mutex unseen;
  std::string order;
  Pair pair(*scheduler, [&](size_t thread) {
    const std::lock_guard lock(unseen);
    order += std::to_string(thread);
    if (thread == 0) pair.OnSwitchPoint("a callback");
    order += std::to_string(thread);
  });
  scheduler->Run(2, pair);
  EXPECT_EQ(order, "0011");
  EXPECT_FALSE(scheduler->IsOrderly());
}

TEST(Schedule, NamesWhoWaitsForWhatInADeadlock) {
  static const SchedulerHooks* hooks;
  const auto scheduler =
      MakeFiberScheduler({.objcref_setScheduler = [](const SchedulerHooks* set) { hooks = set; }});
  constexpr const char* kLocks[] = {"left", "right"};
  Pair pair(*scheduler, [&](size_t thread) {
    hooks->acquired(kLocks[thread]);
    hooks->switch_point(nullptr, "lock");
    hooks->blocked(kLocks[1 - thread], kLocks[1 - thread]);
  });
  EXPECT_EXIT(scheduler->Run(2, pair), testing::ExitedWithCode(3),
              "thread 1 waits for right, which thread 2 holds; "
              "thread 2 waits for left, which thread 1 holds");
}

TEST(Schedule, ExploresEveryPlacingOfPreemptions) {
  constexpr int kPoints = 3;
  std::set<std::string> complete;
  const auto visit = [&](const Script& script) {
    std::vector<uint8_t> ran;
    for (const Step& step : script) ran.push_back(step.op != Op::kPreempt || step.count <= kPoints);
    if (std::ranges::count(ran, 0) == 0) complete.insert(PrintSteps(script));
    return std::optional(ran);
  };
  EXPECT_TRUE(ExploreSchedules(*SplitAtParallel(Parse(kGetRacesSet)), 2, visit));
  // Two orders, each with 0, 1 or 2 of the 6 switch points.
  EXPECT_EQ(complete.size(), 2 * (1 + 6 + 15));
}

TEST(Schedule, FindsAndShrinksACheckThenAct) {
  static const Api real = Objcref().api();
  const std::unique_ptr<Subject> faulty = Open();
  const_cast<Api&>(faulty->api()).class_addProtocol = [](Class cls, Protocol protocol) -> Bool {
    if (real.class_conformsToProtocol(cls, protocol)) return 0;
    real.class_addProtocol(cls, protocol);
    return 1;
  };
  const Script script = Parse(R"(A = class Root
      parallel { thread { send A m1; add_protocol A P1 }; thread { conforms A P3 }
                 thread { add_protocol A P1; conforms A P1 } })");
  EXPECT_FALSE(Explore(*faulty, script, 0));
  const std::optional<Script> failing = Explore(*faulty, script, 1);
  ASSERT_TRUE(failing);
  Executor executor(*faulty);
  const StillFails still_fails = [&](const Script& candidate) -> std::optional<Script> {
    const Outcome outcome = executor.Run(candidate, {.isolation = Isolation::kReused});
    if (!outcome.fatal() || outcome.fatal()->rule != Rule::kThread16) return std::nullopt;
    return outcome.StepsThatRan(candidate);
  };
  const Script smallest =
      Shrink(*failing, still_fails, std::chrono::steady_clock::time_point::max());
  EXPECT_EQ(smallest.size(), 7) << PrintSteps(smallest);
  EXPECT_EQ(CountPreemptions(smallest), 1);
}

// With no search allowed, every history that needs one is undecided.
[[noreturn]] void RunWithoutSearch() {
  struct : RunObserver {
    void OnViolation(const Violation& /*violation*/) override { std::_Exit(1); }
  } observer;
  const auto progress = std::make_unique<Progress>();
  Runner runner(Objcref(), *progress, observer);
  FuzzerMoves moves(*FindTarget("schedules"), Objcref().features());
  Random random(1);
  Script script;
  for (int i = 0; i < 5000; ++i) {
    moves.Generate(random, script);
    runner.Run(script, {.search_bound = 0});
  }
  std::_Exit(progress->undecided_histories > 0 ? 0 : 2);
}

TEST(Section, AnUndecidedHistoryIsCountedAndSpoilsNoLaterScript) {
  EXPECT_EXIT(RunWithoutSearch(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace objcfuzz
