// Splits a text script into tokens.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace objcfuzz {

struct Token {
  // A word, or one of "{", "}", "=" and "\n". A semicolon and the end of the text count as "\n".
  std::string_view text;
  uint32_t line;

  bool ends_step() const { return text == "\n" || text == "{" || text == "}"; }
};

// Throws ScriptError for what is no UTF-8 script.
std::vector<Token> Tokenize(std::string_view text);

// The number that follows `prefix` in `word`, ignoring case.
std::optional<uint32_t> NumberAfter(std::string_view prefix, std::string_view word);

// A user's word as a message shows it: quoted, cut short, and with other than ASCII escaped.
std::string Quoted(std::string_view word);

}  // namespace objcfuzz
