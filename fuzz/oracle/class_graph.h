// Classes: their definition, their links and their end.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

// Both pass nil. The second also passes a class that is allocated and not yet registered.
Refusal RefuseUnlessRegistered(const Model& model, Ref cls);
Refusal RefuseUnlessDefined(const Model& model, Ref cls);
// For a call that defines its target as a subclass of its value.
Refusal RefuseDefinition(const Model& model, const Call& call);

void DefineClass(Model& model, const Call& call, Origin origin, Stage stage);
// Puts the call's methods, properties and protocols in front of the class's. Returns its +load.
Body AddMembers(Model& model, const Call& call, uint32_t members, Source source);

// The class that a message to `receiver` is looked up in.
Ref IsaOf(const Model& model, Ref receiver);
// Whether `ancestor` is `cls` or on its superclass chain.
bool InheritsFrom(const Model& model, Ref cls, Ref ancestor);
bool HasIvars(const Model& model, Ref cls);

// Most calls that name a class may realize it.
void NoteUse(Model& model, const Call& call);
void NoteRealized(Model& model, Ref cls);
// A class that something points at must not be disposed of.
inline void NoteReferenceTo(Model& model, Ref ref) {
  if (ref.is_class_or_metaclass() && !ref.is_built_in())
    model.classes.at(ref.as_class()).referenced = true;
}

}  // namespace objcfuzz
