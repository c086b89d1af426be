#include "export/dialect.h"

#include <stdexcept>
#include <string>

namespace objcfuzz::exporting {

const Dialect& DialectOf(std::string_view family) {
  static const Dialect kDialects[] = {
      {"objcref",
       {"support.h", "records.h", "encodings.h", "forked.h", "images.h", "null_arguments.h",
        "overrides.h", "refusals.h", "objcref"},
       "${CC:-clang} -fobjc-runtime=macosx-10.15 -fno-objc-exceptions"},
      {"libobjc2",
       {"libobjc2"},
       "${CC:-clang} -fobjc-runtime=gnustep-2.0",
       "_ARCCompliantRetainRelease",
       true},
      {"objfw", {"module", "objfw"}, "${CC:-clang} -fobjc-runtime=objfw", "_usesRuntimeRR"},
      {"gcc", {"module", "gcc"}, "gcc -std=gnu11 -w", "", true},
  };
  for (const Dialect& dialect : kDialects) {
    if (dialect.is(family)) return dialect;
  }
  throw std::runtime_error("there is no export for the runtime family " + std::string(family));
}

}  // namespace objcfuzz::exporting
