#include "execute/cause.h"

#include <algorithm>
#include <bit>
#include <set>

#include "script/operands.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kUnmessagedClass = "an unmessaged class";
constexpr std::string_view kMethodChange = "a method change";
constexpr std::string_view kThreads = "threads";
constexpr std::string_view kAcquireHook = "on_retain or on_copy";

// Nearly every failure in its area has one of these, so they alone say little about the cause.
bool IsCommonplace(std::string_view ingredient) {
  constexpr std::string_view kCommonplace[] = {"set",        "set_property", "weak_store",
                                               "add_method", "category",     kMethodChange,
                                               "pool_push",  kThreads};
  return std::ranges::find(kCommonplace, ingredient) != std::end(kCommonplace);
}

// Empty for a step that only provides objects and classes, ends them, or looks at them.
std::string_view IngredientOf(Op op) {
  switch (op) {
    case Op::kNew:
    case Op::kRetain:
    case Op::kRelease:
    case Op::kDispose:
    case Op::kPoolPop:
    case Op::kClass:
    case Op::kImage:
    case Op::kRegisterClass:
    case Op::kGet:
    case Op::kGetProperty:
    case Op::kWeakLoad:
    case Op::kSyncExit:
    case Op::kSend:
    case Op::kSendSuper:
    case Op::kLookup:
    case Op::kResponds:
    case Op::kFindMethod:
    case Op::kFindClassMethod:
    case Op::kListMethods:
    case Op::kFindClass:
    case Op::kGraph:
    case Op::kKindOf:
    case Op::kFindIvar:
    case Op::kListIvars:
    case Op::kConforms:
    case Op::kListProtocols:
    case Op::kFindProperty:
    case Op::kListProperties:
    case Op::kInspectObject:
    case Op::kInspectClass:
    case Op::kThread:
    case Op::kPreempt:
      return {};
    case Op::kParallel:
      return kThreads;
    case Op::kReplaceMethod:
    case Op::kSetImplementation:
    case Op::kExchange:
      return kMethodChange;
    case Op::kOnRetain:
    case Op::kOnCopy:
      return kAcquireHook;
    case Op::kStoreStrong:
      return OperationOf(Op::kSetProperty).name;
    case Op::kAllocateClass:
      return OperationOf(Op::kDynamicClass).name;
    default:
      return OperationOf(op).name;
  }
}

std::set<std::string_view> WrittenIngredients(const Script& script) {
  constexpr uint32_t kPlainMembers = member::kNamedMethods | member::kCustomCounting |
                                     member::kLoad | member::kProtocols | member::kProperties |
                                     member::kIvars;
  std::set<std::string_view> found;
  for (const Step& step : script) {
    found.insert(IngredientOf(step.op));
    if (DefinesRootClass(step)) found.insert("a root class");
    if (UsesMetaclassAsObject(step)) found.insert("a metaclass as an object");
    if (step.target.kind() == Ref::kTagged || step.value.kind() == Ref::kTagged)
      found.insert("a tagged pointer");
    for (uint32_t rest = step.members & ~kPlainMembers; rest != 0; rest &= rest - 1) {
      found.insert(operand::kMemberWords[std::countr_zero(rest)].text);
    }
  }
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

// The part of the object model that a failure is about. Empty if that is just its own rule.
std::string_view AspectOf(const Failure& failure) {
  const std::string_view id = failure.rule ? InfoOf(*failure.rule).id : "";
  if (id.starts_with("LOAD")) return {};
  const Op op = failure.call.op;
  const uint32_t areas = op == Op{} ? 0 : OperationOf(op).areas;
  const bool is_about_methods = (op >= Op::kAddMethod && op <= Op::kSendMany);
  if (is_about_methods) return "methods";
  // A recoverable violation there is about messages and their order, not about references.
  constexpr uint32_t kOfReferences =
      area::kObjects | area::kLifetimes | area::kAssociations | area::kAccessors | area::kWeak;
  const bool is_about_references =
      (areas & kOfReferences) && (!failure.recoverable || (areas & area::kWeak));
  return is_about_references ? "references" : "";
}

}  // namespace

void FindIngredients(ScriptExecutor& executor, const Script& script, Failure& failure) {
  std::set<std::string_view> found = WrittenIngredients(script);
  // Being unmessaged takes no step, so only an experiment shows whether it matters.
  const Script greeted = WithFirstMessages(script);
  if (greeted.size() > script.size() && greeted.size() <= kMaxSteps) {
    const Outcome outcome =
        executor.Run(greeted, {.check_leaks = failure.kind == FailureKind::kLeak});
    const bool persists = std::ranges::any_of(outcome.failures, [&](const Failure& other) {
      const bool is_alike = !AspectOf(failure).empty() && AspectOf(other) == AspectOf(failure) &&
                            other.call == failure.call;
      return is_alike || SameIdentity(other, failure);
    });
    if (!persists) found.insert(kUnmessagedClass);
  }
  failure.ingredients.assign(found.begin(), found.end());
}

bool Explains(const Failure& simpler, const Failure& other) {
  if (IsDifference(simpler))
    return IsDifference(other) && ReportedRule(simpler) == ReportedRule(other);
  if (!std::ranges::includes(other.ingredients, simpler.ingredients)) return false;
  const bool is_telling = !std::ranges::all_of(simpler.ingredients, IsCommonplace);
  if (is_telling && !AspectOf(simpler).empty() && AspectOf(simpler) == AspectOf(other)) return true;
  if (simpler.kind != other.kind || simpler.rule != other.rule) return false;
  return is_telling ||
         (simpler.symptom == other.symptom && (simpler.rule || simpler.call.op == other.call.op));
}

}  // namespace objcfuzz
