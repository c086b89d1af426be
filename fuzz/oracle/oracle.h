// The oracle: a copyable value that consumes calls, callbacks and replies. It follows callbacks
// without predicting their order, and never calls the subject.
#pragma once

#include <cstdint>
#include <optional>

#include "oracle/model.h"
#include "oracle/semantics.h"

namespace objcfuzz {

class Oracle {
 public:
  explicit Oracle(Features features);

  // Before any script. The class is taken to be loaded and initialized.
  void DefineBuiltIn(const Call& call);
  // Forgets everything but the built-in classes.
  void Reset();

  Refusal Refuses(const Call& call) const;
  void Begin(const Call& call);
  void Observe(const Callback& callback);
  void Finish(const Reply& reply);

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
  bool HasPool() const;
  const Model& model() const { return model_; }
  Verdict& verdict() { return model_.verdict; }

 private:
  void CheckCount(Ref ref, const Object& object, int64_t count);

  Model model_;
  Body first_script_body_ = 0;
};

}  // namespace objcfuzz
