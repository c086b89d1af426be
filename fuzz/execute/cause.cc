#include "execute/cause.h"

#include <algorithm>
#include <set>

#include "execute/ingredients.h"

namespace objcfuzz {
namespace {

using namespace ingredient;

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Nearly every failure in its area has one of these, so they say nothing about the cause.
bool IsCommonplace(std::string_view ingredient) {
  return IsAmong(ingredient, {"set", "set_property", "weak_store", "category", kMethodChange,
                              "remove_all", "autorelease", "construct", "next_script"});
}

// These tell causes apart, but several causes may share one.
bool IsBroad(std::string_view ingredient) {
  return ingredient.starts_with("on_") ||
         IsAmong(ingredient, {kUnmessagedClass, kQualifier, kThreads, "union"});
}

// The part of the object model that a failure is about. Most faults stay within one.
enum class Aspect : uint8_t { kOwnRule, kGraph, kMethods, kReferences, kMetadata, kTypes };

Aspect AspectOfCall(Op op) {
  if (op == Op::kGraph) return Aspect::kGraph;
  if (op >= Op::kAddMethod && op <= Op::kSendMany) return Aspect::kMethods;
  if (op >= Op::kAddProtocol && op <= Op::kListProperties) return Aspect::kMetadata;
  if (op == Op::kLayout || op == Op::kSignature) return Aspect::kTypes;
  const bool is_on_objects = (op >= Op::kNew && op <= Op::kCopyReturns) ||
                             (op >= Op::kSetProperty && op <= Op::kWeakCrowd) ||
                             op == Op::kParallel;
  return is_on_objects ? Aspect::kReferences : Aspect::kOwnRule;
}

// Which of these a wrong lookup is called depends only on what else the script did.
bool IsWrongLookup(const Failure& failure) {
  return IsAmong(failure.symptom, {"stale method", "wrong method", "method not found",
                                   "stray method", "hidden method won", "wrong former function"});
}

Aspect AspectOf(const Failure& failure) {
  if (!failure.rule) return AspectOfCall(failure.call.op);
  // Any call may send a message, and any message may initialize its class.
  if (IsWrongLookup(failure) || failure.symptom.find("+initialize") != std::string::npos)
    return Aspect::kMethods;
  const std::string_view id = InfoOf(*failure.rule).id;
  const bool is_about_callbacks =
      id.starts_with("LOAD") || id == "LIFE-04" || id == "LIFE-10" ||
      IsAmong(failure.symptom, {"same value retained again", "wrong copy message"});
  return is_about_callbacks ? Aspect::kOwnRule : AspectOfCall(failure.call.op);
}

bool HaveOneAspect(const Failure& first, const Failure& second) {
  if (AspectOf(first) != AspectOf(second)) return false;
  return AspectOf(first) != Aspect::kOwnRule ||
         (first.rule == second.rule && (first.rule || first.call.op == second.call.op));
}

// Whether a bad pointer crashes, spins, is handed out or is caught depends on the build.
bool IsDeath(const Failure& failure) {
  if (!failure.rule) return failure.kind != FailureKind::kLeak;
  return IsAmong(failure.symptom, {"not nil", "result is not alive", "message to a dead object"});
}

// For two failures with one aspect.
bool HaveOneManner(const Failure& first, const Failure& second) {
  if (IsDeath(first) || IsDeath(second)) return IsDeath(first) && IsDeath(second);
  if (IsWrongLookup(first)) return IsWrongLookup(second);
  // Adding a protocol or property starts with a search for it.
  if (AspectOf(first) == Aspect::kMetadata && IsDifference(first)) return first.rule == second.rule;
  // These two are about one skipped callback, whichever call should have made it.
  return first.symptom == second.symptom || first.rule == Rule::kLife04 ||
         first.rule == Rule::kLife10;
}

// The rules on which of a class's own definitions wins are broken together.
std::optional<Rule> DepartureOf(const Failure& failure) {
  const std::optional<Rule> rule = ReportedRule(failure);
  return rule == Rule::kCat04 || rule == Rule::kCat23 ? Rule::kCat03 : rule;
}

bool Needs(const Failure& failure, std::string_view ingredient) {
  return std::ranges::find(failure.ingredients, ingredient) != failure.ingredients.end();
}

bool NeedsAllOf(const Failure& other, const Failure& simpler) {
  return std::ranges::all_of(simpler.ingredients, [&](std::string_view ingredient) {
    if (Needs(other, ingredient)) return true;
    if (ingredient == kUnmessagedClass) return Needs(other, "on_initialize");
    // A metaclass's wrong links do harm whether or not a script names it.
    return ingredient == kMetaclassAsObject && AspectOf(simpler) == Aspect::kGraph &&
           simpler.ingredients.size() > 1;
  });
}

// Whether its ingredients are so rare together that whatever else needs them is suspect.
bool IsSpecific(const Failure& failure) {
  const std::vector<std::string>& all = failure.ingredients;
  if (Needs(failure, kUnmessagedClass) && !Needs(failure, kThreads) && all.size() > 1) return true;
  return std::ranges::any_of(
      all, [](std::string_view each) { return !IsCommonplace(each) && !IsBroad(each); });
}

// Whatever a hook does relies on one of these, so that link says little about the cause.
bool ReliesOnlyOnItsHook(const Failure& failure) {
  return failure.relies_on != failure.rule &&
         (failure.relies_on == Rule::kLoad08 || failure.relies_on == Rule::kClass17);
}

bool ExplainsDifference(const Failure& simpler, const Failure& other) {
  if (!IsDifference(other)) return false;
  if (DepartureOf(simpler) != DepartureOf(other)) {
    // A failure names only the last rule that its script relied on.
    return simpler.relies_on && other.relies_on && IsSpecific(simpler) &&
           NeedsAllOf(other, simpler) && HaveOneAspect(simpler, other);
  }
  const bool is_consequence = (simpler.relies_on || other.relies_on) &&
                              !ReliesOnlyOnItsHook(simpler) && !ReliesOnlyOnItsHook(other);
  return is_consequence || (HaveOneAspect(simpler, other) && HaveOneManner(simpler, other));
}

size_t CountTelling(const Failure& failure) {
  return failure.ingredients.size() - std::ranges::count_if(failure.ingredients, IsCommonplace);
}

}  // namespace

void FindIngredients(ScriptExecutor& executor, const Script& script, Failure& failure) {
  std::set<std::string_view> found = WrittenIngredients(script);
  // Being unmessaged takes no step, so only an experiment shows whether it matters. The first
  // messages would use up these hooks, and so prove nothing.
  const bool can_tell = !found.contains("on_initialize") && !found.contains("on_resolve");
  const Script greeted = WithoutIngredient(script, kUnmessagedClass);
  if (can_tell && greeted.size() > script.size() && greeted.size() <= kMaxSteps) {
    const Outcome outcome =
        executor.Run(greeted, {.check_leaks = failure.kind == FailureKind::kLeak});
    const bool persists = std::ranges::any_of(outcome.failures, [&](const Failure& other) {
      const bool is_alike = other.call == failure.call && HaveOneAspect(failure, other) &&
                            HaveOneManner(failure, other);
      return is_alike || SameIdentity(other, failure);
    });
    if (!persists) found.insert(kUnmessagedClass);
  }
  failure.ingredients.assign(found.begin(), found.end());
}

bool Explains(const Failure& simpler, const Failure& other) {
  if (IsDifference(simpler)) return ExplainsDifference(simpler, other);
  if (!NeedsAllOf(other, simpler)) return false;
  // Everything else stands on the class graph.
  if (AspectOf(simpler) == Aspect::kGraph && IsSpecific(simpler)) return true;
  if (!HaveOneAspect(simpler, other)) return false;
  if (IsSpecific(simpler)) return true;
  // How a race ends depends on the schedule.
  if (Needs(simpler, kThreads) && simpler.ingredients == other.ingredients) return true;
  if (!HaveOneManner(simpler, other)) return false;
  // A memory error often needs unrelated steps, just to shape the heap.
  if (IsDeath(simpler)) return true;
  return !other.relies_on && CountTelling(simpler) == CountTelling(other);
}

bool SeemsExplained(ScriptExecutor& executor, Candidate& candidate,
                    std::span<const Failure> causes) {
  const auto survives_without = [&](std::string_view ingredient) {
    if (IsCommonplace(ingredient)) return false;
    const Script script = WithoutIngredient(candidate.script, ingredient);
    if (script.size() > kMaxSteps) return false;
    const Outcome outcome = executor.Run(script, {.hang_limit = kQuickHangLimit});
    const Failure* failure = outcome.Find(candidate.failure);
    if (!failure || !IsAsBad(*failure, candidate.failure)) return false;
    candidate = CanonicalCandidate(*failure, script, outcome);
    return true;
  };
  bool may_be_unmessaged = true;
  for (const Failure& cause : causes) {
    std::set<std::string_view> present = WrittenIngredients(candidate.script);
    if (may_be_unmessaged) present.insert(kUnmessagedClass);
    Failure supposed = candidate.failure;
    supposed.ingredients = cause.ingredients;
    const auto is_present = [&](std::string_view each) { return present.contains(each); };
    if (!std::ranges::all_of(cause.ingredients, is_present) || !Explains(cause, supposed)) continue;
    const auto needless = std::ranges::find_if(cause.ingredients, survives_without);
    if (needless == cause.ingredients.end()) return true;
    may_be_unmessaged = may_be_unmessaged && *needless != kUnmessagedClass;
  }
  return false;
}

}  // namespace objcfuzz
