// The calls about type encodings. They change nothing, so no oracle is needed to follow them.
#pragma once

#include <cstddef>
#include <vector>

#include "export/code.h"
#include "export/export.h"

namespace objcfuzz::exporting {

// For the `ordinal`th call that the step at `step` made. Checks, and removes, those of `unchecked`
// that are its own. `serial` is new with each call.
Lines TranslateEncoding(const ExportRequest& request, size_t step, size_t ordinal, size_t serial,
                        std::vector<Failure>& unchecked);

}  // namespace objcfuzz::exporting
