// Counts heap blocks, since a leak shows in the count long before LeakSanitizer could be asked.
#pragma once

#include <cstdint>

namespace objcfuzz {

// The blocks allocated and not yet freed since the first call. Always 0 without AddressSanitizer.
int64_t LiveHeapBlocks();

}  // namespace objcfuzz
