// Runs many short scripts in few requests to a process that has run others.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "execute/outcome.h"
#include "script/shrink.h"

namespace objcfuzz {

struct BatchRules {
  // A request reports each recoverable identity once, so an unwanted one like this ends it.
  const Failure& sought;
  // Says whether a failure is the one looked for. Its step counts from the start of its script.
  std::function<bool(const Failure&, const Script&)> wanted;
  // Called before each request, and told whether the last ended in a failure that was not wanted.
  // It may throw.
  std::function<void(bool)> check_in;
  // A leak cannot be traced to one script of several, so each then has a request of its own.
  bool check_leaks = false;
};

// What one script leaves behind may hide the next one's failure, or cause it.
std::optional<Failed> RunBatch(ScriptExecutor& executor, std::span<const Script> scripts,
                               const BatchRules& rules);

}  // namespace objcfuzz
