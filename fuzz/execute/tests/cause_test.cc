#include "execute/cause.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "execute/ingredients.h"

namespace objcfuzz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Gives the same failures for every script.
class FixedExecutor final : public ScriptExecutor {
 public:
  explicit FixedExecutor(std::vector<Failure> failures) : failures_(std::move(failures)) {}

  Outcome Run(const Script& /*script*/, const ExecuteOptions& /*options*/,
              const VariableNames& /*names*/) override {
    return {.failures = failures_};
  }

 private:
  std::vector<Failure> failures_;
};

using Ingredients = std::vector<std::string>;

Failure Mismatch(Rule rule, const char* symptom, Op op, Ingredients ingredients = {},
                 std::optional<Rule> relies_on = std::nullopt) {
  std::ranges::sort(ingredients);
  return {.rule = rule,
          .relies_on = relies_on,
          .symptom = symptom,
          .call = {.op = op},
          .ingredients = std::move(ingredients)};
}

Failure Death(FailureKind kind, Op op, Ingredients ingredients) {
  std::ranges::sort(ingredients);
  return {.kind = kind, .call = {.op = op}, .ingredients = std::move(ingredients)};
}

Ingredients IngredientsOf(const char* text, bool survives_first_messages = true) {
  Failure failure = Mismatch(Rule::kClass09, "method not found", Op::kLookup);
  FixedExecutor executor(std::vector<Failure>(survives_first_messages ? 1 : 0, failure));
  FindIngredients(executor, ParseText(text).script, failure);
  return failure.ingredients;
}

constexpr const char* kUnmessaged = "an unmessaged class";

TEST(IngredientsTest, LeaveOutWhatOnlyProvidesOrReads) {
  EXPECT_THAT(IngredientsOf("A = class Root -m1 +load cxx\no = new A\nadd_property A p1\n"
                            "pool_push\nsend o m1\nrelease o\nlayout { scalar int }\n"),
              IsEmpty());
}

TEST(IngredientsTest, AreTheSameForABulkStepAndItsParts) {
  EXPECT_EQ(IngredientsOf("crowd Root 3 nil\nweak_crowd\n"),
            IngredientsOf("o = new Root\nset o k1 nil\nweak_store w1 o\n"));
}

TEST(IngredientsTest, CanEachBeTakenOutWithoutLosingAClass) {
  const Script script = ParseText(
                            "A = class nil resolver\nB = allocate_class A\no = new A\n"
                            "on_dealloc o { retain_release o }\nset o k1 tagged1\ndispose nil\n")
                            .script;
  const std::set<std::string_view> all = WrittenIngredients(script);
  ASSERT_EQ(all.size(), 8);
  for (const std::string_view each : all) {
    const Script rest = WithoutIngredient(script, each);
    EXPECT_FALSE(WrittenIngredients(rest).contains(each)) << each;
    EXPECT_EQ(rest[0].target, script[0].target) << each;
    EXPECT_EQ(rest[1].target, script[1].target) << each;
  }
}

TEST(IngredientsTest, NameUnusualOperands) {
  EXPECT_THAT(IngredientsOf("dispose nil\n"), ElementsAre("a nil subject"));
  EXPECT_THAT(IngredientsOf("A = class nil\nretain A.meta\n"),
              ElementsAre("a metaclass as an object", "a root class"));
  EXPECT_THAT(IngredientsOf("layout { scalar int128 const }\n"),
              ElementsAre("a qualifier", "int128"));
  EXPECT_THAT(IngredientsOf("A = allocate_class Root\n"),
              ElementsAre("an unregistered class", "dynamic_class"));
  EXPECT_THAT(IngredientsOf("A = allocate_class Root\nregister_class A\n"),
              ElementsAre("dynamic_class"));
}

TEST(IngredientsTest, IncludeAnUnmessagedClassIfFirstMessagesCureTheFailure) {
  EXPECT_THAT(IngredientsOf("A = class Root\nlookup A m1\n", false), ElementsAre(kUnmessaged));
}

TEST(IngredientsTest, DoNotMistakeAUsedUpHookForACure) {
  EXPECT_THAT(IngredientsOf("A = class Root\non_resolve A { }\nsend A m1\n", false),
              ElementsAre("on_resolve"));
}

TEST(ExplainsTest, ARareIngredientCoversItsWholeAspectAndNoOther) {
  const Failure lost = Mismatch(Rule::kClass34, "method not found", Op::kSend, {"set_superclass"});
  EXPECT_TRUE(Explains(lost, Mismatch(Rule::kClass13, "wrong former function", Op::kReplaceMethod,
                                      {"a method change", "set_superclass"})));
  EXPECT_TRUE(
      Explains(lost, Mismatch(Rule::kClass34, "wrong method", Op::kRelease, {"set_superclass"})));
  EXPECT_FALSE(Explains(
      lost, Mismatch(Rule::kAssoc26, "reference leaked", Op::kRelease, {"set", "set_superclass"})));
  EXPECT_FALSE(Explains(lost, Mismatch(Rule::kClass34, "method not found", Op::kSend)));
}

TEST(ExplainsTest, ACommonIngredientCoversOnlyTheSameManner) {
  const Failure stale = Mismatch(Rule::kClass14, "stale method", Op::kSend, {"a method change"});
  EXPECT_TRUE(Explains(stale, Mismatch(Rule::kClass15, "wrong method", Op::kLookup,
                                       {"a method change", "category"})));
  EXPECT_FALSE(Explains(stale, Mismatch(Rule::kClass13, "inherited method replaced",
                                        Op::kReplaceMethod, {"a method change"})));
  EXPECT_FALSE(Explains(stale, Mismatch(Rule::kClass14, "stale method", Op::kSend,
                                        {"a method change", kUnmessaged})));
}

TEST(ExplainsTest, AWrongAnswerDoesNotHideACrashWithTheSameBroadIngredient) {
  EXPECT_FALSE(Explains(Mismatch(Rule::kClass11, "method not found", Op::kResponds, {kUnmessaged}),
                        Death(FailureKind::kCrash, Op::kLookup, {kUnmessaged})));
}

TEST(ExplainsTest, ABadPointerIsOneCauseInEveryBuild) {
  const Ingredients needs = {"set", "weak_store"};
  const Failure crash = Death(FailureKind::kCrash, Op::kWeakLoad, needs);
  const Failure report = Death(FailureKind::kSanitizer, Op::kWeakLoad, needs);
  EXPECT_TRUE(Explains(crash, report));
  EXPECT_TRUE(Explains(report, crash));
  EXPECT_TRUE(Explains(crash, Mismatch(Rule::kLife13, "not nil", Op::kWeakLoad,
                                       {"set", "set_class", "weak_store"})));
}

TEST(ExplainsTest, ARaceOfTheSameCallsIsOneCauseHoweverItEnds) {
  const Failure race = Mismatch(Rule::kThread01, "no legal order", Op::kGet, {"set", "threads"});
  EXPECT_TRUE(Explains(race, Death(FailureKind::kCrash, Op::kSet, {"set", "threads"})));
  EXPECT_FALSE(
      Explains(race, Death(FailureKind::kCrash, Op::kSet, {"remove_all", "set", "threads"})));
}

TEST(ExplainsTest, ABrokenClassGraphCoversEveryAspect) {
  EXPECT_TRUE(Explains(Mismatch(Rule::kClass01, "wrong isa", Op::kGraph, {"a root class"}),
                       Death(FailureKind::kCrash, Op::kRelease, {"a root class"})));
}

TEST(ExplainsTest, ADifferenceCoversItsConsequencesButNoFinding) {
  const Failure hidden = Mismatch(Rule::kCat03, "hidden method won", Op::kSend, {"category"});
  EXPECT_TRUE(Explains(hidden, Mismatch(Rule::kCat04, "stale method", Op::kSend, {"category"})));
  EXPECT_TRUE(Explains(
      hidden, Mismatch(Rule::kCat12, "wrong methods", Op::kListMethods, {}, Rule::kCat23)));
  EXPECT_FALSE(Explains(hidden, Mismatch(Rule::kCat09, "stale method", Op::kSend, {"category"})));
}

TEST(ExplainsTest, ALaterRelianceDoesNotDisguiseARareIngredient) {
  const Failure tagged = Mismatch(Rule::kAssoc08, "reference lost", Op::kSet,
                                  {"a tagged pointer", "set"}, Rule::kAssoc21);
  Failure other = Mismatch(Rule::kAssoc10, "reference lost", Op::kSet,
                           {"a tagged pointer", "on_dealloc", "set"}, Rule::kAssoc29);
  EXPECT_TRUE(Explains(tagged, other));
  other.ingredients = {"on_dealloc", "set"};
  EXPECT_FALSE(Explains(tagged, other));
  EXPECT_FALSE(Explains(
      Mismatch(Rule::kAssoc26, "reference lost", Op::kRelease, {"on_dealloc", "set"}), other));
}

TEST(ExplainsTest, TwoDeparturesFromOneRuleStayApart) {
  EXPECT_FALSE(Explains(Mismatch(Rule::kClass26, "superclass's name refused", Op::kAddIvar),
                        Mismatch(Rule::kClass26, "ivar added to a finished class", Op::kAddIvar)));
  EXPECT_FALSE(Explains(Mismatch(Rule::kCat01, "method not found", Op::kSend, {}, Rule::kLoad08),
                        Mismatch(Rule::kLoad04, "+load ran again", Op::kImage, {}, Rule::kLoad08)));
}

}  // namespace
}  // namespace objcfuzz
