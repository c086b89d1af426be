#include "execute/executor.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "execute/triage.h"
#include "execute/watchdog.h"
#include "subject/subject.h"

namespace objcfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kRemoval =
    "a = new Root\nset a k1 Root retain\nremove_all a\nget a k1\n";
constexpr ExecuteOptions kReused{.isolation = Isolation::kReused};

Script Parse(std::string_view text) { return ParseText(text).script; }

class ExecutorTest : public testing::Test {
 protected:
  static Subject& FaultyRuntime() {
    static Subject& subject = *OpenSubject(FAULTY_RUNTIME, "").release();
    return subject;
  }
  static void Plant(const char* fault) { setenv("FAULT", fault, 1); }
  void TearDown() override { unsetenv("FAULT"); }

  std::string SignatureWith(const char* fault, const ExecuteOptions& options = {}) {
    Plant(fault);
    const Outcome outcome = executor_.Run(Parse(kRemoval), options);
    return outcome.fatal() ? Signature(*outcome.fatal()) : "passes";
  }

  Executor executor_{FaultyRuntime()};
};

TEST_F(ExecutorTest, ReportsWhatRanAndWhatWasSkipped) {
  const Outcome outcome = executor_.Run(Parse("a = new Root\nrelease a\nrelease a\n"),
                                        {.details = true, .trace = true});
  EXPECT_TRUE(outcome.failures.empty());
  EXPECT_EQ(outcome.operations, 2);
  EXPECT_THAT(outcome.ran, ElementsAre(1, 1, 0));
  ASSERT_EQ(outcome.skips.size(), 1);
  EXPECT_EQ(outcome.skips[0].step, 2);
  EXPECT_THAT(outcome.trace, HasSubstr("dealloc"));
}

TEST_F(ExecutorTest, NamesEachWayOfDyingAndGoesOn) {
  EXPECT_EQ(SignatureWith("segfault"), "crash: SIGSEGV in remove_all");
  EXPECT_EQ(SignatureWith("abort"), "crash: SIGABRT in remove_all");
  EXPECT_EQ(SignatureWith("exit"), "crash: exit status 7 in remove_all");
  EXPECT_THAT(SignatureWith("forget"), HasSubstr("ASSOC-"));
  EXPECT_EQ(SignatureWith(""), "passes");
}

TEST_F(ExecutorTest, RecognisesEachKindOfHang) {
  for (const char* fault : {"deadlock", "spin", "nap"}) {
    EXPECT_EQ(SignatureWith(fault, {.hang_limit = kQuickHangLimit}),
              "hang: never returned in remove_all")
        << fault;
  }
}

TEST_F(ExecutorTest, TriageDismissesASlowCall) {
  Plant("slow");
  const Script script = Parse(kRemoval);
  const Failure hang{.kind = FailureKind::kHang, .symptom = "never returned", .call = script[2]};
  EXPECT_FALSE(Triage(executor_, {hang, script}, {[] { return false; }}));
}

TEST_F(ExecutorTest, TriageJoinsTheEarlierScriptsThatAFailureNeeds) {
  Plant("third-call");
  const Script script = Parse(kRemoval);
  EXPECT_FALSE(executor_.Run(script, kReused).fatal());
  EXPECT_FALSE(executor_.Run(script, kReused).fatal());
  const Outcome third = executor_.Run(script, kReused);
  ASSERT_TRUE(third.fatal());
  EXPECT_EQ(executor_.history().size(), 2 * (script.size() + 1));

  const Candidate candidate{*third.fatal(), script, executor_.history()};
  const std::optional<Finding> finding = Triage(executor_, candidate, {[] { return false; }});
  ASSERT_TRUE(finding);
  EXPECT_EQ(std::ranges::count(finding->script, Op::kRemoveAll, &Step::op), 3);
  EXPECT_EQ(finding->replays, finding->attempts);
}

TEST(WatchdogTest, TimeWithoutACoreIsNoHang) {
  const pid_t child = fork();
  if (child == 0) {
    while (true) pause();
  }
  const Capture output;
  Watchdog watchdog(child, output);
  const auto stuck_within = [&](int samples) {
    for (; samples > 0; --samples, usleep(1000)) {
      if (watchdog.IsStuck(0, std::chrono::milliseconds(10))) return true;
    }
    return false;
  };
  kill(child, SIGSTOP);
  waitpid(child, nullptr, WUNTRACED);
  EXPECT_FALSE(stuck_within(50));
  kill(child, SIGCONT);
  EXPECT_TRUE(stuck_within(10'000));

  constexpr std::string_view kReport = "==1==ERROR: AddressSanitizer: heap-use-after-free";
  EXPECT_GT(write(output.descriptor(), kReport.data(), kReport.size()), 0);
  EXPECT_FALSE(stuck_within(50));
  kill(child, SIGKILL);
  Reap(child);
}

}  // namespace
}  // namespace objcfuzz
