// How a program can see for itself what the oracle saw.
#pragma once

#include <span>
#include <string>

#include "export/names.h"
#include "export/recording.h"
#include "oracle/model.h"

namespace objcfuzz::exporting {

// Where the run stands when a violation is found.
struct Scene {
  // As it is after the callback or reply.
  const Model& model;
  const Names& names;
  // The innermost call, as it was before the callback or reply. Null between calls.
  const Frame* frame;
  // At most one of these is set.
  const Callback* callback;
  const Reply* reply;
  // The callbacks since the statement began, any current one included.
  std::span<const Callback> events;
};

// These add to `statement`, the innermost one that is running or else the last that ran.
void CheckViolation(const Scene& scene, const Violation& violation, Statement& statement);
void CheckAgreedResult(const Scene& scene, Statement& statement);
void CheckCount(const Scene& scene, Ref ref, Statement& statement);

}  // namespace objcfuzz::exporting
