// Words: their case, lists of them, and suggestions for mistyped ones.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace objcfuzz {

std::string Lowercase(std::string_view text);
std::string Join(std::span<const std::string> words, std::string_view separator);

// The candidate that is fewest edits from `word`, ignoring case. Empty if there are no candidates.
std::string NearestWord(std::string_view word, std::span<const std::string> candidates);

}  // namespace objcfuzz
