// What associations and accessors share: a setter acquires its value, stores it, and releases the
// old one, and callbacks can come between any two of those.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

// `current` is the value that the entry or slot owns now, or nil.
Refusal RefuseStoredValue(const Model& model, const Call& call, Ref current);
constexpr bool IsSetter(Op op) {
  return op == Op::kSet || op == Op::kSetProperty || op == Op::kStoreStrong;
}
inline bool CopiesValue(const Call& call) {
  if (call.op == Op::kSet) return Copies(call.mode_as<Policy>());
  return call.op == Op::kSetProperty && ShouldCopy(call.mode_as<Setter>()) != 0;
}

void BeginStore(Model& model, Frame& frame);
void FinishStore(Model& model, Frame& frame);

// Applies the change of a setter, a remove-all or a teardown, if it has not been yet. A release or
// a dealloc inside the call shows that the runtime has made it.
void CommitPending(Model& model, Frame& frame);
inline void Commit(Model& model, Frame& frame) {
  if (!frame.committed) CommitPending(model, frame);
}

// Notes which ordering rule a call leans on, if it uses an object in the middle of a change to it.
void RelyOnOuterCalls(Model& model, const Frame& inner);
inline void RelyOnReentry(Model& model, const Frame& inner) {
  if (&inner != model.frames.data()) RelyOnOuterCalls(model, inner);
}

void OnRetainOfValue(Model& model, Frame& frame);
void OnCopy(Model& model, const Callback& callback);
void OnCopied(Model& model, Ref copy);

}  // namespace objcfuzz
