// The oracle: a copyable value that consumes calls, callbacks and replies. It follows callbacks
// without predicting their order, and never calls the subject.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "oracle/class_graph.h"
#include "oracle/model.h"
#include "oracle/pools.h"
#include "oracle/semantics.h"

namespace objcfuzz {

class Oracle {
 public:
  explicit Oracle(Features features);

  // Before any script. The class is taken to be loaded and initialized.
  void DefineBuiltIn(const Call& call);
  // Forgets everything but the built-in classes.
  void Reset();

  [[gnu::always_inline]] Refusal Refuses(const Call& call) const {
    const auto refuse = SemanticsOf(call.op).refuse;
    return refuse ? refuse(model_, call) : nullptr;
  }
  [[gnu::always_inline]] void Begin(const Call& call) {
    const uint16_t hidden_pools = model_.frames.empty() ? 0 : model_.frames.back().hidden_pools;
    Frame& frame = model_.frames.emplace_back();
    // Part by part, as it was written: a wider read would have to wait for those writes.
    static_cast<Step&>(frame.call) = call;
    frame.call.body = call.body;
    frame.call.internal = call.internal;
    frame.call.needs_pool = call.needs_pool;
    frame.call.replayed = call.replayed;
    frame.pools = static_cast<uint16_t>(model_.pools.size());
    frame.hidden_pools = hidden_pools;
    if (model_.has_script_classes) NoteUse(model_, call);
    if (const auto begin = SemanticsOf(call.op).begin) begin(model_, frame);
  }
  void Observe(const Callback& callback);
  [[gnu::always_inline]] void Finish(const Reply& reply) {
    Frame& frame = model_.frames.back();
    if (const auto finish = SemanticsOf(frame.call.op).finish) finish(model_, frame, reply);
    model_.frames.pop_back();
  }

  // Once the outermost call has returned, the caller passes each unsettled object's count.
  // `count_of(ref, object)` is asked only about objects that have not died.
  template <typename CountOf>
  void Settle(CountOf count_of) {
    for (const Ref ref : model_.unsettled) {
      Object& object = model_.objects.at(ref);
      object.unsettled = false;
      if (object.life == Life::kAlive) CheckCount(ref, object, count_of(ref, object));
    }
    model_.unsettled.clear();
  }

  // Whether something autoreleased now would land in one of the script's pools.
  bool HasPool() const { return objcfuzz::HasPool(model_); }
  const Model& model() const { return model_; }
  Verdict& verdict() { return model_.verdict; }

 private:
  static const Semantics& SemanticsOf(Op op) { return kSemantics[static_cast<size_t>(op)]; }
  void CheckCount(Ref ref, const Object& object, int64_t count) {
    const int least = object.references();
    const int most = least + object.perhaps_pooled;
    if (model_.verdict.Breaks(object.blame, most > 0 && count >= least && count <= most))
      ReportCount(ref, object, count);
  }
  [[gnu::cold]] void ReportCount(Ref ref, const Object& object, int64_t count);

  static const std::array<Semantics, kOpCodes> kSemantics;

  Model model_;
  Body first_script_body_ = 0;
};

}  // namespace objcfuzz
