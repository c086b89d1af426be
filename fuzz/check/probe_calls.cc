// Runs the probes, whose C text calls the runtime's functions by name.
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "check/questions.h"
#include "script/probe_words.h"

namespace objcfuzz {
namespace {
namespace c {

#define X(name, type) std::add_pointer_t<type> name;
OBJCFUZZ_API(X)
#undef X

using id = Id;
using SEL = Sel;
using IMP = Imp;
using BOOL = Bool;
constexpr std::nullptr_t nil = nullptr;
constexpr std::nullptr_t Nil = nullptr;
constexpr int MAX_METHODS = 2;

// The first claim of the running probe that is false, or null.
const char* false_claim;

#define CLAIM(text, claim) ((claim) || false_claim ? (void)0 : (void)(false_claim = (text)))
#define objc_super Super
#define EMPTY_CACHE (reinterpret_cast<void*>(_objc_empty_cache))

// clang-format off
#include "check/probes/support.h"
#include "check/probes/records.h"
#include "check/probes/encodings.h"
#include "check/probes/images.h"
#include "check/probes/null_arguments.h"
#include "check/probes/overrides.h"
#include "check/probes/refusals.h"
#include "check/probes/forked.h"
// clang-format on

#define X(word, rule) probe_##word,
constexpr void (*kProbes[])(int) = {OBJCFUZZ_PROBES(X)};
constexpr void (*kForkedProbes[])(int) = {OBJCFUZZ_FORKED_PROBES(X)};
#undef X

void Bind(const Api& api) {
#define X(name, type) name = api.name;
  OBJCFUZZ_API(X)
#undef X
}

}  // namespace c

Reply Probe(const Invocation& it) {
  c::Bind(it.api);
  c::false_claim = nullptr;
  (it.call.op == Op::kProbe ? c::kProbes : c::kForkedProbes)[it.call.mode](it.call.count);
  Questions questions(it);
  questions.Note(c::false_claim ? c::false_claim : kEveryClaimHolds, !c::false_claim);
  return questions.Done();
}

constexpr Caller kCallers[] = {{Op::kProbe, Probe}, {Op::kForkedProbe, Probe}};

}  // namespace

std::span<const Caller> ProbeCallers() { return kCallers; }

}  // namespace objcfuzz
