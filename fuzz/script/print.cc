#include <string>

#include "script/members.h"
#include "script/text.h"
#include "script/versions.h"

namespace objcfuzz {
namespace {

constexpr uint32_t kLetters = 26;

std::string PrintOperand(const Operand& operand, const Step& step, const VariableNames& names) {
  const uint32_t value = operand.Read(step);
  switch (operand.form) {
    case Operand::Form::kReference:
      return " " + PrintRef(Ref::FromBits(value), names);
    case Operand::Form::kName:
    case Operand::Form::kCount:
      return " " + std::string(operand.prefix) + std::to_string(value);
    case Operand::Form::kChoice: {
      // The default is left out, except where the line would hide what it does.
      const bool spelled =
          operand.words.size() > 2 && (step.value || step.op == Op::kAddIvar ||
                                       step.op == Op::kScalar || step.op == Op::kCopyReturns);
      return value != 0 || spelled ? " " + std::string(operand.words[value].text) : "";
    }
    case Operand::Form::kMembers: {
      std::string words;
      for (size_t bit = 0; bit < operand.words.size(); ++bit) {
        if (value >> bit & 1) words += " " + std::string(operand.words[bit].text);
      }
      return words;
    }
  }
  return {};
}

void PrintBlock(std::span<const Step> steps, const VariableNames& names, std::string& text) {
  for (size_t index = 0; index < steps.size(); index = BlockEnd(steps, index)) {
    const Step& step = steps[index];
    const std::span<const Step> body = steps.subspan(index + 1, BlockEnd(steps, index) - index - 1);
    const std::string indent(size_t{2} * step.depth, ' ');
    text += indent + PrintStep(step, names);
    if (body.size() == 1 && OperationOf(body[0].op).block == Block::kNone) {
      text += " { " + PrintStep(body[0], names) + " }";
    } else if (!body.empty()) {
      text += " {\n";
      PrintBlock(body, names, text);
      text += indent + "}";
    } else if (OperationOf(step.op).block != Block::kNone) {
      text += " { }";
    }
    text += "\n";
  }
}

}  // namespace

std::string PrintRef(Ref ref, const VariableNames& names) {
  if (const auto named = names.find(ref); named != names.end()) return named->second;
  const uint32_t index = ref.index();
  switch (ref.kind()) {
    case Ref::kObject:
      return "o" + std::to_string(index);
    case Ref::kClass: {
      if (index < std::size(kBuiltInClasses)) return std::string(kBuiltInClasses[index].name);
      const uint32_t ordinal = index - kFirstScriptClass;
      if (ordinal < kLetters) return {static_cast<char>('A' + ordinal)};
      return "C" + std::to_string(ordinal + 1);
    }
    case Ref::kMetaclass:
      return PrintRef(ref.as_class(), names) + ".meta";
    case Ref::kTagged:
      return "tagged" + std::to_string(index + 1);
    case Ref::kUnnamed:
      return "unnamed" + std::to_string(index + 1);
    default:
      return "nil";
  }
}

std::string PrintStep(const Step& step, const VariableNames& names) {
  const Operation& operation = OperationOf(step.op);
  std::string text(operation.name);
  for (const Operand& operand : operation.operands) {
    if (operand.defines) {
      text.insert(0, PrintRef(step.target, names) + " = ");
    } else {
      text += PrintOperand(operand, step, names);
    }
  }
  return text;
}

std::string PrintSteps(const Script& script, const VariableNames& names) {
  std::string text;
  PrintBlock(script, names, text);
  return text;
}

std::string PrintText(const Script& script, const VariableNames& names) {
  return "version " + std::to_string(VersionOf(script)) + "\n" + PrintSteps(script, names);
}

std::string PrintSyntax(const Operation& operation) {
  std::string text(operation.name);
  for (const Operand& operand : operation.operands) {
    const std::string label(operand.label);
    if (operand.defines) {
      text.insert(0, label + " = ");
    } else if (operand.is_optional()) {
      text += " [" + label + "]";
    } else {
      text += " " + label;
    }
  }
  return operation.block == Block::kNone ? text : text + " { ... }";
}

}  // namespace objcfuzz
