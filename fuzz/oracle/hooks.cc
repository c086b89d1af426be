// When a hook may be set, and when it may fire. A hook that fires is an internal call.
#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

// Each level costs a few native frames; a chain of hooks could otherwise exhaust the stack.
constexpr size_t kDeepestCalls = 200;

// Elsewhere a runtime may initialize a class or ask a resolver while it holds a lock.
bool IsDispatch(Op op) { return op == Op::kSend || op == Op::kSendSuper || op == Op::kLookup; }

Refusal RefuseFiring(const Model& model, const Call& call) {
  if (model.frames.size() > kDeepestCalls) return "hooks are nested too deeply";
  for (const Frame& frame : model.frames) {
    if (frame.call.op == Op::kDisposeClass) return "a class is half disposed of";
  }
  const Op cause = model.frames.empty() ? Op{} : model.frames.back().call.op;
  switch (call.op) {
    case Op::kOnRetain:
    case Op::kOnCopy: {
      if (cause != Op::kSet && cause != Op::kSetProperty) return "no setter sent it";
      const Frame& setter = model.frames.back();
      const bool is_acquiring = !setter.committed && setter.call.value == call.target;
      return FirstOf(Unless(is_acquiring, "the setter is not acquiring it"),
                     RefuseUnlessHeld(model, call.target));
    }
    case Op::kOnInitialize:
    case Op::kOnResolve:
      return Unless(IsDispatch(cause), "no send or lookup caused it");
    case Op::kOnLoad:
      return Unless(cause == Op::kImage, "no image is loading");
    default:
      return nullptr;
  }
}

Refusal RefuseHook(const Model& model, const Call& call) {
  if (call.internal) return RefuseFiring(model, call);
  if (!call.target.is_instance()) return nullptr;
  return RefuseUnlessAlive(model, call.target);
}

void BeginHook(Model& model, Frame& frame) {
  if (!frame.call.internal) return;
  Verdict& verdict = model.verdict;
  const Op cause = model.frames.size() > 1 ? model.frames.end()[-2].call.op : Op{};
  switch (frame.call.op) {
    case Op::kOnRetain:
    case Op::kOnCopy:
      return verdict.Rely(cause == Op::kSet ? Rule::kAssoc31 : Rule::kProp05);
    case Op::kOnDestruct:
    case Op::kOnDealloc:
      return;
    case Op::kOnLoad:
      verdict.Rely(Rule::kLoad08);
      break;
    case Op::kOnResolve:
      verdict.Rely(Rule::kClass17);
      break;
    default:
      verdict.Count(Rule::kLoad13);
      if (cause == Op::kLookup) verdict.Rely(Rule::kLoad14);
  }
  // A runtime may run these three inside a pool of its own.
  frame.hidden_pools = frame.pools;
}

constexpr Semantics kSemantics[] = {
    {Op::kOnDealloc, RefuseHook, BeginHook, nullptr},
    {Op::kOnCopy, RefuseHook, BeginHook, nullptr},
    {Op::kOnRetain, RefuseHook, BeginHook, nullptr},
    {Op::kOnDestruct, RefuseHook, BeginHook, nullptr},
    {Op::kOnLoad, RefuseHook, BeginHook, nullptr},
    {Op::kOnInitialize, RefuseHook, BeginHook, nullptr},
    {Op::kOnResolve, RefuseHook, BeginHook, nullptr},
    {Op::kCopyReturns, RefuseHook, nullptr, nullptr},
};

}  // namespace

std::span<const Semantics> HookSemantics() { return kSemantics; }

}  // namespace objcfuzz
