#include "selector.h"

#include "concurrency.h"
#include "hash_map.h"

namespace objcref {
namespace {

// Selectors last as long as the process, so their names are copied out of images.
Lock selector_lock;
HashMap<Name, NoValue, 1> selectors;
Arena selector_names;

void AddKnownSelectors() {
#define X(constant, name) selectors.Insert(Name::Of(constant));
  OBJCREF_KNOWN_SELECTORS(X)
#undef X
}

}  // namespace
}  // namespace objcref

using namespace objcref;

SEL sel_registerName(const char* name) {
  if (!name) return nullptr;
  Name key = Name::Of(name);
  const Guard guard(selector_lock, "selectors");
  if (selectors.empty()) AddKnownSelectors();
  if (auto* entry = selectors.Find(key)) return Selector(entry->key.text);
  key.text = selector_names.Copy(name);
  selectors.Insert(key);
  return Selector(key.text);
}

SEL sel_getUid(const char* name) { return sel_registerName(name); }

const char* sel_getName(SEL selector) {
  return selector ? reinterpret_cast<const char*>(selector) : "<null selector>";
}

BOOL sel_isEqual(SEL first, SEL second) { return ToBool(first == second); }
