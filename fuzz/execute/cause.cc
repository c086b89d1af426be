#include "execute/cause.h"

#include <algorithm>
#include <bit>
#include <set>

#include "script/operands.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kUnmessagedClass = "an unmessaged class";
constexpr std::string_view kUnregisteredClass = "an unregistered class";
constexpr std::string_view kMetaclassAsObject = "a metaclass as an object";
constexpr std::string_view kMethodChange = "a method change";
constexpr std::string_view kAcquireHook = "on_retain or on_copy";
constexpr std::string_view kThreads = "threads";
constexpr std::string_view kQualifier = "a qualifier";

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

// Empty for a step that only provides things, ends them, or looks at them.
std::string_view IngredientOf(Op op) {
  switch (op) {
    case Op::kSet:
    case Op::kSetMany:
    case Op::kOwnMany:
    case Op::kCrowd:
      return OperationOf(Op::kSet).name;
    case Op::kSetProperty:
    case Op::kStoreStrong:
      return OperationOf(Op::kSetProperty).name;
    case Op::kWeakStore:
    case Op::kWeakMany:
    case Op::kWeakCrowd:
      return OperationOf(Op::kWeakStore).name;
    case Op::kAutorelease:
    case Op::kAutoreleaseMany:
      return OperationOf(Op::kAutorelease).name;
    case Op::kCategory:
    case Op::kCategoryMany:
      return OperationOf(Op::kCategory).name;
    case Op::kDynamicClass:
    case Op::kAllocateClass:
      return OperationOf(Op::kDynamicClass).name;
    case Op::kAddMethod:
    case Op::kAddMany:
    case Op::kReplaceMethod:
    case Op::kSetImplementation:
    case Op::kExchange:
      return kMethodChange;
    case Op::kOnRetain:
    case Op::kOnCopy:
      return kAcquireHook;
    case Op::kParallel:
      return kThreads;
    case Op::kCopyShared:
    case Op::kConstruct:
    case Op::kClone:
    case Op::kRetainMany:
    case Op::kSetClass:
    case Op::kSyncEnter:
    case Op::kRemoveAll:
    case Op::kCopyReturns:
    case Op::kOnDealloc:
    case Op::kOnDestruct:
    case Op::kOnLoad:
    case Op::kOnInitialize:
    case Op::kOnResolve:
    case Op::kDisposeClass:
    case Op::kDuplicateClass:
    case Op::kSetSuperclass:
    case Op::kMissingClass:
    case Op::kWeakCopy:
    case Op::kWeakMove:
    case Op::kUnion:
    case Op::kNextScript:
      return OperationOf(op).name;
    default:
      return {};
  }
}

// What is unusual about the things that a step works on.
void AddOperandIngredients(const Step& step, std::set<std::string_view>& found) {
  if (DefinesRootClass(step)) found.insert("a root class");
  if (UsesMetaclassAsObject(step)) found.insert(kMetaclassAsObject);
  if (step.target.kind() == Ref::kTagged || step.value.kind() == Ref::kTagged)
    found.insert("a tagged pointer");
  const std::vector<Operand>& operands = OperationOf(step.op).operands;
  if (!step.target && !operands.empty() && (operands[0].kinds & may::kNil) &&
      operands[0].field == Operand::Field::kTarget) {
    found.insert("a nil subject");
  }
  if (IsType(step.op) && (step.members & trait::kQualifiers)) found.insert(kQualifier);
  if (step.op == Op::kScalar && operand::kScalarWords[step.mode].needs != Feature::kCore)
    found.insert(operand::kScalarWords[step.mode].text);
  if (step.op < Op::kClass || step.op > Op::kAllocateClass) return;
  constexpr uint32_t kUnusualMembers = member::kTwice | member::kResolver |
                                       member::kOverridesRetain | member::kOverridesRelease |
                                       member::kForbidsAssociations | member::kTransientName;
  for (uint32_t rest = step.members & kUnusualMembers; rest != 0; rest &= rest - 1) {
    found.insert(operand::kMemberWords[std::countr_zero(rest)].text);
  }
}

std::set<std::string_view> WrittenIngredients(const Script& script) {
  std::set<std::string_view> found;
  std::set<Ref> unregistered;
  for (const Step& step : script) {
    found.insert(IngredientOf(step.op));
    AddOperandIngredients(step, found);
    if (step.op == Op::kAllocateClass) unregistered.insert(step.target);
    if (step.op == Op::kRegisterClass) unregistered.erase(step.target);
  }
  if (!unregistered.empty()) found.insert(kUnregisteredClass);
  found.erase("");
  return found;
}

// Sends each class a first message as soon as it can take one.
Script WithFirstMessages(const Script& script) {
  Script greeted;
  for (size_t index = 0; index < script.size();) {
    const Step& step = script[index];
    const size_t end = step.op == Op::kImage ? BlockEnd(script, index) : index + 1;
    const auto steps = std::span(script).subspan(index, end - index);
    greeted.insert(greeted.end(), steps.begin(), steps.end());
    for (const Step& part : steps) {
      if (part.op != Op::kClass && part.op != Op::kDynamicClass && part.op != Op::kRegisterClass)
        continue;
      // Some runtimes set up the class side and the instance side separately.
      for (const Op op : {Op::kSend, Op::kLookup}) {
        greeted.push_back(
            {.op = op, .depth = step.depth, .target = part.target, .name = kPaddedSelectors + 1});
      }
    }
    index = end;
  }
  return greeted;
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
  const Script greeted = WithFirstMessages(script);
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

}  // namespace objcfuzz
