#include "oracle/verdict.h"

#include "oracle/events.h"

namespace objcfuzz {

void Verdict::Fail(Rule rule, Aftermath aftermath, std::string_view symptom,
                   std::string_view expected, std::string_view actual) {
  violations.push_back({
      .rule = rule,
      .relies_on = relies_on,
      .recoverable = aftermath == kRecoverable,
      .symptom = std::string(symptom),
      .expected = std::string(expected),
      .actual = std::string(actual),
  });
}

std::string Verdict::Show(Ref ref) const {
  if (ref == kUnknownPointer) return "an unknown pointer";
  return names ? PrintRef(ref, *names) : PrintRef(ref);
}

}  // namespace objcfuzz
