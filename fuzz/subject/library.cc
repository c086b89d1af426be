#include "subject/library.h"

#include <dlfcn.h>
#include <unistd.h>

#include "subject/subject.h"

namespace objcfuzz {
namespace {

void* Open(const std::string& path) {
  constexpr int kMode = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
  if (path.empty()) return dlopen(nullptr, kMode);
  // Given a bare name, dlopen would pass over the file in the working directory.
  const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
  return dlopen((is_here ? "./" + path : path).c_str(), kMode);
}

}  // namespace

Library::Library(const std::string& path)
    : name_(path.empty() ? "this program" : path), handle_(Open(path)) {
  if (handle_ != nullptr) return;
  std::string_view cause = dlerror();
  if (cause.starts_with(name_ + ": ")) cause.remove_prefix(name_.size() + 2);
  throw SubjectError("cannot load " + name_ + ": " + std::string(cause));
}

void* Library::Address(const char* symbol) const { return dlsym(handle_, symbol); }

void Library::ThrowMissing(const char* symbol) const {
  throw SubjectError(name_ + " does not export " + symbol + ", which objcfuzz needs");
}

}  // namespace objcfuzz
