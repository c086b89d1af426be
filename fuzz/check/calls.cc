#include "check/calls.h"

#include <array>

namespace objcfuzz {
namespace {

const auto kCallers = [] {
  std::array<Reply (*)(const Invocation&), kOpCodes> by_code{};
  for (const auto area : {ObjectCallers, WeakCallers, ClassCallers, MethodCallers, MetadataCallers,
                          RootClassCallers, ReflectionCallers}) {
    for (const Caller& caller : area()) by_code[static_cast<size_t>(caller.op)] = caller.make;
  }
  return by_code;
}();

}  // namespace

Reply Perform(World& world, const Call& call, ReplyStorage& storage) {
  const auto make = kCallers[static_cast<size_t>(call.op)];
  if (!make) return {};
  void* const pool = call.needs_pool ? world.api.objc_autoreleasePoolPush() : nullptr;
  const Reply reply = make(
      {world, world.api, call, world.PointerOf(call.target), world.PointerOf(call.value), storage});
  if (call.needs_pool) world.api.objc_autoreleasePoolPop(pool);
  return reply;
}

}  // namespace objcfuzz
