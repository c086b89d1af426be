#include "script/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace objcfuzz {
namespace {

// Longer words are compared by their start, so that a huge one is refused as quickly.
constexpr size_t kLongestCompared = 40;

size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t substituted = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({substituted, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string Join(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator) += word;
  return text;
}

std::string NearestWord(std::string_view word, std::span<const std::string> candidates) {
  if (candidates.empty()) return {};
  const std::string wanted = Lowercase(word.substr(0, kLongestCompared));
  return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    const std::string offered = Lowercase(candidate.substr(0, kLongestCompared));
    // Between equally distant words, one with the same letters is likely a slip of the fingers.
    return std::pair(EditDistance(wanted, offered), !std::ranges::is_permutation(wanted, offered));
  });
}

}  // namespace objcfuzz
