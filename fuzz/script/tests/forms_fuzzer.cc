// Any bytes are read or refused without a crash, and what is read survives both forms.
#include <cstdio>
#include <cstdlib>

#include "script/binary.h"

namespace objcfuzz {
namespace {

void Require(bool holds, const char* what, const Script& script) {
  if (holds) return;
  std::fprintf(stderr, "%s:\n%s", what, PrintText(script).c_str());
  std::abort();
}

void CheckForms(std::span<const uint8_t> bytes) {
  Script script;
  DecodeAnything(bytes, script);
  ParsedScript read;
  try {
    read = ReadInput("input", bytes);
  } catch (const ScriptError&) {
    return Require(script.empty(), "a fuzzer runs what replay refuses", script);
  }
  Require(read.script == script, "a fuzzer and replay read different scripts", script);
  Require(ParseText(PrintText(script)).script == script, "print then parse changes it", script);
  const ParsedScript named = ParseText(PrintText(script, read.names));
  Require(PrintText(named.script, named.names) == PrintText(script, read.names),
          "print then parse changes it, with its own names", script);
  Require(ReadInput("input", Encode(script)).script == script, "encode then decode changes it",
          script);
}

}  // namespace
}  // namespace objcfuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  objcfuzz::CheckForms({data, size});
  return 0;
}
