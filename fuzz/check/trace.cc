#include "check/trace.h"

#include "oracle/encodings.h"
#include "oracle/methods.h"

namespace objcfuzz {

std::string TraceCall(const Model& model, const Call& call) {
  const std::string target = model.verdict.Show(call.target);
  if (call.op == Op::kImage) return "load the image";
  if (call.internal && call.op == Op::kDispose) return "tear down " + target;
  if (call.internal && call.op == Op::kWeakDestroy) return "check the destroyed weak variables";
  if (call.internal && call.op == Op::kStoreStrong)
    return "release slot s" + std::to_string(call.name) + " of " + target;
  return model.verdict.names ? PrintStep(call, *model.verdict.names) : PrintStep(call);
}

std::string TraceCallback(const Model& model, const Callback& callback) {
  const std::string receiver = model.verdict.Show(callback.object);
  switch (callback.kind) {
    case Callback::kRetain:
      return "[" + receiver + " retain]";
    case Callback::kRelease:
      return "[" + receiver + " release]";
    case Callback::kAutorelease:
      return "[" + receiver + " autorelease]";
    case Callback::kCopy:
      return "[" + receiver + " copy]";
    case Callback::kDealloc:
      return "[" + receiver + " dealloc]";
    case Callback::kResolve:
      return "[" + receiver + " resolve " + SelectorName(callback.detail) + "]";
    case Callback::kConstruct:
    case Callback::kDestruct:
    case Callback::kLoad:
    case Callback::kInitialize:
      return ShowBody(model, callback.body) + " on " + receiver;
    default:
      return {};
  }
}

std::string TraceReply(const Model& model, const Reply& reply) {
  switch (model.frames.back().call.op) {
    case Op::kGet:
    case Op::kGetProperty:
    case Op::kWeakLoad:
    case Op::kFindClass:
      return "-> " + model.verdict.Show(reply.ref);
    case Op::kSend:
    case Op::kSendSuper:
    case Op::kLookup:
    case Op::kFindMethod:
    case Op::kFindClassMethod:
    case Op::kReplaceMethod:
    case Op::kSetImplementation:
      return "-> " + (reply.number == kForwarder
                          ? "the forwarder"
                          : ShowBody(model, static_cast<Body>(reply.number)));
    case Op::kLayout:
      return "-> size " + std::to_string(reply.encoding_facts->extent.size) + ", alignment " +
             std::to_string(reply.encoding_facts->extent.alignment);
    case Op::kSignature:
      return "-> " + std::to_string(reply.encoding_facts->arguments) + " arguments";
    case Op::kResponds:
    case Op::kConforms:
    case Op::kKindOf:
    case Op::kAddMethod:
    case Op::kAddIvar:
    case Op::kAddProtocol:
    case Op::kAddProperty:
      return "-> " + Verdict::Show(reply.number != 0);
    default:
      return {};
  }
}

}  // namespace objcfuzz
