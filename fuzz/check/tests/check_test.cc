// The runner and the oracle together, on objcref in this process.
#include <gmock/gmock.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "check/runner.h"
#include "script/fuzzer_moves.h"
#include "subject/subject.h"
#include "subject/tests/test_runtimes.h"

namespace objcfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Session final : RunObserver {
  void Run(const Script& next, const RunOptions& options = {}) {
    script = next;
    skips.clear();
    trace.clear();
    runner.Run(script, options);
  }
  void Run(std::string_view text) { Run(ParseText(text).script, {.trace = true}); }

  void OnViolation(const Violation& violation) override {
    ADD_FAILURE() << InfoOf(violation.rule).id << ": expected " << violation.expected << ", got "
                  << violation.actual << ", at step " << progress->step << " of\n"
                  << PrintText(script);
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }
  void OnSkipped(uint32_t step, std::string_view reason) override {
    skips.push_back(std::to_string(step) + ": " + std::string(reason));
  }
  void OnTrace(int /*depth*/, std::string_view line) override { trace.append(line).append("; "); }

  uint64_t CountOf(Op op) const { return progress->operation_counts[static_cast<size_t>(op)]; }

  std::unique_ptr<Subject> subject = OpenSubject(TestLibraryOf("objcref"), "");
  std::unique_ptr<Progress> progress = std::make_unique<Progress>();
  Script script;
  std::vector<std::string> skips;
  std::string trace;
  Runner runner{*subject, *progress, *this};
};

// A process can have only one.
Session& TheSession() {
  static auto* const session = new Session;
  return *session;
}

std::vector<std::string_view> Unexercised(const Session& session) {
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : Rules()) {
    const uint64_t count = session.progress->rule_counts[static_cast<size_t>(rule.rule)];
    if (rule.checked_by == "oracle" && count == 0) names.push_back(rule.id);
  }
  for (const Operation& operation : Operations()) {
    if (operation.areas != 0 && session.CountOf(operation.op) == 0) names.push_back(operation.name);
  }
  return names;
}

TEST(Runner, ExercisesEveryOperationAndEveryRuleOfTheOracle) {
  Session& session = TheSession();
  session.progress->rule_counts = {};
  session.progress->operation_counts = {};
  Random random(1);
  Script script;
  for (const Target& target : Targets()) {
    FuzzerMoves moves(target, session.subject->features());
    for (int left = target.threading ? 50 : 8000; left > 0; --left) {
      moves.Generate(random, script);
      session.Run(script);
    }
  }
  // The few that take a longer search than this must have a seed.
  EXPECT_THAT(Unexercised(session), testing::SizeIs(testing::Le(4)));
  for (const Target& target : Targets()) {
    if (target.threading == Threading::kFree) continue;
    for (const auto& file :
         std::filesystem::directory_iterator(OBJCFUZZ_CORPUS "/" + std::string(target.name))) {
      std::ostringstream text;
      text << std::ifstream(file.path()).rdbuf();
      session.Run(text.str());
      EXPECT_THAT(session.skips, IsEmpty()) << file;
    }
  }
  EXPECT_THAT(Unexercised(session), IsEmpty());
}

TEST(Runner, RunsAHookInsideItsCallback) {
  Session& session = TheSession();
  session.Run(
      "o1 = new Root; o2 = new Root; on_dealloc o2 { get o1 k1 }; set o1 k1 o2 retain; release o2;"
      "set o1 k1 nil");
  EXPECT_THAT(session.skips, IsEmpty());
  EXPECT_THAT(session.trace, testing::HasSubstr("set o1 k1 nil; [o2 dealloc]; on_dealloc o2; "
                                                "get o1 k1; -> nil; tear down o2; "));
}

TEST(Runner, SkipsWhatIsUndefinedAndDoesNotCountIt) {
  Session& session = TheSession();
  const uint64_t releases = session.CountOf(Op::kRelease);
  session.Run("o1 = new Root; release o1; release o1; layout { scalar int; struct {} }");
  EXPECT_THAT(session.skips,
              ElementsAre("2: the object is dead", "5: only a pointee can be opaque"));
  EXPECT_EQ(session.CountOf(Op::kRelease), releases + 1);
}

TEST(Runner, CountsABulkStepOnce) {
  Session& session = TheSession();
  const uint64_t sets = session.CountOf(Op::kSet) + session.CountOf(Op::kSetMany);
  session.Run("o1 = new Root; set_many o1 100 o1 retain");
  EXPECT_EQ(session.CountOf(Op::kSet) + session.CountOf(Op::kSetMany), sets + 1);
}

TEST(Runner, EndsEveryObjectEvenInACycle) {
  Session& session = TheSession();
  session.Run("o1 = new Root; o2 = new Custom; set o1 k1 o2 retain; set_property o2 s1 o1");
  EXPECT_THAT(session.trace, testing::AllOf(testing::HasSubstr("[o1 dealloc]"),
                                            testing::HasSubstr("[o2 dealloc]")));
}

TEST(Runner, ForgetsAScriptsClasses) {
  Session& session = TheSession();
  session.Run("A = class Root -m1; B = dynamic_class A; next_script; find_class A; B = class nil");
  EXPECT_THAT(session.skips, IsEmpty());
  EXPECT_THAT(session.trace, testing::HasSubstr("find_class A; -> nil"));
}

}  // namespace
}  // namespace objcfuzz
