// Images, +load and +initialize.
#pragma once

#include "oracle/semantics.h"

namespace objcfuzz {

// A message to this class, or to an instance of it, has been handled. Other references pass.
void ExpectInitializedForMessage(Model& model, Ref cls);
// A call that initializes its class in objc4 has returned.
void ExpectInitializedByCall(Model& model, Ref cls);

void OnLoad(Model& model, const Callback& callback);
void OnInitialize(Model& model, const Callback& callback);
void OnInitialized(Model& model, Ref cls);

}  // namespace objcfuzz
