// What the oracle consumes: calls, the callbacks inside them, and their replies.
#pragma once

#include <cstdint>
#include <span>

#include "oracle/containers.h"
#include "script/members.h"
#include "script/script.h"

namespace objcfuzz {

// One call into the subject. Bulk steps are made of several.
struct Call : Step {
  // The first of the new functions that the call brings. It also tells its properties apart.
  Body body = 0;
  // The harness makes it, not the script: a hook that fires, or the teardown that ends a dealloc.
  bool internal = false;
  // No pool of the script's is open, so a call that may autorelease needs one of its own.
  bool needs_pool = false;
  // A thread made it, whose log leaves out release messages.
  bool replayed = false;
};

// A pointer that the harness never handed out.
inline constexpr Ref kUnknownPointer{Ref::kUnnamed, (1U << 28) - 1};
// A function that is none of the harness's methods.
inline constexpr Body kForwarder = 0xffff;

struct Callback {
  enum Kind : uint8_t {
    kRetain,
    kRelease,
    kAutorelease,
    kCopy,    // `detail` is a CopyMessage
    kCopied,  // `object` is what the copy method returns
    kDealloc,
    kConstruct,
    kDestruct,
    kLoad,
    kLoaded,
    kInitialize,
    kInitialized,
    kResolve,  // `detail` is the selector
  };
  Kind kind;
  Ref object;
  Body body = 0;
  uint16_t detail = 0;
};

enum CopyMessage : uint16_t { kCopyMessage, kCopyWithZone, kMutableCopyWithZone, kMutableCopy };

// A method (selector, body), property (name, body), protocol (name) or ivar (name, offset).
struct Item {
  uint32_t name;
  uint32_t value = 0;
  // The class that lists it, where a reply covers several.
  Ref cls;
};

struct ObjectFacts {
  bool has_assoc;
  bool has_association_table;
  uintptr_t entries;
  uintptr_t inline_count;
  uintptr_t side_table_count;
};

struct ClassFacts {
  bool realized;
  bool initialized;
  bool has_rwe;
  bool method_lists_are_array;
  uint32_t method_lists;
  uint32_t parked_categories;
  uint32_t cached_selectors;
};

struct Answer;
struct EncodingFacts;

struct Reply {
  // The object or class that was returned.
  Ref ref;
  // Its address, or else the number, truth value or body that was returned.
  uintptr_t number = 0;
  // What only the caller can see is in order: memory is zeroed, a list is terminated.
  bool well_formed = true;
  std::span<const Item> items;
  const ObjectFacts* object_facts = nullptr;
  const ClassFacts* class_facts = nullptr;
  const EncodingFacts* encoding_facts = nullptr;
  const Vector<Answer>* answers = nullptr;
};

}  // namespace objcfuzz
