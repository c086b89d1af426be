#include "check/calls.h"

namespace objcfuzz {

const std::array<Reply (*)(const Invocation&), kOpCodes> kCallerByCode = [] {
  std::array<Reply (*)(const Invocation&), kOpCodes> by_code{};
  by_code.fill([](const Invocation&) { return Reply{}; });
  for (const auto area : {ObjectCallers, WeakCallers, ClassCallers, MethodCallers, MetadataCallers,
                          RootClassCallers, ReflectionCallers, ProbeCallers}) {
    for (const Caller& caller : area()) by_code[static_cast<size_t>(caller.op)] = caller.make;
  }
  return by_code;
}();

}  // namespace objcfuzz
