#include "export/statements.h"

#include <algorithm>

#include "export/calls.h"
#include "script/operations.h"

namespace objcfuzz::exporting {
namespace {

std::string AsText(Result result, const std::string& expression) {
  switch (result) {
    case Result::kObject:
      return CallOf("name_of", {expression});
    case Result::kTruth:
    case Result::kSoundness:
      return CallOf("yes_no", {expression});
    case Result::kStatus:
      return CallOf("number", {expression});
    case Result::kFunction:
      return CallOf("name_of_function", {expression});
    default:
      return expression;
  }
}

std::string Arm(const Program& program, const Hook& hook) {
  static const std::map<Op, std::string> kEvents = {
      {Op::kOnDealloc, "dealloc"},       {Op::kOnCopy, "copy"},
      {Op::kOnRetain, "retain"},         {Op::kOnDestruct, ".cxx_destruct"},
      {Op::kOnInitialize, "initialize"}, {Op::kOnResolve, "resolve"}};
  const Op op = hook.call.op;
  const bool any_receiver = op == Op::kOnLoad || op == Op::kOnResolve;
  return Do("when", {any_receiver ? "NULL" : "&" + program.names.Expression(hook.call.target),
                     Quote(op == Op::kOnLoad ? hook.method : kEvents.at(op)), HookName(hook)});
}

}  // namespace

Result ResultOf(Op op) {
  const auto is = [op](std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; };
  if (is({Op::kRetain, Op::kHandOver, Op::kSetClass, Op::kGet, Op::kGetProperty, Op::kWeakStore,
          Op::kWeakLoad, Op::kSetSuperclass, Op::kFindClass, Op::kGraph, Op::kFindIvar})) {
    return Result::kObject;
  }
  if (is({Op::kAllocateClass, Op::kDynamicClass, Op::kDuplicateClass, Op::kKindOf, Op::kAddMethod,
          Op::kResponds, Op::kAddIvar, Op::kAddProtocol, Op::kConforms, Op::kAddProperty})) {
    return Result::kTruth;
  }
  if (is({Op::kReplaceMethod, Op::kSetImplementation, Op::kLookup, Op::kFindMethod,
          Op::kFindClassMethod})) {
    return Result::kFunction;
  }
  if (is({Op::kSetAborts, Op::kMustAbort, Op::kCopyStruct})) return Result::kSoundness;
  if (is({Op::kSyncEnter, Op::kSyncExit})) return Result::kStatus;
  if (is({Op::kSend, Op::kSendSuper})) return Result::kAnswer;
  return op == Op::kFindProperty ? Result::kProperty : Result::kNone;
}

std::string HookName(const Hook& hook) {
  return std::string(OperationOf(hook.call.op).name) + "_" + std::to_string(hook.number);
}

Lines Translate(Program& program, const Statement& statement) {
  const Call& call = statement.call;
  const Code code = CodeOf(program, statement);
  if (call.op != Op::kImage) program.has_run_a_step = true;
  const bool precedes_main = program.is_objc() && !program.has_run_a_step;
  Lines lines;
  for (const Hook* hook : statement.hooks) lines.push_back(Arm(program, *hook));
  if (statement.watches_events && !precedes_main) {
    lines.emplace_back("forget_events();");
  }
  if (call.needs_pool) lines.emplace_back("push_pool();");
  Append(lines, code.before);
  const bool left_to_probes = code.is_repeated_by_probes && !statement.probes.empty();
  if (statement.expected) {
    lines.push_back(
        Do(statement.checker, {*statement.expected, AsText(ResultOf(call.op), code.expression)}));
  } else if (!code.expression.empty() && !left_to_probes) {
    lines.push_back(code.expression + ";");
  }
  if (!left_to_probes) Append(lines, code.after);
  if (call.needs_pool) lines.emplace_back("pop_pools(1);");
  for (const Probe& probe : statement.probes) {
    lines.push_back(Do(statement.checker, {probe.expected, probe.actual}));
  }
  return lines;
}

}  // namespace objcfuzz::exporting
