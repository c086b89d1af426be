#include "export/questions.h"

#include <cctype>

#include "oracle/answers.h"
#include "oracle/methods.h"
#include "script/operations.h"

namespace objcfuzz::exporting {
namespace {

std::string Truth(bool truth) { return truth ? "true" : "false"; }

std::string AttributesOf(uint32_t members) {
  constexpr const char* kAttributes[] = {
      R"({"R", ""})",       R"({"C", ""})",    R"({"N", ""})",       R"({"G", "read"})",
      R"({"S", "write:"})", R"({"V", "_p1"})", R"({"Long", "name"})"};
  Lines given = {R"({"T", "@"})"};
  for (size_t bit = 0; bit < std::size(kAttributes); ++bit) {
    if (members >> bit & 1) given.emplace_back(kAttributes[bit]);
  }
  return Join(given, ", ");
}

bool NamesMethod(std::string_view question) {
  return question.starts_with("performSelector:") || question.ends_with("ethodForSelector:") ||
         question == "class_getMethodImplementation_stret";
}

bool NamesObject(std::string_view question) {
  return question == "self" || question == "class" || question == "superclass" ||
         (question.starts_with("objc_get") && question.ends_with("Class")) ||
         question == "weak reference after the last release";
}

std::string AnswerTo(std::string_view question) { return CallOf("answer", {Quote(question)}); }

}  // namespace

std::optional<std::string> AskingOf(const Names& names, const Statement& statement) {
  constexpr const char* kAllocations[] = {R"(send_id((id)ns_object(), "new"))",
                                          "objc_alloc_init(ns_object())",
                                          "_objc_rootInit(objc_allocWithZone(ns_object()))"};
  constexpr const char* kFatalCalls[] = {
      R"((objc_setForwardHandler(NULL, NULL), send_id(Object, "neverImplemented")))",
      R"(send_long(Object, "doesNotRecognizeSelector:", sel_registerName("neverImplemented"), NULL))",
      R"(objc_getRequiredClass("FuzzNeverDefined"))", "objc_enumerationMutation(Object)"};
  const Call& call = statement.call;
  const std::string target = names.Expression(call.target);
  const std::string is_class = Truth(!call.target.is_instance());
  const std::string count = std::to_string(call.count);
  switch (call.op) {
    case Op::kAskObject:
      return CallOf("ask_object", {target, is_class, names.Expression(call.value)});
    case Op::kAskMethod:
      return CallOf("ask_method", {target, is_class, SelectorText(call.name)});
    case Op::kPlainObject:
      return CallOf("follow_plain_object", {kAllocations[call.mode]});
    case Op::kRawObject:
      return CallOf("follow_raw_object", {count});
    case Op::kFailingConstruct:
      return CallOf("fail_construction", {count});
    case Op::kObjectIvar:
      return CallOf("follow_object_ivar",
                    {count, Truth(call.mode_as<Ownership>() == Ownership::kStrong),
                     Truth(call.mode_as<Ownership>() == Ownership::kWeak)});
    case Op::kCopyCppObject:
      return CallOf("copy_cpp_object", {count});
    case Op::kHookSet:
      return "set_through_hooks(Root)";
    case Op::kMustAbort:
      return CallOf("aborts", {kFatalCalls[call.mode]});
    case Op::kListClasses:
      return R"(times_in_class_lists(""))";
    case Op::kNames:
      if (!call.target) return "ask_name_of_nil()";
      return CallOf("ask_names",
                    {target, call.target.is_instance()
                                 ? "NULL"
                                 : Quote(Names::OfClass(call.target, statement.script))});
    case Op::kSetVersion:
      return CallOf("set_version", {target, count});
    case Op::kSelectors:
      return CallOf("compare_selectors", {SelectorText(call.name), SelectorText(call.other_name)});
    case Op::kProtocol:
      return CallOf("ask_protocol", {Quote("FuzzProtocol" + std::to_string(call.members)),
                                     std::to_string(call.members & protocol::kMethods),
                                     Truth((call.members & protocol::kProperty) != 0),
                                     (call.members & protocol::kInherits) != 0 ? "P2" : "NULL"});
    case Op::kProbe:
    case Op::kForkedProbe:
      return CallOf("probe_" + std::string(OperationOf(call.op).operands[1].words[call.mode].text),
                    {count});
    case Op::kAttributes:
      return CallOf("with_attributes", {"Root", AttributesOf(call.members)});
    default:
      return std::nullopt;
  }
}

std::optional<std::string> CheckAnswer(const Scene& scene, const Violation& violation,
                                       Statement& statement) {
  if (!scene.reply) return std::nullopt;
  for (const auto& [question, value] : *scene.reply->answers) {
    const auto body = static_cast<Body>(value);
    std::string actual;
    if (NamesMethod(question)) {
      if (violation.actual != ShowBody(scene.model, body == kForwarder ? 0 : body)) continue;
      actual = "(const char *)" + AnswerTo(question);
    } else if (question != violation.symptom) {
      continue;
    } else if (NamesObject(question)) {
      actual = CallOf("name_of", {"(id)" + AnswerTo(question)});
    } else {
      const bool is_truth = std::isalpha(violation.expected[0]) != 0;
      actual = CallOf(is_truth ? "yes_no" : "number", {AnswerTo(question)});
    }
    statement.probes.push_back({Quote(violation.expected), actual});
    return std::string(question);
  }
  return std::nullopt;
}

void CheckAgreedAnswers(const Reply& reply, Statement& statement) {
  for (const auto& [question, value] : *reply.answers) {
    // It has no answer unless a claim is false.
    if (question == kEveryClaimHolds) {
      statement.probes.push_back({Quote("yes"), CallOf("yes_no", {AnswerTo(question)})});
      continue;
    }
    // The last is only what the oracle holds another answer to.
    if (NamesMethod(question) || NamesObject(question) || question == "class_conformsToProtocol")
      continue;
    statement.probes.push_back(
        {Quote(std::to_string(value)), CallOf("number", {AnswerTo(question)})});
  }
}

}  // namespace objcfuzz::exporting
