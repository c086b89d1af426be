// A probe carries its own expectations, and changes nothing that the model has.
#include "oracle/answers.h"
#include "oracle/semantics.h"
#include "script/probe_words.h"

namespace objcfuzz {
namespace {

#define X(word, rule) Rule::rule,
constexpr Rule kRules[] = {OBJCFUZZ_PROBES(X)};
constexpr Rule kForkedRules[] = {OBJCFUZZ_FORKED_PROBES(X)};
#undef X

Refusal RefuseProbe(const Model& model, const Call& /*call*/) {
  return Unless(model.frames.empty(), "a probe cannot run inside a hook");
}

// The one answer is to the first claim that is false, if any is.
void FinishProbe(Model& model, Frame& frame, const Reply& reply) {
  const Rule rule = (frame.call.op == Op::kProbe ? kRules : kForkedRules)[frame.call.mode];
  const Answer& answer = reply.answers->front();
  model.verdict.Expect(rule, kFatal, answer.question, true, answer.value != 0);
}

constexpr Semantics kSemantics[] = {
    {Op::kProbe, RefuseProbe, nullptr, FinishProbe},
    {Op::kForkedProbe, RefuseProbe, nullptr, FinishProbe},
};

}  // namespace

std::span<const Semantics> ProbeSemantics() { return kSemantics; }

}  // namespace objcfuzz
