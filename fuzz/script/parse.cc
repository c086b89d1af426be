#include <algorithm>

#include "script/scope.h"
#include "script/spelling.h"
#include "script/text.h"
#include "script/tokens.h"

namespace objcfuzz {
namespace {

[[noreturn]] void ThrowUnknown(const Token& word, const std::string& what,
                               std::span<const std::string> valid) {
  throw ScriptError(word.line, "unknown " + what + " " + Quoted(word.text) + "; did you mean " +
                                   Quoted(NearestWord(word.text, valid)) + "?");
}

const Operation* OperationNamed(std::string_view word) {
  const auto found = std::ranges::find(Operations(), Lowercase(word), &Operation::name);
  return found == Operations().end() ? nullptr : &*found;
}

// The index of the word among the operand's choices or members.
uint32_t ParseWord(const Token& word, const Operand& operand) {
  const bool is_member = operand.form == Operand::Form::kMembers;
  const std::string wanted = Lowercase(word.text);
  std::vector<std::string> valid;
  for (uint32_t index = 0; index < operand.words.size(); ++index) {
    const bool allowed = !is_member || operand.Accepts(1U << index);
    if (Lowercase(operand.words[index].text) == wanted) {
      if (allowed) return index;
      throw ScriptError(word.line, "this operation cannot declare " + Quoted(word.text));
    }
    if (allowed) valid.emplace_back(operand.words[index].text);
  }
  ThrowUnknown(word, Lowercase(operand.label.substr(0, operand.label.find("..."))), valid);
}

uint32_t ParseNumbered(const Token& word, const Operand& operand) {
  const std::optional<uint32_t> number = NumberAfter(operand.prefix, word.text);
  if (number && operand.Accepts(*number)) return *number;
  const std::string prefix(operand.prefix);
  throw ScriptError(word.line, Quoted(word.text) + " cannot be the " + std::string(operand.label) +
                                   "; use " + prefix + std::to_string(operand.first) + " to " +
                                   prefix + std::to_string(operand.last));
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(Tokenize(text)), scope_(tokens_) {}

  ParsedScript Parse() {
    ParseVersion();
    DefineVariables();
    ParseBlock(nullptr, 0);
    parsed_.names = scope_.names();
    return std::move(parsed_);
  }

 private:
  // The last token is a line end, which stands for the end of the text.
  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  const Token& Take() {
    const Token& token = Peek();
    ++position_;
    return token;
  }
  // False at the end of the text.
  bool SkipLineEnds() {
    while (position_ < tokens_.size() && Peek().text == "\n") ++position_;
    return position_ < tokens_.size();
  }

  void ParseVersion() {
    SkipLineEnds();
    if (Lowercase(Peek().text) != "version" || Peek(1).text == "=") return;
    const uint32_t line = Take().line;
    const std::optional<uint32_t> version = NumberAfter("", Take().text);
    if (!version || *version == 0) throw ScriptError(line, "expected 'version 1'");
    RefuseNewerVersion(*version, line);
  }

  // Ahead of the steps, since a class may be used before its definition in the same image.
  void DefineVariables() {
    for (size_t i = position_; i + 2 < tokens_.size(); ++i) {
      if (tokens_[i + 1].text != "=" || tokens_[i].ends_step()) continue;
      const Operation* operation = OperationNamed(tokens_[i + 2].text);
      if (!operation || !operation->defines_variable()) continue;
      const bool is_object = operation->operands[0].kinds == may::kObject;
      scope_.Define(tokens_[i], is_object ? Ref::kObject : Ref::kClass);
    }
  }

  void ParseBlock(const Operation* owner, uint8_t depth) {
    const uint32_t opened = Peek().line;
    while (SkipLineEnds()) {
      if (Peek().text != "}") {
        ParseStep(owner, depth);
        continue;
      }
      const uint32_t line = Take().line;
      if (!owner) throw ScriptError(line, "this '}' closes nothing");
      return;
    }
    if (owner) throw ScriptError(opened, "this '{' is never closed");
  }

  const Operation& ParseOperationName(const Operation* owner, bool assigned) {
    const Token& word = Take();
    const Operation* operation = OperationNamed(word.text);
    if (word.ends_step()) throw ScriptError(word.line, "expected an operation");
    if (!operation) {
      std::vector<std::string> valid;
      for (const Operation& known : Operations()) valid.emplace_back(known.name);
      ThrowUnknown(word, "operation", valid);
    }
    if (assigned != operation->defines_variable()) {
      throw ScriptError(word.line, "expected '" + PrintSyntax(*operation) + "'");
    }
    const bool fits = FitsIn(operation->op, owner ? owner->block : Block::kSteps);
    if (!fits || (owner && operation->op == Op::kNextScript)) {
      throw ScriptError(word.line, Quoted(word.text) + " cannot stand " +
                                       (owner ? "inside " + Quoted(owner->name) : "on its own"));
    }
    return *operation;
  }

  void ParseStep(const Operation* owner, uint8_t depth) {
    const Token& first = Peek();
    if (depth > kMaxDepth) {
      throw ScriptError(first.line, "blocks nest at most " + std::to_string(kMaxDepth) + " deep");
    }
    if (parsed_.script.size() == kMaxSteps) {
      throw ScriptError(first.line, "a script has at most " + std::to_string(kMaxSteps) + " steps");
    }
    const bool assigned = Peek(1).text == "=";
    if (assigned) position_ += 2;
    const Operation& operation = ParseOperationName(owner, assigned);
    Step step{.op = operation.op, .depth = depth};
    for (const Operand& operand : operation.operands) {
      operand.Write(step, operand.defines ? scope_.Resolve(first, operand).bits()
                                          : ParseOperand(operation, operand));
    }
    parsed_.script.push_back(step);
    parsed_.lines.push_back(first.line);

    const bool has_block = operation.block != Block::kNone;
    if (has_block) SkipLineEnds();
    if (!Peek().ends_step() || has_block != (Peek().text == "{")) {
      const std::string found = Peek().text == "\n" ? "end of line" : Quoted(Peek().text);
      throw ScriptError(first.line,
                        "unexpected " + found + "; expected '" + PrintSyntax(operation) + "'");
    }
    if (!has_block) return;
    Take();
    ParseBlock(&operation, depth + 1);
  }

  uint32_t ParseOperand(const Operation& operation, const Operand& operand) {
    if (Peek().ends_step()) {
      if (operand.is_optional()) return 0;
      throw ScriptError(Peek().line, "the " + std::string(operand.label) +
                                         " is missing; expected '" + PrintSyntax(operation) + "'");
    }
    switch (operand.form) {
      case Operand::Form::kReference:
        return scope_.Resolve(Take(), operand).bits();
      case Operand::Form::kChoice:
        return ParseWord(Take(), operand);
      case Operand::Form::kMembers: {
        uint32_t members = 0;
        while (!Peek().ends_step()) members |= 1U << ParseWord(Take(), operand);
        return members;
      }
      default:
        return ParseNumbered(Take(), operand);
    }
  }

  std::vector<Token> tokens_;
  Scope scope_;
  size_t position_ = 0;
  ParsedScript parsed_;
};

}  // namespace

void RefuseNewerVersion(uint32_t version, uint32_t line) {
  if (version <= kScriptVersion) return;
  throw ScriptError(line, "this script has version " + std::to_string(version) +
                              ", and this objcfuzz reads up to version " +
                              std::to_string(kScriptVersion) + "; upgrade objcfuzz");
}

void RefuseOversize(size_t bytes) {
  if (bytes <= kMaxScriptBytes) return;
  throw ScriptError(0, "an input has at most " + std::to_string(kMaxScriptBytes >> 20) + " MiB");
}

ParsedScript ParseText(std::string_view text) {
  RefuseOversize(text.size());
  return Parser(text).Parse();
}

}  // namespace objcfuzz
