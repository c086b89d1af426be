// A script: the one list of operations that fuzzers, properties, the shrinker and reports share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "script/reference.h"

namespace objcfuzz {

// The newest version of the operation table. versions.h says what each added.
inline constexpr uint32_t kScriptVersion = 2;
inline constexpr size_t kMaxSteps = 200'000;
inline constexpr size_t kMaxScriptBytes = size_t{16} << 20;
inline constexpr uint8_t kMaxDepth = 7;

// Stored in files: a code is never changed or reused. operations.cc declares each one.
enum class Op : uint8_t {
  kNew = 1,
  kConstruct = 2,
  kClone = 3,
  kRetain = 4,
  kRelease = 5,
  kRetainRelease = 6,
  kAutorelease = 7,
  kDispose = 8,
  kPoolPush = 9,
  kPoolPop = 10,
  kSetClass = 11,
  kRetainMany = 12,
  kReleaseMany = 13,
  kAutoreleaseMany = 14,
  kSyncEnter = 15,
  kSyncExit = 16,
  kInspectObject = 17,
  kAskObject = 18,
  kPlainObject = 19,

  kSet = 20,
  kGet = 21,
  kRemoveAll = 22,
  kSetMany = 23,
  kOwnMany = 24,
  kCrowd = 25,
  kThinCrowd = 26,
  kSetAborts = 27,
  kCopyReturns = 28,
  kHandOver = 29,

  kOnDealloc = 30,
  kOnCopy = 31,
  kOnRetain = 32,
  kOnDestruct = 33,
  kOnLoad = 34,
  kOnInitialize = 35,
  kOnResolve = 36,
  kHookSet = 37,
  kMustAbort = 38,
  kRawObject = 39,

  kImage = 40,
  kClass = 41,
  kCategory = 42,
  kCategoryMany = 43,
  kDynamicClass = 44,
  kAllocateClass = 45,
  kRegisterClass = 46,
  kDisposeClass = 47,
  kDuplicateClass = 48,
  kSetSuperclass = 49,
  kFindClass = 50,
  kGraph = 51,
  kKindOf = 52,
  kInspectClass = 53,
  kMissingClass = 54,
  kListClasses = 55,
  kSetVersion = 56,
  kNames = 57,
  kProtocol = 58,
  kAttributes = 59,

  kAddMethod = 60,
  kReplaceMethod = 61,
  kSetImplementation = 62,
  kExchange = 63,
  kSend = 64,
  kSendSuper = 65,
  kLookup = 66,
  kFindMethod = 67,
  kFindClassMethod = 68,
  kResponds = 69,
  kListMethods = 70,
  kAddMany = 71,
  kSendMany = 72,
  kAskMethod = 73,
  kSelectors = 74,

  kAddIvar = 80,
  kFindIvar = 81,
  kListIvars = 82,
  kAddProtocol = 83,
  kConforms = 84,
  kListProtocols = 85,
  kAddProperty = 86,
  kReplaceProperty = 87,
  kFindProperty = 88,
  kListProperties = 89,

  kSetProperty = 90,
  kGetProperty = 91,
  kStoreStrong = 92,
  kCopyStruct = 93,
  kCopyCppObject = 94,
  kObjectIvar = 95,
  kFailingConstruct = 96,

  kWeakStore = 100,
  kWeakLoad = 101,
  kWeakCopy = 102,
  kWeakMove = 103,
  kWeakDestroy = 104,
  kWeakMany = 105,
  kWeakCrowd = 106,

  kLayout = 120,
  kSignature = 121,
  kScalar = 122,
  kPointer = 123,
  kArray = 124,
  kStruct = 125,
  kUnion = 126,

  kParallel = 110,
  kThread = 111,
  kPreempt = 112,
  kCopyShared = 113,

  kProbe = 114,
  kForkedProbe = 115,

  kNextScript = 127,
};
inline constexpr size_t kOpCodes = 128;

// One line of a script. Each operation's declaration says which fields it uses; the rest are zero.
struct Step {
  Op op{};
  // A step belongs to the block of the nearest earlier step that is one level shallower.
  uint8_t depth = 0;
  uint16_t mode = 0;
  Ref target;
  Ref value;
  // A key, selector, slot, weak variable, place, ivar, protocol or property.
  uint16_t name = 0;
  uint16_t other_name = 0;
  uint16_t count = 0;
  uint32_t members = 0;

  template <typename Mode>
  Mode mode_as() const {
    return static_cast<Mode>(mode);
  }
  friend bool operator==(const Step&, const Step&) = default;
};

using Script = std::vector<Step>;

inline auto At(Script& script, size_t index) {
  return script.begin() + static_cast<ptrdiff_t>(index);
}

// The index just past the step at `index` and its block.
inline size_t BlockEnd(std::span<const Step> script, size_t index) {
  size_t end = index + 1;
  while (end < script.size() && script[end].depth > script[index].depth) ++end;
  return end;
}

}  // namespace objcfuzz
