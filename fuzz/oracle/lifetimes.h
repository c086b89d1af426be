// Reference counts, creation and death.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

// Null for anything but an instance that has been created.
inline Object* FindObject(Model& model, Ref ref) {
  return ref.is_instance() ? Find(model.objects, ref) : nullptr;
}
inline const Object* FindObject(const Model& model, Ref ref) {
  return ref.is_instance() ? Find(model.objects, ref) : nullptr;
}

// Each of these also passes nil, tagged pointers and registered classes.
Refusal RefuseUnlessHeld(const Model& model, Ref ref);
Refusal RefuseUnlessHeldOrDying(const Model& model, Ref ref);
Refusal RefuseUnlessAlive(const Model& model, Ref ref);
// Whether the script may give up one of its references.
Refusal RefuseLettingGo(const Model& model, Ref ref);

// Has the object's count compared when the outermost call returns. `rule` is broken if it is wrong.
inline void Unsettle(Model& model, Ref ref, Object& object, Rule rule) {
  object.blame = rule;
  if (!std::exchange(object.unsettled, true)) model.unsettled.push_back(ref);
}
// Adds to the references that entries, slots and pools have. Only instances have any.
inline void AddOwned(Model& model, Ref ref, int change, Rule rule) {
  Object* object = FindObject(model, ref);
  if (!object) return;
  object->owned += change;
  Unsettle(model, ref, *object, rule);
}

// Whether the harness sees this object's retains, or its releases.
bool Overrides(const Model& model, Ref ref, Selector counting);
// Any message needs a live receiver whose class is initialized. Returns the instance, if it is one.
Object* CheckReceiver(Model& model, Ref ref, const char* message);

void OnCountingMessage(Model& model, const Callback& callback);
void OnDealloc(Model& model, const Callback& callback);
void OnCxxMethod(Model& model, const Callback& callback);

}  // namespace objcfuzz
