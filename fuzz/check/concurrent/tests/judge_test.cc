// Histories written by hand, with no runtime.
#include "check/concurrent/judge.h"

#include <gtest/gtest.h>

#include "script/modes.h"

namespace objcfuzz {
namespace {

constexpr Ref kOwner{Ref::kObject, 1};
constexpr Ref kFirst{Ref::kObject, 2};
constexpr Ref kSecond{Ref::kObject, 3};
constexpr Ref kNil;
constexpr uint8_t kFinal = 2;

Step Set(Ref value, uint16_t key = 1) {
  return {.op = Op::kSet,
          .mode = static_cast<uint16_t>(Policy::kRetain),
          .target = kOwner,
          .value = value,
          .name = key};
}
Step Get(uint16_t key = 1) { return {.op = Op::kGet, .target = kOwner, .name = key}; }
Step Release(Ref object) { return {.op = Op::kRelease, .target = object}; }

class Judge : public testing::Test {
 protected:
  Judge() {
    oracle_.DefineBuiltIn({{.op = Op::kClass, .target = kRootClass}, 1});
    for (const Ref object : {kOwner, kFirst, kSecond}) {
      Before({.op = Op::kNew, .target = object, .value = kRootClass}, {.number = object.bits()});
    }
  }

  void Before(const Step& step, const Reply& reply = {}) {
    oracle_.Begin({step});
    oracle_.Finish(reply);
  }

  Event& Add(uint8_t thread, Instant start, Instant end, const Step& step, Ref result = {}) {
    ThreadLog& log = logs_[thread];
    if (log.events.empty()) log.began = start;
    log.ended = end;
    return log.events.emplace_back(Event{.call = {step},
                                         .reply = {.ref = result},
                                         .cause = step,
                                         .thread = thread,
                                         .start = start,
                                         .end = end,
                                         .likely = end});
  }

  void AddDeath(uint8_t thread, Instant start, Instant end, Ref object) {
    Add(thread, start, end, {}).dealloc = {Callback::kDealloc, object};
  }

  // "legal", "undecided", or the rule that is broken.
  std::string_view Verdict(uint32_t bound = 1000) {
    std::atomic<uint64_t> heartbeat;
    const Legality legality = JudgeHistory(oracle_, logs_, bound, heartbeat).legality;
    if (legality == Legality::kUndecided) return "undecided";
    const std::vector<Violation>& violations = oracle_.verdict().violations;
    EXPECT_EQ(violations.empty(), legality == Legality::kLegal);
    return violations.empty() ? "legal" : InfoOf(violations.back().rule).id;
  }

  void AddRacingSets() {
    Add(0, 1, 4, Set(kFirst));
    Add(1, 2, 3, Set(kSecond));
  }

  Oracle oracle_{Features::All()};
  std::array<ThreadLog, 3> logs_;
};

TEST_F(Judge, FindsAnOrderOtherThanTheLikelyOne) {
  AddRacingSets();
  Add(kFinal, 5, 6, Get(), kSecond);
  EXPECT_EQ(Verdict(), "legal");
  EXPECT_EQ(oracle_.model().associations.at(kOwner).at(1).value, kSecond);
}

TEST_F(Judge, NeverPassesWhatItCouldNotDecide) {
  AddRacingSets();
  Add(kFinal, 5, 6, Get(), kSecond);
  EXPECT_EQ(Verdict(/*bound=*/2), "undecided");
}

TEST_F(Judge, RejectsAnEntryThatRacingSetsLost) {
  AddRacingSets();
  Add(kFinal, 5, 6, Get(), kNil);
  EXPECT_EQ(Verdict(), "THREAD-01");
}

TEST_F(Judge, BlamesTheRuleForOtherKeysIfOnlyOneThreadUsedTheEntry) {
  Add(0, 1, 4, Set(kFirst));
  Add(1, 2, 3, Set(kSecond, 2));
  Add(kFinal, 5, 6, Get(2), kNil);
  EXPECT_EQ(Verdict(), "THREAD-02");
}

TEST_F(Judge, KeepsTheSequentialRuleIfNothingOverlapped) {
  Add(0, 1, 2, Set(kFirst));
  Add(1, 3, 4, Get(), kNil);
  EXPECT_EQ(Verdict(), "ASSOC-01");
}

TEST_F(Judge, RespectsRealTimeBetweenReads) {
  Add(0, 1, 6, Set(kFirst));
  Add(1, 2, 3, Get(), kFirst);
  Add(1, 4, 5, Get(), kNil);
  EXPECT_EQ(Verdict(), "THREAD-01");
}

TEST_F(Judge, LetsLooseReadsSeeEitherSideOfARacingChange) {
  Add(0, 1, 6, Set(kFirst));
  Add(1, 2, 3, Get(), kFirst).loose = true;
  Add(1, 4, 5, Get(), kNil).loose = true;
  EXPECT_EQ(Verdict(), "legal");
}

TEST_F(Judge, HoldsLooseReadsToAChangeThatHasReturned) {
  Add(1, 1, 2, Get(), kNil).loose = true;
  Add(0, 3, 4, Set(kFirst));
  Add(1, 5, 6, Get(), kNil).loose = true;
  EXPECT_EQ(Verdict(), "THREAD-03");
}

TEST_F(Judge, LetsAWeakLoadGiveNilBeforeDeallocIsSent) {
  Before({.op = Op::kWeakStore, .value = kFirst, .name = 1}, {.ref = kFirst});
  AddDeath(0, 1, 4, kFirst);
  Add(0, 1, 5, Release(kFirst));
  Add(1, 2, 3, {.op = Op::kWeakLoad, .name = 1}, kNil);
  EXPECT_EQ(Verdict(), "legal");
}

TEST_F(Judge, RejectsADeathWhileAnotherThreadHasAReference) {
  Before({.op = Op::kRetain, .target = kFirst}, {.ref = kFirst});
  Add(1, 1, 2, Get(), kNil);
  AddDeath(0, 3, 4, kFirst);
  Add(0, 3, 5, Release(kFirst));
  Add(1, 6, 7, Release(kFirst));
  EXPECT_EQ(Verdict(), "THREAD-05");
}

TEST_F(Judge, SearchesKeysApart) {
  constexpr uint16_t kKeys = 30;
  for (uint16_t key = 1; key <= kKeys; ++key) {
    Add(0, 4 * key, 4 * key + 3, Set(kFirst, key));
    Add(1, 4 * key + 1, 4 * key + 2, Set(kSecond, key));
    Add(kFinal, 1000 + 2 * key, 1001 + 2 * key, Get(key), kSecond);
  }
  EXPECT_EQ(Verdict(/*bound=*/10 * kKeys), "legal");
}

}  // namespace
}  // namespace objcfuzz
