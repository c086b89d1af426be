// The statements that define classes and categories.
#pragma once

#include "export/program.h"

namespace objcfuzz::exporting {

// As @implementation blocks where the form and the image allow it, and otherwise as records.
Lines DefineImage(Program& program, const Statement& image);
// What follows objc_allocateClassPair.
Lines FillClassPair(Program& program, const Statement& allocation);

}  // namespace objcfuzz::exporting
