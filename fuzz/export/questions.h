// The operations that ask a runtime several things at once. A helper in the prelude makes the
// calls and notes each answer under the words of its question, as the harness does.
#pragma once

#include <optional>
#include <string>

#include "export/probes.h"

namespace objcfuzz::exporting {

// The call of the helper. Empty for any other operation.
std::optional<std::string> AskingOf(const Names& names, const Statement& statement);

// Returns the question that it has added a probe for, or nothing if the violation is about none.
std::optional<std::string> CheckAnswer(const Scene& scene, const Violation& violation,
                                       Statement& statement);
void CheckAgreedAnswers(const Reply& reply, Statement& statement);

}  // namespace objcfuzz::exporting
