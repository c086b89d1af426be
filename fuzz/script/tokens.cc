#include "script/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>

#include "script/spelling.h"
#include "script/text.h"

namespace objcfuzz {
namespace {

// The length of the blank that starts the text, if one does. A script that was copied from a web
// page has no-break spaces.
size_t BlankLength(std::string_view text) {
  if (text.starts_with("\xc2\xa0")) return 2;
  return text.starts_with(' ') || text.starts_with('\t') ? 1 : 0;
}

// Of the word or the punctuation mark that starts the text.
size_t TokenLength(std::string_view text) {
  constexpr std::string_view kPunctuation = "\r\n;#{}=";
  size_t length = 0;
  while (length < text.size() && kPunctuation.find(text[length]) == std::string_view::npos &&
         BlankLength(text.substr(length)) == 0) {
    ++length;
  }
  return std::max<size_t>(1, length);
}

}  // namespace

std::vector<Token> Tokenize(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw ScriptError(0, "this has NUL bytes, as UTF-16 does; save the script as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Token> tokens;
  uint32_t line = 1;
  while (!text.empty()) {
    size_t length = 1;
    if (text[0] == '#') {
      length = text.find_first_of("\r\n");
    } else if (text[0] == '\n' || text[0] == '\r') {
      if (text.starts_with("\r\n")) length = 2;
      if (!tokens.empty() && tokens.back().text != "\n") tokens.push_back({"\n", line});
      ++line;
    } else if (text[0] == ';') {
      tokens.push_back({"\n", line});
    } else if (const size_t blank = BlankLength(text)) {
      length = blank;
    } else {
      length = TokenLength(text);
      tokens.push_back({text.substr(0, length), line});
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  tokens.push_back({"\n", line});
  return tokens;
}

std::optional<uint32_t> NumberAfter(std::string_view prefix, std::string_view word) {
  if (Lowercase(word.substr(0, prefix.size())) != Lowercase(prefix)) return std::nullopt;
  uint32_t number = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data() + prefix.size(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::string Quoted(std::string_view word) {
  constexpr size_t kLongestShown = 40;
  std::string shown = "'";
  for (const char c : word.substr(0, kLongestShown)) {
    std::array<char, 5> piece{c};
    if (c < ' ' || c > '~') {
      std::snprintf(piece.data(), piece.size(), "\\x%02x", static_cast<unsigned char>(c));
    }
    shown += piece.data();
  }
  return shown + (word.size() > kLongestShown ? "...'" : "'");
}

}  // namespace objcfuzz
