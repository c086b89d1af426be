#include "export/names.h"

#include "export/code.h"
#include "script/members.h"
#include "script/operands.h"

namespace objcfuzz::exporting {

std::string Names::Expression(Ref ref) const {
  if (ref.kind() == Ref::kMetaclass) return CallOf("object_getClass", {Expression(ref.as_class())});
  if (ref.kind() == Ref::kUnnamed) return "unnamed[" + std::to_string(ref.index()) + "]";
  // A name that a person chose could be a keyword, a helper or a function of the C library.
  const std::string text = Text(ref);
  return text == PrintRef(ref) ? text : "the_" + text;
}

std::string Names::OfClass(Ref cls, int script) {
  const bool shared = script == 0 || cls.is_built_in();
  return "Fuzz" + PrintRef(cls.as_class()) + (shared ? "" : "_" + std::to_string(script + 1));
}

std::string SelectorText(uint16_t selector) {
  if (selector <= kHotSelectors || selector > kLastSelector) return Quote(SelectorName(selector));
  return CallOf("numbered", {Quote("m"), std::to_string(selector)});
}

std::string KeyOf(uint16_t key) {
  return key < kFirstBulkKey ? "k" + std::to_string(key) : CallOf("key", {std::to_string(key)});
}

std::string WeakVariable(uint16_t name) {
  const std::string number = std::to_string(name);
  return name <= kNamedWeakVariables ? "&w" + number : "&weak[" + number + "]";
}

}  // namespace objcfuzz::exporting
