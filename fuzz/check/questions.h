// What the calls that ask a runtime several things share.
#pragma once

#include <functional>

#include "check/calls.h"
#include "oracle/answers.h"

namespace objcfuzz {

class Questions {
 public:
  explicit Questions(const Invocation& it) : it_(it) {}

  template <typename Value>
  void Note(std::string_view question, Value value) {
    if constexpr (std::is_pointer_v<Value>) {
      answers_.push_back({question, it_.world.Identify(value).bits()});
    } else {
      answers_.push_back({question, static_cast<int64_t>(value)});
    }
  }

  template <typename Result = Id, typename... Argument>
  Result Send(Id receiver, const char* message, Argument... arguments) const {
    Sel selector = it_.api.sel_registerName(message);
    const Imp method = it_.api.objc_msg_lookup(receiver, selector);
    return reinterpret_cast<Result (*)(Id, Sel, Argument...)>(method)(receiver, selector,
                                                                      arguments...);
  }

  // Sends the message to the call's target, and notes the answer under the message's name.
  template <typename Result, typename... Argument>
  void Ask(const char* message, Argument... arguments) {
    Note(message, Send<Result>(it_.target, message, arguments...));
  }

  Reply Done() {
    it_.storage.answers = std::move(answers_);
    return {.answers = &it_.storage.answers};
  }

 private:
  const Invocation& it_;
  Vector<Answer> answers_;
};

// A class that one call makes for itself. A runtime that can forget classes does so afterwards.
class ScratchClass {
 public:
  ScratchClass(World& world, Class superclass);
  ScratchClass(const ScratchClass&) = delete;
  ~ScratchClass();

  template <typename Function>
  bool Add(const char* selector, Function* function, const char* types = "v16@0:8") const {
    const Api& api = world_.api;
    return api.class_addMethod(cls_, api.sel_registerName(selector),
                               reinterpret_cast<Imp>(function), types) != 0;
  }
  Class Register() const;
  // No other class or selector has it while this class exists.
  const char* name() const { return name_; }

 private:
  World& world_;
  const char* name_;
  Class cls_;
};

// Whether `call` aborts, before any message reaches the harness. It runs in a process that shares
// this one's memory, so it must hold none of the runtime's locks when it does.
bool Aborts(World& world, const std::function<void()>& call);

}  // namespace objcfuzz
