// What the adapters in families/ share. See docs/adding-a-runtime.md.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "subject/library.h"
#include "subject/subject.h"

namespace objcfuzz {

// families/NAME.cc defines `Family families::NAME()`.
struct Family {
  bool (*recognises)(const Library& library);
  std::unique_ptr<Subject> (*open)(const Library& library);
};

template <typename AdapterType>
std::unique_ptr<Subject> OpenAs(const Library& library) {
  return std::make_unique<AdapterType>(library);
}

// Every call that the library exports under its usual name.
Api ExportedApi(const Library& library);

// Those of `supported` whose calls are all in `api`. Throws SubjectError if a core call is missing.
Features AvailableFeatures(const Library& library, const Api& api, Features supported);

template <typename Function>
void FillIn(Function*& call, std::type_identity_t<Function>* stand_in) {
  if (call == nullptr) call = stand_in;
}

template <typename Result>
Result Send(const Api& api, Id receiver, Sel selector) {
  const Imp method = api.objc_msg_lookup(receiver, selector);
  return reinterpret_cast<Result (*)(Id, Sel)>(method)(receiver, selector);
}

// Makes the protocol with objc_allocateProtocol and its kin.
bool CanAllocateProtocols(const Library& library);
Protocol AllocateProtocol(const Library& library, const char* name, Protocol parent);

// Sets the handler that takes a forwarding function, or the hook that returns one.
void SetForwardHandler(const Library& library, Imp forwarder);
void SetForwardHook(const Library& library, Imp forwarder);

template <typename Result>
MethodSpec MethodWithoutArguments(const char* name, Result (*function)(Id, Sel)) {
  const char* types = std::is_void_v<Result>      ? "v16@0:8"
                      : std::is_pointer_v<Result> ? "@16@0:8"
                                                  : "B16@0:8";
  return {name, types, reinterpret_cast<Imp>(function)};
}

const MethodSpec* FindMethod(std::span<const MethodSpec> methods, std::string_view name);
void AddIfAbsent(std::vector<MethodSpec>& methods, const MethodSpec& method);

// How a root class reaches the count that its runtime keeps.
struct CountingMethods {
  // The method that lets the runtime skip the messages, or null if there is none.
  const char* marker;
  Id (*retain)(Id, Sel);
  void (*release)(Id, Sel);
  Id (*autorelease)(Id, Sel);
};

// Gives `root` what NSObject has: counted instances, and class objects that are never counted. Its
// own methods stay, and with them it gets no marker.
void AddCountingMethods(const CountingMethods& counting, MemberSpecs& root);

}  // namespace objcfuzz
