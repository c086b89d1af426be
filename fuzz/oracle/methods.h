// Method lookup and changes to methods.
#pragma once

#include <optional>
#include <string>

#include "oracle/semantics.h"

namespace objcfuzz {

struct Resolution {
  // The first class on the chain that certainly defines the name, and its definitions.
  Ref owner;
  const Vector<Definition>* definitions = nullptr;
  // A category that may never have attached defines it on the way.
  bool doubtful = false;

  // The winner, doubtful ones aside. `definitions` must be set.
  const Definition& winner() const;
  Body body() const { return definitions ? winner().body : Body{0}; }
};

Resolution Resolve(const Model& model, Ref cls, uint16_t name,
                   Definitions ClassRecord::* table = &ClassRecord::methods);

// A lookup in `cls` gave `actual`, where 0 is no method. Without `rule`, a wrong one is blamed on
// the latest change to the method.
void ExpectDispatch(Model& model, Ref cls, Selector selector, Body actual,
                    std::optional<Rule> rule);

// For example "-[A(category 2) m1]".
std::string ShowBody(const Model& model, Body body);

void OnResolve(Model& model, const Callback& callback);

}  // namespace objcfuzz
