// The harness is not instrumented, so ThreadSanitizer sees neither its memory nor its atomics, and
// its bookkeeping orders nothing. These declare the few edges that any correct program would have.
#pragma once

extern "C" {
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void AnnotateIgnoreReadsBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreReadsEnd(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char* file, int line);
}

namespace objcfuzz {

inline bool HasThreadSanitizer() { return __tsan_acquire != nullptr; }

inline void ReleaseEdge(void* address) {
  if (HasThreadSanitizer()) __tsan_release(address);
}
inline void AcquireEdge(void* address) {
  if (HasThreadSanitizer()) __tsan_acquire(address);
}

// Meanwhile the library calls that the sanitizer intercepts neither race nor synchronise.
class HiddenFromThreadSanitizer {
 public:
  HiddenFromThreadSanitizer() {
    if (!HasThreadSanitizer()) return;
    AnnotateIgnoreReadsBegin(__FILE__, __LINE__);  // Writes too, in this sanitizer.
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
  }
  HiddenFromThreadSanitizer(const HiddenFromThreadSanitizer&) = delete;
  ~HiddenFromThreadSanitizer() {
    if (!HasThreadSanitizer()) return;
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
    AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  }
};

}  // namespace objcfuzz
