#include "subject/subject.h"

#include <map>

#include "family_list.h"
#include "subject/adapter.h"

namespace objcfuzz {
namespace families {
#define X(name) Family name();
OBJCFUZZ_FAMILIES(X)
#undef X
}  // namespace families

namespace {

struct NamedFamily {
  std::string_view name;
  Family (*get)();
};

constexpr NamedFamily kFamilies[] = {
#define X(name) {#name, families::name},
    OBJCFUZZ_FAMILIES(X)
#undef X
};

std::string ListOfFamilies() {
  std::string list;
  for (const std::string& name : FamilyNames()) list += (list.empty() ? "" : ", ") + name;
  return list;
}

const NamedFamily& FamilyCalled(std::string_view name) {
  for (const NamedFamily& family : kFamilies) {
    if (family.name == name) return family;
  }
  throw SubjectError("there is no runtime family '" + std::string(name) + "'; the families are " +
                     ListOfFamilies());
}

const NamedFamily& FamilyOf(const Library& library) {
  for (const NamedFamily& family : kFamilies) {
    if (family.get().recognises(library)) return family;
  }
  if (!library.Has("sel_registerName")) {
    throw SubjectError(library.name() +
                       " is no Objective-C runtime: it does not export sel_registerName");
  }
  throw SubjectError(library.name() +
                     " is a runtime of no known family; if it derives from one of " +
                     ListOfFamilies() + ", name that one with --family");
}

// Stand-ins are plain functions, so each family keeps its library's calls in static storage.
void ClaimFamily(std::string_view family, const Library& library) {
  static std::map<std::string_view, Library> owners;
  const Library& owner = owners.try_emplace(family, library).first->second;
  if (owner != library) {
    throw SubjectError("cannot open " + library.name() + " in a process that has opened " +
                       owner.name());
  }
}

}  // namespace

std::vector<std::string> FamilyNames() {
  std::vector<std::string> names;
  for (const NamedFamily& family : kFamilies) names.emplace_back(family.name);
  return names;
}

std::unique_ptr<Subject> OpenSubject(const std::string& library, std::string_view family) {
  const Library opened(library);
  const NamedFamily& chosen = family.empty() ? FamilyOf(opened) : FamilyCalled(family);
  ClaimFamily(chosen.name, opened);
  return chosen.get().open(opened);
}

}  // namespace objcfuzz
