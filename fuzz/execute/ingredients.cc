#include "execute/ingredients.h"

#include <bit>

#include "script/operands.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

using namespace ingredient;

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
  if (DefinesRootClass(step)) found.insert(kOwnRoot);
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
  constexpr uint32_t kUnusualMembers =
      member::kTwice | member::kResolver | member::kOverridesRetain | member::kOverridesRelease |
      member::kForbidsAssociations | member::kTransientName | member::kBitFields;
  for (uint32_t rest = step.members & kUnusualMembers; rest != 0; rest &= rest - 1) {
    found.insert(operand::kMemberWords[std::countr_zero(rest)].text);
  }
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

bool Has(const Step& step, std::string_view wanted) {
  return WrittenIngredients({step}).contains(wanted);
}

// Much hangs on a class, so it stays if it can do without.
Step Plainer(Step step, std::string_view unwanted) {
  if (step.op < Op::kClass || step.op > Op::kAllocateClass) return step;
  for (size_t bit = 0; bit < std::size(operand::kMemberWords); ++bit) {
    if (operand::kMemberWords[bit].text == unwanted) step.members &= ~(1U << bit);
  }
  if (unwanted == kOwnRoot && DefinesRootClass(step)) {
    step.value = kRootClass;
    step.members &= ~member::kCustomCounting;
  }
  if (unwanted == kUnregisteredClass && step.op == Op::kAllocateClass) step.op = Op::kDynamicClass;
  if (unwanted == IngredientOf(step.op) && step.op >= Op::kDynamicClass) {
    step.op = Op::kClass;
    step.members &= member::kOfClass;
  }
  return step;
}

}  // namespace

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

Script WithoutIngredient(const Script& script, std::string_view unwanted) {
  if (unwanted == kUnmessagedClass) return WithFirstMessages(script);
  Script rest;
  for (size_t index = 0; index < script.size();) {
    const Step step = Plainer(script[index], unwanted);
    if (Has(step, unwanted)) {
      index = BlockEnd(script, index);
    } else {
      rest.push_back(step);
      ++index;
    }
  }
  return rest;
}

}  // namespace objcfuzz
