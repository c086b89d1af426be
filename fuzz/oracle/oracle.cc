#include "oracle/oracle.h"

#include <array>

#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"
#include "oracle/loading.h"
#include "oracle/methods.h"
#include "oracle/pools.h"
#include "oracle/stores.h"

namespace objcfuzz {
namespace {

const std::array<Semantics, kOpCodes> kSemantics = [] {
  std::array<Semantics, kOpCodes> by_code{};
  for (const auto area : {LifetimeSemantics, PoolSemantics, AssociationSemantics, AccessorSemantics,
                          WeakSemantics, HookSemantics, ClassSemantics, LoadingSemantics,
                          MethodSemantics, IvarSemantics, MetadataSemantics, InspectionSemantics,
                          EncodingSemantics, RootClassSemantics, ReflectionSemantics}) {
    for (const Semantics& semantics : area())
      by_code[static_cast<size_t>(semantics.op)] = semantics;
  }
  return by_code;
}();

const Semantics& SemanticsOf(Op op) { return kSemantics[static_cast<size_t>(op)]; }

}  // namespace

Oracle::Oracle(Features features) : model_{.features = features} {}

void Oracle::DefineBuiltIn(const Call& call) {
  DefineClass(model_, call, Origin::kCompiled, Stage::kRegistered);
  model_.classes[call.target.as_metaclass()].initialization = Initialization::kDone;
  first_script_body_ = model_.bodies.rbegin()->first + 1;
}

void Oracle::Reset() {
  Model& model = model_;
  model.verdict.relies_on.reset();
  model.objects.Forgetting().clear();
  model.associations.Forgetting().clear();
  model.weak_variables.clear();
  model.places.clear();
  model.classes.Forgetting().erase(model.classes.lower_bound({Ref::kNil, kFirstScriptClass}),
                                   model.classes.end());
  model.bodies.erase(model.bodies.lower_bound(first_script_body_), model.bodies.end());
  model.pending_loads.clear();
  model.category_ordinal = model.addition_ordinal = 0;
  model.has_nested_loads = model.has_script_classes = false;
}

Refusal Oracle::Refuses(const Call& call) const {
  const auto refuse = SemanticsOf(call.op).refuse;
  return refuse ? refuse(model_, call) : nullptr;
}

void Oracle::Begin(const Call& call) {
  const uint16_t hidden_pools = model_.frames.empty() ? 0 : model_.frames.back().hidden_pools;
  Frame& frame = model_.frames.emplace_back(call);
  frame.pools = static_cast<uint16_t>(model_.pools.size());
  frame.hidden_pools = hidden_pools;
  if (model_.has_script_classes) NoteUse(model_, call);
  if (const auto begin = SemanticsOf(call.op).begin) begin(model_, frame);
}

void Oracle::Observe(const Callback& callback) {
  switch (callback.kind) {
    case Callback::kRetain:
    case Callback::kRelease:
    case Callback::kAutorelease:
      return OnCountingMessage(model_, callback);
    case Callback::kCopy:
      return OnCopy(model_, callback);
    case Callback::kCopied:
      return OnCopied(model_, callback.object);
    case Callback::kDealloc:
      return OnDealloc(model_, callback);
    case Callback::kConstruct:
    case Callback::kDestruct:
      return OnCxxMethod(model_, callback);
    case Callback::kLoad:
      return OnLoad(model_, callback);
    case Callback::kLoaded:
      --model_.running_loads;
      return;
    case Callback::kInitialize:
      return OnInitialize(model_, callback);
    case Callback::kInitialized:
      return OnInitialized(model_, callback.object);
    case Callback::kResolve:
      return OnResolve(model_, callback);
  }
}

void Oracle::Finish(const Reply& reply) {
  Frame& frame = model_.frames.back();
  if (const auto finish = SemanticsOf(frame.call.op).finish) finish(model_, frame, reply);
  model_.frames.pop_back();
}

bool Oracle::HasPool() const { return objcfuzz::HasPool(model_); }

void Oracle::CheckCount(Ref ref, const Object& object, int64_t count) {
  Verdict& verdict = model_.verdict;
  const int least = object.references();
  const int most = least + object.perhaps_pooled;
  if (!verdict.Breaks(object.blame, most > 0 && count >= least && count <= most)) return;
  const std::string name = verdict.Show(ref);
  const std::string range =
      std::to_string(least) + (most > least ? " to " + std::to_string(most) : "");
  verdict.Fail(object.blame, kFatal,
               most > 0 && count < least ? "reference lost" : "reference leaked",
               most == 0 ? name + " is deallocated" : name + " has a count of " + range,
               name + " has a count of " + std::to_string(count));
}

}  // namespace objcfuzz
