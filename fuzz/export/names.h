// How a program spells what a script names.
#pragma once

#include <cstdint>
#include <string>

#include "script/text.h"

namespace objcfuzz::exporting {

class Names {
 public:
  explicit Names(const VariableNames& given) : given_(given) {}

  // As the script and the oracle write it.
  std::string Text(Ref ref) const { return PrintRef(ref, given_); }
  std::string Expression(Ref ref) const;
  // The name that the runtime knows a class by. Each script of a file has classes of its own.
  static std::string OfClass(Ref cls, int script);

 private:
  const VariableNames& given_;
};

// Expressions, in forms that fold into loops for the numbers that bulk steps use.
std::string SelectorText(uint16_t selector);
std::string KeyOf(uint16_t key);
std::string WeakVariable(uint16_t name);

}  // namespace objcfuzz::exporting
