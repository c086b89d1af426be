// What the generator reaches, and where the shrinker ends.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "script/churn.h"
#include "script/fuzzer_moves.h"
#include "script/generator.h"
#include "script/members.h"
#include "script/shrink.h"
#include "script/text.h"

namespace objcfuzz {
namespace {

std::vector<Script> Generated(std::string_view target, size_t count,
                              Features features = Features::All()) {
  FuzzerMoves moves(*FindTarget(target), features);
  Random random(1);
  std::vector<Script> scripts(count);
  for (Script& script : scripts) moves.Generate(random, script);
  return scripts;
}

// Whether the script has the pattern's steps in order, on the same objects and names as each other.
// Modes, counts and the members that the pattern leaves out do not matter.
bool Embeds(std::span<const Step> script, std::span<const Step> pattern,
            const std::map<std::pair<std::string_view, uint32_t>, uint32_t>& bound = {}) {
  if (pattern.empty()) return true;
  const Step& wanted = pattern[0];
  for (size_t index = 0; index < script.size(); ++index) {
    const Step& step = script[index];
    if (step.op != wanted.op || step.depth != wanted.depth || (wanted.members & ~step.members))
      continue;
    auto more = bound;
    const auto agrees = [&](const Operand& operand) {
      if (operand.form > Operand::Form::kName) return true;
      const uint32_t variable = operand.Read(wanted);
      const uint32_t value = operand.Read(step);
      if (operand.form == Operand::Form::kReference) {
        if (Ref::FromBits(variable).is_built_in()) return true;
        if (Ref::FromBits(variable).kind() != Ref::FromBits(value).kind()) return false;
      }
      return more.emplace(std::pair(operand.prefix, variable), value).first->second == value;
    };
    if (std::ranges::all_of(OperationOf(step.op).operands, agrees) &&
        Embeds(script.subspan(index + 1), pattern.subspan(1), more)) {
      return true;
    }
  }
  return false;
}

TEST(Generator, ReachesEveryOperation) {
  std::set<Op> missing;
  for (const Operation& operation : Operations()) missing.insert(operation.op);
  missing.erase(Op::kNextScript);
  // The costliest operations are drawn seldom.
  for (int scripts = 300; scripts <= 30000 && !missing.empty(); scripts *= 10) {
    for (const Target& target : Targets()) {
      for (const Script& script : Generated(target.name, scripts)) {
        for (const Step& step : script) missing.erase(step.op);
      }
    }
  }
  for (const Op op : missing) ADD_FAILURE() << OperationOf(op).name;
}

TEST(Generator, ReachesEveryWord) {
  Generator generator(*FindTarget("mixed"), Features::All());
  Random random(1);
  for (const Operation& operation : Operations()) {
    for (const Operand& operand : operation.operands) {
      if (!operand.is_optional()) continue;
      const bool is_choice = operand.form == Operand::Form::kChoice;
      uint64_t seen = 0;
      for (int i = 0; i < 3000; ++i) {
        generator.Start(random, {}, 0);
        const uint32_t value = generator.DrawOperand(operand, {.op = operation.op});
        seen |= is_choice ? uint64_t{1} << value : value;
      }
      EXPECT_EQ(seen,
                is_choice ? (uint64_t{1} << operand.words.size()) - 1 : operand.allowed_members)
          << operation.name;
    }
  }
}

TEST(Generator, ReachesNamedShapesInOneScriptOfFiveHundred) {
  const std::pair<std::string_view, std::string_view> shapes[] = {
      {"associations", "on_dealloc o2 { get o1 k1 }; set o1 k1 o2; release o2"},
      {"associations", "o1 = construct Root a1; release o1; o2 = construct Root a1; get o2 k1"},
      {"categories", "lookup A m1; category A -m2; lookup A m1"},
      {"classes", "B = class A; lookup B m1; add_method A m1"},
      {"loading", "image { A = class Root +load; category A +load }"},
      {"accessors", "set_property o1 s1 o2; release o2; set_property o1 s1 o2"},
      {"weak", "weak_store w1 o1; release o1; weak_load w1"},
      {"encodings", "layout { struct { scalar char; array 2 { union { } } } }"},
      {"mixed", "weak_store w1 o1; set o1 k1 o2"},
  };
  for (const auto& [target, shape] : shapes) {
    const Script pattern = ParseText(shape).script;
    const auto embeds = [&](const Script& script) { return Embeds(script, pattern); };
    EXPECT_GE(std::ranges::count_if(Generated(target, 2000), embeds), 4) << shape;
  }
}

TEST(Generator, KeepsToWhatARuntimeHas) {
  const Features features{Feature::kAssociations, Feature::kDynamicRoots, Feature::kTypeLayout};
  for (const Target& target : Targets()) {
    for (const Script& script : Generated(target.name, 50, features)) {
      for (const Step& step : script)
        ASSERT_FALSE(MissingFeature(step, features)) << PrintStep(step);
    }
  }
}

TEST(Generator, EndsOnARuntimeThatLacksTheWholeTarget) {
  EXPECT_FALSE(Generated("encodings", 1, {})[0].empty());
}

TEST(Generator, DependsOnlyOnItsSeed) {
  EXPECT_TRUE(Generated("mixed", 20) == Generated("mixed", 20));
}

TEST(Churn, WearsOneOwnerOrReplacesWhatItLetsGo) {
  const Script opening =
      ParseText("o1 = new Root; o2 = new Custom; set o1 k1 o2; set o1 k1 nil; release o2").script;
  Random random(1);
  Churn churn;
  size_t most_objects = 0;
  ptrdiff_t most_sets = 0;
  for (int round = 0; round < 20; ++round) {
    Script script = opening;
    churn.Apply(random, script, 600);
    std::set<Ref> held;
    std::set<Ref> made;
    for (const Step& step : script) {
      if (step.op == Op::kNew) {
        ASSERT_TRUE(made.insert(step.target).second);
        held.insert(step.target);
      }
      ASSERT_TRUE(held.contains(step.target) &&
                  (!step.value.is_instance() || held.contains(step.value)));
      if (step.op == Op::kRelease) held.erase(step.target);
    }
    most_objects = std::max(most_objects, made.size());
    most_sets = std::max(most_sets, std::ranges::count(script, Op::kSet, &Step::op));
  }
  EXPECT_GT(most_objects, 100);
  EXPECT_GT(most_sets, 512);
}

std::string Shrunk(const Script& script, const std::function<bool(const Script&)>& fails) {
  return PrintSteps(Shrink(
      script,
      [&](const Script& candidate) {
        return fails(candidate) ? std::optional(candidate) : std::nullopt;
      },
      std::chrono::steady_clock::time_point::max()));
}

TEST(Shrinker, EndsAtTheSameScriptFromEveryStart) {
  const std::pair<std::string_view, std::string_view> smallest[] = {
      {"weak", "o1 = new Root\nweak_store w1 o1\nweak_load w1\n"},
      {"categories", "category A -m2 +m1\nlookup A m1\n"},
  };
  for (const auto& [target, text] : smallest) {
    const Script pattern = ParseText(text).script;
    const auto fails = [&](const Script& script) { return Embeds(script, pattern); };
    int starts = 0;
    for (const Script& script : Generated(target, 2000)) {
      if (starts == 5 || !fails(script)) continue;
      ++starts;
      EXPECT_EQ(Shrunk(script, fails), text);
    }
    EXPECT_EQ(starts, 5) << text;
  }
}

std::string WidelyShrunk(std::string_view text, const std::function<bool(const Script&)>& fails) {
  const FirstToFail first_to_fail = [&](std::span<const Script> scripts) -> std::optional<Failed> {
    const auto failed = std::ranges::find_if(scripts, fails);
    if (failed == scripts.end()) return std::nullopt;
    return Failed{static_cast<size_t>(failed - scripts.begin()), *failed};
  };
  return PrintSteps(Shrink(ParseText(text).script, first_to_fail, Search::kWide));
}

TEST(Shrinker, AWideSearchEndsAtOneScriptFromDifferentCalls) {
  const std::array ways = {
      ParseText("A = class Root -m1; category A -m1; lookup A m1").script,
      ParseText("A = class Root -m1; category A -m1; replace_method A m1").script,
      ParseText("A = class Root +m1; category A +m1; send A m1").script};
  const auto shadows_a_method = [&](const Script& script) {
    return std::ranges::any_of(ways, [&](const Script& way) { return Embeds(script, way); });
  };
  const std::string end =
      WidelyShrunk("A = class Root +m1; category A +m1; send A m1", shadows_a_method);
  EXPECT_EQ(end, "A = class Root -m1\ncategory A -m1\nreplace_method A m1\n");
  EXPECT_EQ(WidelyShrunk("A = class Root -m1 -m2; category A -m1; lookup A m1", shadows_a_method),
            end);
}

TEST(Shrinker, FoldsRepeatedStepsIntoOne) {
  Script script = ParseText("o1 = new Root").script;
  script.resize(400, {.op = Op::kRetain, .target = script[0].target});
  const auto overflows = [](const Script& steps) {
    int retains = 0;
    for (const Step& step : steps)
      retains += step.op == Op::kRetainMany ? step.count : step.op == Op::kRetain;
    return retains > 255;
  };
  EXPECT_EQ(Shrunk(script, overflows), "retain_many o1 256\n");
}

TEST(Shrinker, PrefersTheOverrideThatKnownFindingsOfVersion1Name) {
  const auto overrides_release = [](const Script& script) {
    return std::ranges::any_of(script, [](const Step& step) {
      return step.op == Op::kClass &&
             (step.members & (member::kOverridesRetain | member::kOverridesRelease)) != 0;
    });
  };
  EXPECT_EQ(Shrunk(ParseText("A = class Root overrides_release").script, overrides_release),
            "A = class Root overrides_retain\n");
}

TEST(Shrinker, TakesTypesApart) {
  const auto has_array_in_struct = [](const Script& script) {
    return std::ranges::adjacent_find(script, [](const Step& outer, const Step& inner) {
             return outer.op == Op::kStruct && inner.op == Op::kArray && inner.depth > outer.depth;
           }) != script.end();
  };
  const Script script = ParseText(
                            "layout { scalar int; pointer const { union { scalar char\n"
                            "struct anonymous { array 9 { scalar double }; scalar int } } } }")
                            .script;
  EXPECT_EQ(Shrunk(script, has_array_in_struct), "layout {\n  struct {\n    array 1 { }\n  }\n}\n");
}

TEST(Shrinker, FindsTheEdgeOfACount) {
  const Script script = ParseText("pool_push; retain_many o7 1000; release o7").script;
  EXPECT_EQ(Shrunk(script,
                   [](const Script& steps) {
                     return std::ranges::any_of(steps,
                                                [](const Step& it) { return it.count > 256; });
                   }),
            "retain_many o1 257\n");
}

// Without its first step the script fails in another way, and that failure needs only one step.
TEST(Shrinker, NeverSlidesToAnotherFailure) {
  const Script wanted = ParseText("pool_push; remove_all o1; pool_pop 1").script;
  const auto failure = [&](const Script& script) {
    if (Embeds(script, wanted)) return "wanted";
    return Embeds(script, std::span(wanted).last(1)) ? "other" : "none";
  };
  const Script start = ParseText("pool_push; get o4 k2; remove_all o4; pool_pop 2").script;
  EXPECT_EQ(Shrunk(start, [&](const Script& it) { return failure(it) == std::string("wanted"); }),
            PrintSteps(wanted));
}

TEST(Shrinker, StopsAtItsDeadline) {
  const Script script = Generated("mixed", 1)[0];
  int runs = 0;
  const StillFails always = [&](const Script& candidate) {
    ++runs;
    return candidate;
  };
  EXPECT_TRUE(Shrink(script, always, std::chrono::steady_clock::now()) == script);
  EXPECT_LE(runs, 1);
}

}  // namespace
}  // namespace objcfuzz
