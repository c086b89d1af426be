// Each law notices a runtime that breaks it, without the oracle's help.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "execute/executor.h"
#include "properties/cases.h"
#include "subject/subject.h"
#include "subject/tests/test_runtimes.h"

namespace objcfuzz {
namespace {

using testing::HasSubstr;

// Runs scripts on objcref, and then tampers with what came of them.
class Liar final : public ScriptExecutor {
 public:
  using Lie = std::function<void(const Script&, Outcome&)>;
  explicit Liar(Lie lie) : lie_(std::move(lie)) {}

  Outcome Run(const Script& script, const ExecuteOptions& options,
              const VariableNames& names) override {
    static const auto subject = OpenSubject(TestLibraryOf("objcref"), "");
    static Executor executor(*subject);
    ExecuteOptions detailed = options;
    detailed.details = true;
    Outcome outcome = executor.Run(script, detailed, names);
    lie_(script, outcome);
    return outcome;
  }

 private:
  Lie lie_;
};

// Adds an answer, a death and a +load to the watched events, each time a different one.
void InventEvents(const Script& /*script*/, Outcome& outcome) {
  static int lies = 0;
  const std::string tag = std::to_string(++lies);
  outcome.trace.insert(outcome.trace.rfind("find_class C247"),
                       "-> x" + tag + "\n[x" + tag + " dealloc]\n+[Fresh load] on Fresh\n");
}

// The ruling on the first case that the law applies to.
Ruling FirstRuling(const Law& law, Laboratory& laboratory) {
  Cases cases(*FindTarget(law.target), Features::All(), &law);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Script script = cases.Opening();
    const Script command = cases.Command(script, seed, seed);
    script.insert(script.end(), command.begin(), command.end());
    cases.Close(script, seed);
    Ruling ruling = TryLaw(law, script, laboratory);
    if (ruling.kind != Ruling::kDoesNotApply) return ruling;
  }
  return {Ruling::kDoesNotApply};
}

std::string SavedScript(const std::string& report) {
  const size_t start = report.find("objcfuzz replay ") + std::strlen("objcfuzz replay ");
  std::ostringstream text;
  text << std::ifstream(report.substr(start, report.find('\n', start) - start)).rdbuf();
  return PrintSteps(ParseText(text.str()).script);
}

TEST(FolderName, FitsAFileNameAndKeepsSignaturesApart) {
  EXPECT_EQ(FolderName("CAT-04: wrong method"), "check-cat-04-wrong-method");
  const std::string many(400, 'a');
  EXPECT_LE(FolderName(many).size(), 255);
  EXPECT_NE(FolderName(many + "b"), FolderName(many + "c"));
}

TEST(Laws, HoldOnObjcrefAndFailOnALiar) {
  Liar honest([](const Script&, Outcome&) {});
  Liar liar(InventEvents);
  for (const Law& law : Laws()) {
    SCOPED_TRACE(law.name);
    std::ostringstream report;
    Laboratory sound(honest, {.strict = true, .out = "laws-out"}, report);
    EXPECT_EQ(FirstRuling(law, sound).kind, Ruling::kHolds) << report.str();
    if (!law.rule) continue;
    Laboratory lenient(liar, {.out = "laws-out"}, report);
    const bool is_contract = InfoOf(*law.rule).grade == Grade::kContract;
    EXPECT_EQ(FirstRuling(law, lenient).kind, is_contract ? Ruling::kFails : Ruling::kDiffers);
    EXPECT_EQ(lenient.findings(), is_contract ? 1 : 0);
    EXPECT_THAT(report.str(), HasSubstr(std::string(law.name)));
  }
}

TEST(Laws, ShrinkAndSaveTheirCounterexample) {
  Liar liar(InventEvents);
  std::ostringstream report;
  Laboratory laboratory(liar, {.out = "laws-out"}, report);
  const Script script =
      ParseText("o5 = new Custom; pool_push; o2 = new Root; retain o2; set o2 k3 o5 retain").script;
  ASSERT_EQ(TryLaw(Laws()[0], script, laboratory).kind, Ruling::kFails);
  EXPECT_EQ(SavedScript(report.str()), "o1 = new Root\nset o1 k1 nil\nget o1 k1\n");
}

TEST(Model, ShrinksAndSavesACrashOnce) {
  Liar liar([](const Script& script, Outcome& outcome) {
    const auto clone = std::ranges::find(script, Op::kClone, &Step::op);
    const auto step = static_cast<uint32_t>(clone - script.begin());
    if (clone == script.end() || !outcome.ran[step]) return;
    outcome.failures = {
        {.kind = FailureKind::kCrash, .symptom = "SIGSEGV", .step = step, .call = *clone}};
  });
  std::ostringstream report;
  Laboratory laboratory(liar, {.out = "laws-out"}, report);
  const Script script = ParseText("o4 = new Custom; pool_push; o2 = clone o4; retain o2").script;
  for (int i = 0; i < 2; ++i) EXPECT_EQ(TryModel(script, laboratory).kind, Ruling::kFails);
  EXPECT_EQ(laboratory.findings(), 1);
  EXPECT_EQ(SavedScript(report.str()), "o1 = new Root\no2 = clone o1\n");
}

}  // namespace
}  // namespace objcfuzz
