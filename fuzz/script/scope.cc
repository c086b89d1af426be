#include "script/scope.h"

#include <algorithm>
#include <cctype>

#include "script/members.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kMetaSuffix = ".meta";

bool HasMetaSuffix(std::string_view word) { return Lowercase(word).ends_with(kMetaSuffix); }

std::string_view WithoutMetaSuffix(std::string_view word) {
  return HasMetaSuffix(word) ? word.substr(0, word.size() - kMetaSuffix.size()) : word;
}

// The variable that the printer gives this name, or nil.
Ref PrintedAs(std::string_view word) {
  Ref ref;
  if (const auto number = NumberAfter("o", word); number && *number < kMaxObjects) {
    ref = {Ref::kObject, *number};
  } else if (const auto ordinal = NumberAfter("C", word);
             ordinal && *ordinal > 0 && *ordinal <= kMaxClasses - kFirstScriptClass) {
    ref = {Ref::kClass, kFirstScriptClass + *ordinal - 1};
  } else if (word.size() == 1 && word[0] >= 'A' && word[0] <= 'Z') {
    ref = {Ref::kClass, kFirstScriptClass + (word[0] - 'A')};
  }
  return PrintRef(ref) == word ? ref : Ref();
}

bool IsIdentifier(std::string_view word) {
  return !std::isdigit(static_cast<unsigned char>(word[0])) &&
         std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

std::string DescribeKinds(uint8_t kinds) {
  constexpr std::string_view kNames[] = {"nil",         "an object",        "a class of the script",
                                         "a metaclass", "a tagged pointer", "a built-in class"};
  std::string text;
  for (size_t bit = 0; bit < std::size(kNames); ++bit) {
    if (!(kinds >> bit & 1)) continue;
    if (!text.empty()) text += kinds >> (bit + 1) ? ", " : " or ";
    text += kNames[bit];
  }
  return text;
}

}  // namespace

Scope::Scope(std::span<const Token> tokens) {
  Add("nil", {});
  for (uint32_t i = 0; i < std::size(kBuiltInClasses); ++i) {
    Add(PrintRef({Ref::kClass, i}), {Ref::kClass, i});
  }
  for (uint32_t i = 0; i < kTaggedPointers; ++i)
    Add(PrintRef({Ref::kTagged, i}), {Ref::kTagged, i});
  for (const Token& token : tokens) reserved_.insert(PrintedAs(WithoutMetaSuffix(token.text)));
}

void Scope::Add(const std::string& name, Ref ref) {
  exact_.emplace(name, ref);
  by_lowercase_.emplace(Lowercase(name), ref);
}

void Scope::Define(const Token& name, Ref::Kind kind) {
  if (!IsIdentifier(name.text)) {
    throw ScriptError(name.line, Quoted(name.text) + " is no name; use letters, digits and _");
  }
  if (const auto known = exact_.find(name.text); known != exact_.end()) {
    if (known->second.kind() == kind && !known->second.is_built_in()) return;
    throw ScriptError(name.line, Quoted(name.text) + " already names something else");
  }
  Ref ref = PrintedAs(name.text);
  if (ref.kind() != kind) {
    const bool is_object = kind == Ref::kObject;
    uint32_t& next = is_object ? next_object_ : next_class_;
    while (reserved_.contains({kind, next})) ++next;
    if (next >= (is_object ? kMaxObjects : kMaxClasses)) {
      throw ScriptError(name.line, "a script may name at most " + std::to_string(kMaxObjects - 1) +
                                       " objects and " +
                                       std::to_string(kMaxClasses - kFirstScriptClass) +
                                       " classes");
    }
    ref = {kind, next++};
    names_[ref] = name.text;
  }
  Add(std::string(name.text), ref);
}

std::vector<Ref> Scope::Meanings(std::string_view word) const {
  if (const auto known = exact_.find(word); known != exact_.end()) return {known->second};
  std::vector<Ref> meanings;
  const auto [first, last] = by_lowercase_.equal_range(Lowercase(word));
  for (auto match = first; match != last; ++match) meanings.push_back(match->second);
  if (meanings.empty() && PrintedAs(word)) meanings.push_back(PrintedAs(word));
  return meanings;
}

Ref Scope::Resolve(const Token& word, const Operand& operand) const {
  const std::string_view name = WithoutMetaSuffix(word.text);
  std::vector<Ref> meanings = Meanings(name);
  if (meanings.empty()) {
    std::vector<std::string> fitting;
    for (const auto& [known, ref] : exact_) {
      if (operand.Accepts(ref.bits())) fitting.push_back(known);
    }
    const std::string nearest = NearestWord(name, fitting);
    throw ScriptError(word.line,
                      "nothing is named " + Quoted(name) +
                          (nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?"));
  }
  if (HasMetaSuffix(word.text)) {
    std::erase_if(meanings, [](Ref ref) { return ref.kind() != Ref::kClass; });
    for (Ref& ref : meanings) ref = ref.as_metaclass();
  }
  std::erase_if(meanings, [&](Ref ref) { return !operand.Accepts(ref.bits()); });
  if (meanings.empty()) {
    throw ScriptError(word.line, Quoted(word.text) + " cannot be the " +
                                     std::string(operand.label) + " here, which must be " +
                                     DescribeKinds(operand.kinds));
  }
  if (meanings.size() > 1) {
    throw ScriptError(
        word.line, Quoted(word.text) + " could mean " + Quoted(PrintRef(meanings[0], names_)) +
                       " or " + Quoted(PrintRef(meanings[1], names_)) + "; match the case of one");
  }
  return meanings[0];
}

}  // namespace objcfuzz
