// The lines of an event trace. An empty one is not worth showing.
#pragma once

#include <string>

#include "oracle/model.h"

namespace objcfuzz {

std::string TraceCall(const Model& model, const Call& call);
std::string TraceCallback(const Model& model, const Callback& callback);
// For the innermost running call.
std::string TraceReply(const Model& model, const Reply& reply);

}  // namespace objcfuzz
