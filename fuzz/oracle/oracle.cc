#include "oracle/oracle.h"

#include "oracle/lifetimes.h"
#include "oracle/loading.h"
#include "oracle/methods.h"

#include "oracle/stores.h"

namespace objcfuzz {

const std::array<Semantics, kOpCodes> Oracle::kSemantics = [] {
  std::array<Semantics, kOpCodes> by_code{};
  for (const auto area :
       {LifetimeSemantics, PoolSemantics, AssociationSemantics, AccessorSemantics, WeakSemantics,
        HookSemantics, ClassSemantics, LoadingSemantics, MethodSemantics, IvarSemantics,
        MetadataSemantics, InspectionSemantics, EncodingSemantics, RootClassSemantics,
        ReflectionSemantics, ProbeSemantics}) {
    for (const Semantics& semantics : area())
      by_code[static_cast<size_t>(semantics.op)] = semantics;
  }
  return by_code;
}();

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

void Oracle::ReportCount(Ref ref, const Object& object, int64_t count) {
  Verdict& verdict = model_.verdict;
  const int least = object.references();
  const int most = least + object.perhaps_pooled;

  const std::string name = verdict.Show(ref);
  const std::string range =
      std::to_string(least) + (most > least ? " to " + std::to_string(most) : "");
  verdict.Fail(object.blame, kFatal,
               most > 0 && count < least ? "reference lost" : "reference leaked",
               most == 0 ? name + " is deallocated" : name + " has a count of " + range,
               name + " has a count of " + std::to_string(count));
}

}  // namespace objcfuzz
