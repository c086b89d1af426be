#include "export/encodings.h"

#include <algorithm>
#include <iterator>

#include "oracle/types.h"
#include "script/types.h"

namespace objcfuzz::exporting {
namespace {

// Writes a call with its check, without it, or not at all, as the failures have it.
class Questions {
 public:
  Questions(bool checks_everything, std::vector<Failure> failures)
      : checks_everything_(checks_everything), failures_(std::move(failures)) {}

  // `shown` is how the oracle gives the expected value, where that tells one question from others.
  bool IsChecked(std::initializer_list<std::string_view> symptoms,
                 std::string_view shown = "") const {
    return checks_everything_ || std::ranges::any_of(failures_, [&](const Failure& failure) {
             return std::ranges::count(symptoms, failure.symptom) != 0 &&
                    (shown.empty() || failure.expected == shown);
           });
  }

  void Ask(bool checked, const std::string& expected, const std::string& expression) {
    if (checked) {
      lines.push_back(Do("CHECK", {expected, expression}));
    } else {
      Make(false, expression + ";");
    }
  }
  void AskNumber(bool checked, int64_t expected, const std::string& expression) {
    Ask(checked, Quote(std::to_string(expected)),
        checked ? CallOf("number", {expression}) : expression);
  }
  // Without a failure of its own, any of the calls may be the one that crashes.
  void Make(bool checked, const std::string& statement) {
    if (checked || failures_.empty()) lines.push_back(statement);
  }

  Lines lines;

 private:
  bool checks_everything_;
  std::vector<Failure> failures_;
};

void AskLayout(Questions& questions, const Type& type, bool is_open) {
  const std::string text = CallOf("exact", {Quote(type.text)});
  questions.AskNumber(!is_open && questions.IsChecked({"size too small", "size too large"}),
                      type.extent.size, CallOf("objc_sizeof_type", {text}));
  questions.AskNumber(!is_open && questions.IsChecked({"wrong alignment"}), type.extent.alignment,
                      CallOf("objc_alignof_type", {text}));
  questions.AskNumber(questions.IsChecked({"wrong end of type"}),
                      static_cast<int64_t>(type.text.size()),
                      CallOf("length_of", {Quote(type.text)}));
}

void AskSignature(Questions& questions, const MethodSignature& signature, bool null_method,
                  size_t serial) {
  const std::string method = null_method ? "NULL" : "typed_method";
  const auto arguments = static_cast<int64_t>(signature.types.size()) - 1;
  if (!null_method) {
    const std::string name = Quote("FuzzSignature" + std::to_string(serial));
    questions.lines = {method + " = " + Do("new_method", {"Root", name, Quote(signature.text)})};
    questions.Ask(questions.IsChecked({"method refused"}), Quote("yes"), "yes_no(typed_method)");
    questions.Ask(questions.IsChecked({"types not kept"}), Quote(signature.text),
                  CallOf("kept_types", {method}));
  }
  questions.AskNumber(questions.IsChecked({"wrong number of arguments", "arguments of no method"}),
                      null_method ? 0 : arguments, CallOf("method_getNumberOfArguments", {method}));
  const bool buffers =
      questions.IsChecked({"wrong type in the buffer", "buffer overrun", "buffer not padded"});
  for (int64_t argument = -1; argument <= arguments; ++argument) {
    const bool exists = !null_method && argument < arguments;
    const std::string type = exists ? Quote(signature.types[argument + 1].text) : "NULL";
    const bool checked = questions.IsChecked(
        {"wrong type", "type past the last", "qualifiers changed", "offset left on the type"},
        exists ? '"' + signature.types[argument + 1].text + '"' : "null");
    const std::string index = std::to_string(argument);
    questions.Ask(checked, type, CallOf("copied_type", {method, index}));
    questions.Make(buffers, Do("fill_buffers", {method, index, buffers ? "true" : "false"}));
  }
}

}  // namespace

Lines TranslateEncoding(const ExportRequest& request, size_t step, size_t ordinal, size_t serial,
                        std::vector<Failure>& unchecked) {
  const Step& call = request.script[step];
  Vector<Type> types = ReadTypes(request.script, step, request.features, [](size_t, Refusal) {});
  const bool is_layout = call.op == Op::kLayout;
  const auto is_own = [&](const Failure& failure) {
    return failure.step == step &&
           (!is_layout || failure.expected.starts_with(types[ordinal].text + " "));
  };
  std::vector<Failure> own;
  std::ranges::copy_if(unchecked, std::back_inserter(own), is_own);
  std::erase_if(unchecked, is_own);

  // Where several answers are right, there is none to hold a runtime to.
  const bool passes = request.failures.empty();
  const bool may_split =
      std::ranges::any_of(types, &Type::may_split) && !request.features.Has(Feature::kAppleProfile);
  Questions questions(passes && !may_split, std::move(own));
  if (is_layout) {
    const Type& type = types[ordinal];
    AskLayout(questions, type,
              passes && (type.has_open_layout || type.extent != type.narrow_extent));
  } else {
    AskSignature(questions, MakeSignature(std::move(types), call.members),
                 (call.members & signature::kNullMethod) != 0, serial);
  }
  return questions.lines;
}

}  // namespace objcfuzz::exporting
