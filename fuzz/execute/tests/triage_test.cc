#include "execute/triage.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "execute/batch.h"
#include "execute/cause.h"

namespace objcfuzz {
namespace {

// Every step runs, and `judge` says how the script fails.
class FakeExecutor final : public ScriptExecutor {
 public:
  explicit FakeExecutor(std::function<void(const Script&, Outcome&)> judge)
      : judge_(std::move(judge)) {}

  Outcome Run(const Script& script, const ExecuteOptions& /*options*/,
              const VariableNames& /*names*/) override {
    Outcome outcome{.ran = std::vector<uint8_t>(script.size(), 1)};
    judge_(script, outcome);
    return outcome;
  }

 private:
  std::function<void(const Script&, Outcome&)> judge_;
};

bool Has(const Script& script, Op op) { return std::ranges::count(script, op, &Step::op) != 0; }
Failure Crash(const char* symptom) { return {.kind = FailureKind::kCrash, .symptom = symptom}; }
Script Sample() { return ParseText("a = new Root\nretain a\nsync_enter a\nremove_all a\n").script; }
bool Never() { return false; }

TEST(TriageTest, NeverSlidesToAnotherFailure) {
  FakeExecutor executor([](const Script& script, Outcome& outcome) {
    const bool first = Has(script, Op::kRetain) && Has(script, Op::kRemoveAll);
    outcome.failures.push_back(Crash(first ? "SIGSEGV" : "SIGBUS"));
  });
  const Finding finding = Triage(executor, {Crash("SIGSEGV"), Sample()}, {Never}).value();
  EXPECT_EQ(finding.failure.symptom, "SIGSEGV");
  EXPECT_FALSE(Has(finding.script, Op::kSyncEnter));
  EXPECT_TRUE(finding.fully_shrunk);
}

TEST(TriageTest, SeemsExplainedOnlyIfItNeedsWhatTheCauseDoes) {
  Failure cause = Crash("SIGSEGV");
  cause.call.op = Op::kRetain;
  cause.ingredients = {"sync_enter"};
  for (const Op needed : {Op::kSyncEnter, Op::kRemoveAll}) {
    FakeExecutor executor([&](const Script& script, Outcome& outcome) {
      if (Has(script, needed)) outcome.failures.push_back(cause);
    });
    Candidate candidate{cause, Sample()};
    EXPECT_FALSE(SeemsExplained(executor, candidate, {}));
    EXPECT_EQ(SeemsExplained(executor, candidate, {&cause, 1}), needed == Op::kSyncEnter);
    EXPECT_EQ(Has(candidate.script, Op::kSyncEnter), needed == Op::kSyncEnter);
    EXPECT_TRUE(Has(candidate.script, Op::kRemoveAll));
  }
}

TEST(TriageTest, ASimplerFailureStandsInOnlyIfItMay) {
  FakeExecutor executor([](const Script& script, Outcome& outcome) {
    const auto first = std::ranges::find(script, Op::kRetain, &Step::op);
    if (first == script.end()) return;
    const bool is_long = first + 1 != script.end() && first[1].op == Op::kSyncEnter;
    outcome.failures.push_back(Crash(is_long ? "SIGSEGV" : "SIGBUS"));
    outcome.failures[0].step = first - script.begin();
  });
  for (const bool may : {false, true}) {
    const TriageSettings settings{Never, Search::kWide, [&](const Failure&) { return may; }};
    const Finding finding = Triage(executor, {Crash("SIGSEGV"), Sample()}, settings).value();
    EXPECT_EQ(finding.stands_in, may);
    EXPECT_EQ(finding.failure.symptom, may ? "SIGBUS" : "SIGSEGV");
    EXPECT_EQ(finding.script.size(), may ? 1 : 2);
  }
}

TEST(TriageTest, AFailureThatGainsARelianceOnlyStandsIn) {
  const Failure broken{.rule = Rule::kAssoc10, .symptom = "died early"};
  FakeExecutor executor([&](const Script& script, Outcome& outcome) {
    outcome.failures = {broken};
    if (!Has(script, Op::kRetain)) outcome.failures[0].relies_on = Rule::kAssoc17;
  });
  const TriageSettings settings{Never, Search::kWide, [](const Failure&) { return true; }};
  EXPECT_TRUE(Triage(executor, {broken, Sample()}, settings).value().stands_in);
}

TEST(TriageTest, AScriptOfUnknownFailureIsCheckedForLeaksLast) {
  class Executor final : public ScriptExecutor {
    Outcome Run(const Script& script, const ExecuteOptions& options,
                const VariableNames&) override {
      Outcome outcome{.ran = std::vector<uint8_t>(script.size(), 1)};
      if (Has(script, Op::kSyncEnter)) outcome.failures.push_back(Crash("SIGSEGV"));
      if (options.check_leaks) outcome.failures.push_back(LeakFailure());
      return outcome;
    }
  } executor;
  const auto kind_of = [&](const Script& script) {
    return Triage(executor, {.script = script}, {Never}).value().failure.kind;
  };
  EXPECT_EQ(kind_of(Sample()), FailureKind::kCrash);
  EXPECT_EQ(kind_of(ParseText("pool_push").script), FailureKind::kLeak);
}

TEST(BatchTest, AnUnwantedFailureHidesNoLaterOneLikeIt) {
  const Failure sought{.rule = Rule::kAssoc10, .recoverable = true, .symptom = "died early"};
  FakeExecutor executor([&](const Script&, Outcome& outcome) { outcome.failures = {sought}; });
  const std::vector<Script> scripts{ParseText("pool_push").script, Sample()};
  const BatchRules rules{
      .sought = sought,
      .wanted = [](const Failure&, const Script& script) { return Has(script, Op::kRetain); },
      .check_in = [](bool) {}};
  EXPECT_EQ(RunBatch(executor, scripts, rules).value().index, 1);
}

// Here any script fails that shares its process, as if an earlier one had left damage behind.
TEST(TriageTest, KeepsNothingThatFailsOnlyAfterOtherScripts) {
  class Executor final : public ScriptExecutor {
    Outcome Run(const Script& script, const ExecuteOptions& options,
                const VariableNames&) override {
      Outcome outcome{.ran = std::vector<uint8_t>(script.size(), 1)};
      if (options.isolation == Isolation::kReused || Has(script, Op::kSyncEnter)) {
        outcome.failures.push_back(Crash("SIGSEGV"));
      }
      return outcome;
    }
  } executor;
  const Finding finding = Triage(executor, {Crash("SIGSEGV"), Sample()}, {Never}).value();
  ASSERT_EQ(finding.script.size(), 1);
  EXPECT_EQ(finding.script[0].op, Op::kSyncEnter);
}

TEST(TriageTest, NeverShrinksAFindingIntoADifference) {
  const Failure broken{.rule = Rule::kAssoc10, .symptom = "died early"};
  FakeExecutor executor([&](const Script& script, Outcome& outcome) {
    outcome.failures = {broken};
    if (!Has(script, Op::kRetain)) outcome.failures[0].relies_on = Rule::kAssoc17;
  });
  EXPECT_FALSE(IsDifference(Triage(executor, {broken, Sample()}, {Never}).value().failure));
}

TEST(TriageTest, SpellsOutAFailureInTheSweep) {
  const Step get = ParseText("a = new Root\nget a k1\n").script.back();
  FakeExecutor executor([&](const Script& script, Outcome& outcome) {
    if (!Has(script, Op::kRemoveAll)) return;
    outcome.failures.push_back(Crash("SIGSEGV"));
    outcome.failures[0].step = std::ranges::find(script, Op::kGet, &Step::op) - script.begin();
    outcome.sweep = {get};
  });
  const Finding finding = Triage(executor, {Crash("SIGSEGV"), Sample()}, {Never}).value();
  ASSERT_LT(finding.failure.step, finding.script.size());
  EXPECT_EQ(finding.script[finding.failure.step].op, Op::kGet);
}

TEST(TriageTest, SaysHowOftenAFailureReplays) {
  int runs = 0;
  FakeExecutor executor([&](const Script& script, Outcome& outcome) {
    if (++runs % 2 == 0 && Has(script, Op::kRetain)) outcome.failures.push_back(Crash("SIGSEGV"));
  });
  const Finding finding = Triage(executor, {Crash("SIGSEGV"), Sample()}, {Never}).value();
  EXPECT_EQ(2 * finding.replays, finding.attempts);
  EXPECT_FALSE(Has(finding.script, Op::kRemoveAll));
}

TEST(TriageTest, KeepsACrashThatNeverReplaysButNotAKill) {
  FakeExecutor executor([](const Script&, Outcome&) {});
  EXPECT_EQ(Triage(executor, {Crash("SIGSEGV"), Sample()}, {Never}).value().replays, 0);
  EXPECT_FALSE(Triage(executor, {Crash("SIGKILL"), Sample()}, {Never}));
}

TEST(TriageTest, GivesTheWholeScriptWhenOutOfTime) {
  FakeExecutor executor(
      [](const Script&, Outcome& outcome) { outcome.failures = {Crash("SIGILL")}; });
  const Finding finding =
      Triage(executor, {Crash("SIGILL"), Sample()}, {[] { return true; }}).value();
  EXPECT_EQ(finding.script, Sample());
  EXPECT_FALSE(finding.fully_shrunk);
  EXPECT_EQ(finding.replays, 1);
}

TEST(TriageTest, TheCanonicalFormKeepsTheFailingStep) {
  Failure failure = Crash("SIGSEGV");
  failure.step = 2;
  const Candidate canonical = CanonicalCandidate(failure, Sample(), {.ran = {1, 0, 1, 0}});
  EXPECT_EQ(canonical.script, (Script{Sample()[0], Sample()[2]}));
  EXPECT_EQ(canonical.failure.step, 1);
}

}  // namespace
}  // namespace objcfuzz
