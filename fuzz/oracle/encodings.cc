// Type encodings. None of these calls changes any state, so a script can go on after each fault.
#include "oracle/encodings.h"

#include <algorithm>

#include "script/types.h"

namespace objcfuzz {
namespace {

using Text = std::optional<std::string>;

std::string ShowText(const Text& text) {
  if (!text) return "null";
  std::string shown = "\"";
  for (const char c : *text) shown += c == '\0' ? "\\0" : std::string(1, c < ' ' ? '?' : c);
  return shown + '"';
}

std::string ShowExtent(const Type& type, Extent extent) {
  return type.text + " has size " + std::to_string(extent.size) + " and alignment " +
         std::to_string(extent.alignment);
}

std::string_view Unqualified(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of("rnNoORV"), text.size()));
}

// Only objcref has promised to keep the newer prefixes and suffixes with their type.
bool MaySplit(Model& model, const Type& type) {
  if (type.may_split) model.verdict.Count(Rule::kEnc12);
  return type.may_split && !model.features.Has(Feature::kAppleProfile);
}

Rule RuleOfExtent(const Type& type) {
  if (!type.is_scalar) return Rule::kEnc05;
  if (type.extent != type.narrow_extent) return Rule::kEnc06;
  return Unqualified(type.text) == type.text ? Rule::kEnc01 : Rule::kEnc03;
}

void CheckExtent(Model& model, const Type& type, Extent actual) {
  const Rule rule = RuleOfExtent(type);
  if (type.has_bit_field) model.verdict.Count(Rule::kEnc04);
  if (!model.verdict.Breaks(
          rule, type.has_open_layout || actual == type.extent || actual == type.narrow_extent))
    return;
  const char* symptom = actual.size < type.extent.size ? "size too small" : "size too large";
  if (actual.size == type.extent.size) symptom = "wrong alignment";
  model.verdict.Fail(rule, kRecoverable, symptom, ShowExtent(type, type.extent),
                     ShowExtent(type, actual));
}

void FinishLayout(Model& model, Frame& /*frame*/, const Reply& reply) {
  const EncodingFacts& facts = *reply.encoding_facts;
  const Type& type = *facts.type;
  CheckExtent(model, type, facts.extent);
  const auto length = static_cast<int64_t>(type.text.size());
  if (MaySplit(model, type) && facts.length > 0 && facts.length < length) return;
  if (model.verdict.Breaks(Rule::kEnc02, facts.length == length)) {
    const auto show = [&](int64_t end) { return type.text + " ends after " + std::to_string(end); };
    model.verdict.Fail(Rule::kEnc02, kRecoverable, "wrong end of type", show(length),
                       show(facts.length));
  }
}

// `rule` is broken unless the copy shows a more exact one.
void CheckCopy(Verdict& verdict, Rule rule, const Text& expected, const Text& actual) {
  if (expected && Unqualified(*expected) != *expected) verdict.Count(Rule::kEnc11);
  if (!verdict.Breaks(rule, expected == actual)) return;
  const char* symptom = expected ? "wrong type" : "type past the last";
  if (expected && actual) {
    const std::string_view bare = Unqualified(*actual);
    const std::string_view wanted = Unqualified(*expected);
    if (bare == wanted) {
      rule = Rule::kEnc11;
      symptom = "qualifiers changed";
    } else if (bare.starts_with(wanted) &&
               bare.find_first_not_of("+-0123456789", wanted.size()) == std::string_view::npos) {
      symptom = "offset left on the type";
    }
  }
  verdict.Fail(rule, kRecoverable, symptom, ShowText(expected), ShowText(actual));
}

// Buffers are held to what the copy function gave, so that a wrong type is reported once.
void CheckBuffer(Verdict& verdict, Rule rule, const std::string& type, const std::string& buffer) {
  const size_t size = buffer.size() - kGuardBytes;
  std::string expected = type;
  expected.resize(size);
  expected.append(kGuardBytes, kUnwritten);
  if (!verdict.Breaks(rule, buffer == expected)) return;
  const char* symptom = "wrong type in the buffer";
  if (!buffer.ends_with(std::string(kGuardBytes, kUnwritten))) {
    symptom = "buffer overrun";
  } else if (size > type.size() && buffer.starts_with(type + '\0')) {
    symptom = "buffer not padded";
  }
  verdict.Fail(rule, kRecoverable, symptom, ShowText(expected), ShowText(buffer));
}

void CheckPart(Verdict& verdict, const Text& expected, const PartFacts& part, bool null_method) {
  CheckCopy(verdict, null_method ? Rule::kEnc11 : Rule::kEnc09, expected, part.copy);
  for (const std::string& buffer : part.buffers) {
    CheckBuffer(verdict, null_method ? Rule::kEnc11 : Rule::kEnc10, part.copy.value_or(""), buffer);
  }
}

void CheckNullMethod(Verdict& verdict, const EncodingFacts& facts) {
  verdict.Expect<int64_t>(Rule::kEnc11, kRecoverable, "arguments of no method", 0, facts.arguments);
  for (const PartFacts& part : facts.parts) CheckPart(verdict, std::nullopt, part, true);
}

void FinishSignature(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const EncodingFacts& facts = *reply.encoding_facts;
  if (frame.call.members & signature::kNullMethod) return CheckNullMethod(verdict, facts);
  verdict.Require(Rule::kClass12, kRecoverable, reply.well_formed, "method refused",
                  "a new class takes every method");
  if (!reply.well_formed) return;
  const auto& [text, types] = *facts.signature;
  if (verdict.Breaks(Rule::kEnc08, facts.stored_text == text)) {
    verdict.Fail(Rule::kEnc08, kRecoverable, "types not kept", ShowText(text),
                 ShowText(facts.stored_text));
  }
  const auto arguments = static_cast<int64_t>(types.size()) - 1;
  const bool may_split =
      std::ranges::any_of(types, [&](const Type& type) { return MaySplit(model, type); });
  if (may_split && facts.arguments > arguments) return;
  if (verdict.Breaks(Rule::kEnc07, facts.arguments == arguments)) {
    const auto show = [&](int64_t count) { return text + " has " + std::to_string(count); };
    return verdict.Fail(Rule::kEnc07, kRecoverable, "wrong number of arguments", show(arguments),
                        show(facts.arguments));
  }
  for (size_t i = 0; i < facts.parts.size(); ++i) {
    CheckPart(verdict, i < types.size() ? Text(types[i].text) : Text(), facts.parts[i], false);
  }
}

constexpr Semantics kSemantics[] = {
    {Op::kLayout, nullptr, nullptr, FinishLayout},
    {Op::kSignature, nullptr, nullptr, FinishSignature},
};

}  // namespace

std::span<const Semantics> EncodingSemantics() { return kSemantics; }

}  // namespace objcfuzz
