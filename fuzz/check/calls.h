// Makes calls into the subject. It knows nothing of what they should return.
#pragma once

#include <malloc.h>

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "check/world.h"
#include "oracle/answers.h"

namespace objcfuzz {

// Holds what a reply points to.
struct ReplyStorage {
  std::vector<Item> items;
  ObjectFacts object_facts;
  ClassFacts class_facts;
  Vector<Answer> answers;
};

struct Invocation {
  World& world;
  const Api& api;
  const Call& call;
  Id target;
  Id value;
  ReplyStorage& storage;

  Reply Returned(const void* pointer) const {
    return {.ref = world.Identify(pointer), .number = reinterpret_cast<uintptr_t>(pointer)};
  }
};

struct Caller {
  Op op;
  Reply (*make)(const Invocation&);
};

std::span<const Caller> ObjectCallers();
std::span<const Caller> WeakCallers();
std::span<const Caller> ClassCallers();
std::span<const Caller> MethodCallers();
std::span<const Caller> MetadataCallers();
std::span<const Caller> RootClassCallers();
std::span<const Caller> ReflectionCallers();
std::span<const Caller> ProbeCallers();

extern const std::array<Reply (*)(const Invocation&), kOpCodes> kCallerByCode;

// An operation with no caller, such as a hook, does nothing here.
[[gnu::always_inline]] inline Reply Perform(World& world, const Call& call, ReplyStorage& storage) {
  const auto make = kCallerByCode[static_cast<size_t>(call.op)];
  void* const pool = call.needs_pool ? world.api.objc_autoreleasePoolPush() : nullptr;
  Reply reply = make(
      {world, world.api, call, world.PointerOf(call.target), world.PointerOf(call.value), storage});
  if (call.needs_pool) world.api.objc_autoreleasePoolPop(pool);
  return reply;
}

// Calls `visit` on each item of a list that a runtime has copied, and frees it. Returns whether it
// was null-terminated, or null and empty.
template <typename Handle, typename Visit>
bool VisitCopiedList(Handle* (*copy)(Class, unsigned*), Class cls, Visit visit) {
  unsigned count = ~0U;
  Handle* list = copy(cls, &count);
  if (!list) return count == 0;
  for (unsigned i = 0; i < count; ++i) visit(list[i]);
  // A list with no room for the null must not pass by what happens to lie behind it.
  const bool has_room = malloc_usable_size(static_cast<void*>(list)) / sizeof(Handle) > count;
  const bool well_formed = count > 0 && has_room && !list[count];
  std::free(static_cast<void*>(list));
  return well_formed;
}

}  // namespace objcfuzz
