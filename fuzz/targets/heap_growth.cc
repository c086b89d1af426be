#include "targets/heap_growth.h"

#include <atomic>
#include <cstddef>

extern "C" {
[[gnu::weak]] void __asan_init();
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*,
                                                                              size_t),
                                                            void (*on_free)(const volatile void*));
}

namespace objcfuzz {
namespace {

std::atomic<int64_t> live_blocks;

// Threads may lose an update, which costs only a wrong hint, and a locked add would cost more.
void Add(int64_t blocks) {
  live_blocks.store(live_blocks.load(std::memory_order_relaxed) + blocks,
                    std::memory_order_relaxed);
}

}  // namespace

int64_t LiveHeapBlocks() {
  [[maybe_unused]] static const bool kInstalled =
      __asan_init &&
      __sanitizer_install_malloc_and_free_hooks([](const volatile void*, size_t) { Add(1); },
                                                [](const volatile void*) { Add(-1); }) != 0;
  return live_blocks.load(std::memory_order_relaxed);
}

}  // namespace objcfuzz
