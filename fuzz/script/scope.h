// The variables of a text script.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "script/operations.h"
#include "script/text.h"
#include "script/tokens.h"

namespace objcfuzz {

// A name that the printer would choose (o7, B) keeps its own index, so that printing and parsing
// give back the same script. Other names take the free ones.
class Scope {
 public:
  explicit Scope(std::span<const Token> tokens);

  // Both throw ScriptError.
  void Define(const Token& name, Ref::Kind kind);
  Ref Resolve(const Token& word, const Operand& operand) const;

  const VariableNames& names() const { return names_; }

 private:
  void Add(const std::string& name, Ref ref);
  std::vector<Ref> Meanings(std::string_view word) const;

  std::map<std::string, Ref, std::less<>> exact_;
  std::multimap<std::string, Ref> by_lowercase_;
  std::set<Ref> reserved_;
  VariableNames names_;
  uint32_t next_object_ = 1;
  uint32_t next_class_ = kFirstScriptClass;
};

}  // namespace objcfuzz
