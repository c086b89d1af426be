// The steps that ask a runtime about the types in their block.
#include "oracle/encodings.h"

#include <cstring>

#include "check/interpreter.h"
#include "check/questions.h"
#include "check/state_counters.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

std::optional<std::string> TextOrNull(const char* text) {
  return text ? std::optional<std::string>(text) : std::nullopt;
}

// In a block of its own size, so that a sanitizer sees any read past its end.
std::unique_ptr<char, decltype(&std::free)> ExactCopy(const std::string& text) {
  return {strdup(text.c_str()), std::free};
}

EncodingFacts AskLayout(const Api& api, const Type& type) {
  const auto text = ExactCopy(type.text);
  return {.type = &type,
          .extent = {api.objc_sizeof_type(text.get()), api.objc_alignof_type(text.get())},
          .length = api.objc_skip_typespec(text.get()) - text.get()};
}

// Part 0 is the result.
PartFacts AskPart(const Api& api, Method method, unsigned part) {
  char* copy =
      part == 0 ? api.method_copyReturnType(method) : api.method_copyArgumentType(method, part - 1);
  PartFacts facts{TextOrNull(copy)};
  std::free(copy);
  const size_t length = facts.copy ? facts.copy->size() : 0;
  for (const size_t size : {length / 2, length, length + 3}) {
    char* buffer = facts.buffers.emplace_back(size + kGuardBytes, kUnwritten).data();
    if (part == 0) {
      api.method_getReturnType(method, buffer, size);
    } else {
      api.method_getArgumentType(method, part - 1, buffer, size);
    }
  }
  return facts;
}

void AskParts(const Api& api, Method method, EncodingFacts& facts) {
  facts.arguments = api.method_getNumberOfArguments(method);
  for (unsigned part = 0; part <= facts.signature->types.size(); ++part) {
    facts.parts.push_back(AskPart(api, method, part));
  }
}

// Gives a new class a method with the signature. False if the runtime refuses it.
bool AskSignature(World& world, EncodingFacts& facts) {
  const Api& api = world.api;
  const ScratchClass scratch(world, world.PointerOf(kRootClass));
  char* text = const_cast<char*>(world.Keep(facts.signature->text));
  // A runtime with typed selectors would answer with an earlier signature of the same name.
  const bool added = scratch.Add(scratch.name(), std::abort, text);
  Class cls = scratch.Register();
  Method method =
      added ? api.class_getInstanceMethod(cls, api.sel_registerName(scratch.name())) : nullptr;
  if (method) {
    // A runtime that kept the pointer now shows the change.
    const char first = std::exchange(text[0], kUnwritten);
    facts.stored_text = TextOrNull(api.method_getTypeEncoding(method));
    text[0] = first;
    AskParts(api, method, facts);
  }
  return method != nullptr;
}

}  // namespace

Refusal Interpreter::RunEncoding(size_t index) {
  const Step& step = script_[index];
  const Step outer_call = progress_.call;
  const auto begin = [&](const std::string& text) {
    Begin({step});
    if (options_.trace) Trace(text);
  };
  Vector<Type> types = ReadTypes(script_, index, features_, [&](size_t part, Refusal refusal) {
    Report(part, refusal);
    CountState(model_, {script_[part]});
  });
  if (types.empty() && !(step.members & signature::kReturnsVoid)) return "the block has no type";
  if (step.op == Op::kLayout) {
    for (const Type& type : types) {
      begin(type.text);
      const EncodingFacts facts = AskLayout(world_.api, type);
      Finish({.encoding_facts = &facts}, outer_call);
    }
    return nullptr;
  }
  const MethodSignature asked = MakeSignature(std::move(types), step.members);
  EncodingFacts facts{.signature = &asked};
  Reply reply{.encoding_facts = &facts};
  begin(asked.text);
  if (step.members & signature::kNullMethod) {
    AskParts(world_.api, nullptr, facts);
  } else {
    reply.well_formed = AskSignature(world_, facts);
  }
  Finish(reply, outer_call);
  return nullptr;
}

}  // namespace objcfuzz
