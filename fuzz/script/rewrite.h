// Changes to whole scripts, which shrinking is made of.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "script/operations.h"

namespace objcfuzz {

// Takes a candidate for shrinking.
using Offer = std::function<void(Script)>;

// Calls `change(operand, value)` on every operand of the script, and keeps what it returns.
template <typename Change>
Script Rewritten(Script script, Change change) {
  for (Step& step : script) {
    for (const Operand& operand : OperationOf(step.op).operands) {
      const uint32_t value = change(operand, operand.Read(step));
      if (operand.Accepts(value)) operand.Write(step, value);
    }
  }
  return script;
}

Script WithStep(Script script, size_t index, const Step& step);
Script WithInserted(Script script, size_t index, const Step& step);
// Without `count` steps from `first` on, and their blocks.
Script Without(Script script, size_t first, size_t count = 1);
// Without the step, and with its block where it stood.
Script Unwrapped(Script script, size_t index);
// Wherever the operand can take `to`. A metaclass goes with its class.
Script WithReplaced(Script script, Ref from, Ref to);
// Swaps two names of one sort everywhere, and the members that stand for them.
Script WithNamesSwapped(Script script, std::string_view prefix, uint32_t first, uint32_t second);
// Numbers the variables in order of first use, which never changes what a script does.
Script Renumbered(Script script);
// The step of another operation that has most of the same operands.
Step Recast(const Step& step, Op op);

}  // namespace objcfuzz
