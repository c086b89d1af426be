// The binary form of a script, and reading an input of either form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "script/script.h"
#include "script/text.h"

namespace objcfuzz {

// Writes the header and as many whole steps as fit, and returns the size.
size_t EncodeInto(const Script& script, std::span<uint8_t> buffer);
std::vector<uint8_t> Encode(const Script& script);

// For fuzzers: any bytes give some script, text or binary. One from a newer version gives an empty
// script. Reuses the script's storage.
void DecodeAnything(std::span<const uint8_t> bytes, Script& script);

// For people: throws ScriptError for a newer version, an input over the limits or a mistyped text.
// A file whose name ends in .ops is always read as text.
ParsedScript ReadInput(std::string_view file_name, std::span<const uint8_t> bytes);

}  // namespace objcfuzz
