// objcref's encoding parser on any text: it reads nothing past the NUL, and its answers agree.
#include <objc/runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace {

using Text = std::unique_ptr<char, decltype(&std::free)>;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", what);
  std::abort();
}

void CheckType(const char* text) {
  const char* const end = objc_skip_typespec(text);
  Require(end >= text && end <= text + std::strlen(text), "a type ends inside its text");
  Require(end > text || *text == '\0', "skipping moves forward");
  const int size = objc_sizeof_type(text);
  const int alignment = objc_alignof_type(text);
  Require(size >= 0 && (alignment & (alignment - 1)) == 0, "an alignment is a power of two");
  Require(alignment == 0 ? size == 0 : size % alignment == 0, "a size is a multiple of it");
}

void CheckSignature(Method method, const char* text) {
  const Text result(method_copyReturnType(method), std::free);
  Require(result && std::string_view(text).starts_with(result.get()), "the result comes first");
  const unsigned count = method_getNumberOfArguments(method);
  Require(count <= std::strlen(text), "every argument takes some of the text");
  for (const unsigned index : {0U, count / 2, count - 1, count}) {
    const Text type(method_copyArgumentType(method, index), std::free);
    Require((type != nullptr) == (index < count), "just the counted arguments exist");
    std::string expected = type ? type.get() : "";
    Require(std::strstr(text, expected.c_str()), "an argument is part of the text");
    std::vector<char> buffer(4);
    method_getArgumentType(method, index, buffer.data(), buffer.size());
    expected.resize(buffer.size());
    Require(std::ranges::equal(buffer, expected), "a buffer gets the start of the copy");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // In a block of exactly its size.
  const Text text(strdup(std::string(data, data + size).c_str()), std::free);
  CheckType(text.get());
  Class cls = objc_allocateClassPair(Nil, "Fuzzed", 0);
  SEL selector = sel_registerName("method");
  class_addMethod(cls, selector, std::abort, text.get());
  CheckSignature(class_getInstanceMethod(cls, selector), text.get());
  objc_disposeClassPair(cls);
  return 0;
}
