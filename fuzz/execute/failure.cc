#include "execute/failure.h"

#include <sys/wait.h>

#include <cstring>

#include "check/runner.h"
#include "script/operations.h"

namespace objcfuzz {
namespace {

bool Exists(Op op) { return FindOperation(static_cast<uint8_t>(op)) != nullptr; }

// A wild write by the subject may have reached `progress`, so nothing in it is taken on trust.
Failure FailureAt(const Progress& progress, FailureKind kind, std::string symptom) {
  Failure failure{.kind = kind, .symptom = std::move(symptom), .step = progress.step};
  if (Exists(progress.call.op)) failure.call = progress.call;
  if (progress.hook && Exists(*progress.hook)) failure.hook = progress.hook;
  if (progress.relies_on && static_cast<size_t>(*progress.relies_on) < Rules().size()) {
    failure.relies_on = progress.relies_on;
  }
  return failure;
}

// The word after "SUMMARY: AddressSanitizer: " and its kin.
std::string_view SanitizerErrorType(std::string_view output) {
  constexpr std::string_view kTool = "Sanitizer: ";
  const size_t tool = output.find(kTool, output.find("SUMMARY: "));
  if (tool == std::string_view::npos) return {};
  output.remove_prefix(tool + kTool.size());
  if (output.starts_with("data race")) return "data race";
  return output.substr(0, output.find_first_of(" \n"));
}

}  // namespace

Failure MismatchAt(const Progress& progress, const Violation& violation) {
  Failure failure = FailureAt(progress, FailureKind::kMismatch, violation.symptom);
  failure.rule = violation.rule;
  failure.relies_on = violation.relies_on;
  failure.recoverable = violation.recoverable;
  failure.expected = violation.expected;
  failure.actual = violation.actual;
  return failure;
}

Failure HangAt(const Progress& progress) {
  return FailureAt(progress, FailureKind::kHang, "never returned");
}

Failure LeakFailure() { return {.kind = FailureKind::kLeak, .symptom = "memory was lost"}; }

Failure DeathAt(const Progress& progress, int status, std::string_view output) {
  const std::string type(SanitizerErrorType(output));
  if (type.empty()) return FailureAt(progress, FailureKind::kCrash, DescribeWaitStatus(status));
  // A sanitizer also reports deadly signals, which are crashes in any build.
  for (const std::string_view signal : {"SEGV", "BUS", "FPE", "ILL", "ABRT", "TRAP"}) {
    if (type == signal) return FailureAt(progress, FailureKind::kCrash, "SIG" + type);
  }
  if (type == "stack-overflow") return FailureAt(progress, FailureKind::kCrash, "SIGSEGV");
  return FailureAt(progress, FailureKind::kSanitizer, type);
}

std::string DescribeWaitStatus(int status) {
  if (!WIFSIGNALED(status)) return "exit status " + std::to_string(WEXITSTATUS(status));
  constexpr std::pair<int, std::string_view> kNames[] = {
      {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"}, {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}};
  for (const auto& [number, name] : kNames) {
    if (number == WTERMSIG(status)) return std::string(name);
  }
  return "signal " + std::to_string(WTERMSIG(status));
}

bool SameIdentity(const Failure& first, const Failure& second) {
  // A leak is only seen afterwards, so its call is merely the last one made.
  return first.kind == second.kind && first.rule == second.rule &&
         first.symptom == second.symptom &&
         (first.kind == FailureKind::kLeak || first.call.op == second.call.op);
}

bool IsAsBad(const Failure& failure, const Failure& original) {
  return SameIdentity(failure, original) && (!failure.relies_on || original.relies_on);
}

std::string Signature(const Failure& failure) {
  std::string text(failure.rule ? InfoOf(*failure.rule).id : NameOf(failure.kind));
  text += ": " + failure.symptom;
  if (Exists(failure.call.op)) {
    text += failure.kind == FailureKind::kLeak ? " after " : " in ";
    text += OperationOf(failure.call.op).name;
  }
  if (failure.hook) text.append(", inside ").append(OperationOf(*failure.hook).name);
  if (failure.relies_on && failure.relies_on != failure.rule) {
    text.append(", relying on ").append(InfoOf(*failure.relies_on).id);
  }
  for (const std::string& ingredient : failure.ingredients) {
    text.append(&ingredient == failure.ingredients.data() ? "; needs " : ", ").append(ingredient);
  }
  return text;
}

std::optional<Rule> ReportedRule(const Failure& failure) {
  return failure.rule && failure.relies_on ? failure.relies_on : failure.rule;
}

std::string_view RuleLabel(const Failure& failure) {
  const std::optional<Rule> rule = ReportedRule(failure);
  return rule ? InfoOf(*rule).id : NameOf(failure.kind);
}

std::string_view NameOf(FailureKind kind) {
  constexpr std::string_view kNames[] = {"mismatch", "crash", "sanitizer", "leak", "hang"};
  return kNames[static_cast<size_t>(kind)];
}

bool IsDifference(const Failure& failure) {
  if (!failure.rule) return false;
  const Grade grade = InfoOf(*failure.rule).grade;
  return failure.relies_on || grade == Grade::kObjc4 || grade == Grade::kInternal;
}

bool IsStrict(std::string_view family, bool strict_option) {
  return strict_option || family == "objcref";
}

}  // namespace objcfuzz
