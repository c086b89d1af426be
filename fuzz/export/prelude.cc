#include "export/prelude.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace objcfuzz::exporting {
namespace {

constexpr std::string_view kConditionMark = " //? ";

Lines LinesOfFile(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include "prelude_files.inc"
  };
  return SplitLines(kFiles.at(name));
}

bool IsComment(const std::string& line) { return line.starts_with("//"); }

std::string NameDefinedBy(const Lines& piece) {
  const std::string_view line = *std::ranges::find_if_not(piece, IsComment);
  const bool is_second_word = line.starts_with("#define ") ||
                              (line.starts_with("struct ") && !line.ends_with(");")) ||
                              line.starts_with("enum ");
  if (is_second_word) return std::string(IdentifiersIn(line)[1]);
  return std::string(IdentifiersIn(line.substr(0, line.find_first_of("([=;"))).back());
}

// It needs no definition of its type.
bool IsPointerMember(const std::string& line) {
  return line.starts_with("  struct ") && line.find(" *") != std::string::npos &&
         line.find_first_of("={") == std::string::npos;
}

}  // namespace

Prelude::Prelude(std::span<const std::string_view> files) {
  for (const std::string& prototype : LinesOfFile("calls")) {
    Define({prototype});
    prototypes_.insert(NameDefinedBy({prototype}));
  }
  for (const std::string_view file : files) {
    const Lines lines = LinesOfFile(file);
    for (auto begin = lines.begin(); begin != lines.end();) {
      const auto end = std::find(begin, lines.end(), "");
      if (!std::all_of(begin, end, IsComment)) Define({begin, end});
      begin = end == lines.end() ? end : end + 1;
    }
  }
}

void Prelude::Define(const Lines& piece) {
  const std::string name = NameDefinedBy(piece);
  pieces_[name] = piece;
  prototypes_.erase(name);
}

Lines Prelude::Filter(const Lines& lines) const {
  Lines kept;
  for (const std::string& line : lines) {
    const size_t mark = line.find(kConditionMark);
    std::string condition =
        mark == std::string::npos ? "" : line.substr(mark + kConditionMark.size());
    const bool negated = condition.starts_with('!');
    condition.erase(0, negated ? 1 : 0);
    const bool holds =
        condition.starts_with('?')
            ? flags_.contains(kEveryQuestion) || flags_.contains("asked " + condition.substr(1))
            : flags_.contains(condition) || used_.contains(condition);
    if (condition.empty() || holds != negated) kept.push_back(line.substr(0, mark));
  }
  return kept;
}

void Prelude::Visit(const Lines& lines, std::set<std::string>& visited) {
  for (const std::string& line : Filter(lines)) {
    if (IsPointerMember(line)) continue;
    for (const std::string_view identifier : IdentifiersIn(line)) {
      const auto piece = pieces_.find(std::string(identifier));
      if (piece == pieces_.end() || !visited.insert(piece->first).second) continue;
      Visit(piece->second, visited);
      order_.push_back(piece->first);
    }
  }
}

// Using a piece can bring in conditional lines, which use more.
void Prelude::Resolve(const Lines& code) {
  for (size_t known = SIZE_MAX; known != used_.size();) {
    known = used_.size();
    std::set<std::string> visited;
    order_.clear();
    Visit(code, visited);
    used_.merge(visited);
  }
}

Lines Prelude::Prototypes() const {
  Lines lines;
  for (const std::string& name : prototypes_) {
    if (Uses(name)) Append(lines, Piece(name));
  }
  return lines;
}

bool Prelude::StandsAlone(const std::string& name) const {
  const Lines piece = Piece(name);
  return piece.size() == 1 && piece[0].find(") {") == std::string::npos &&
         !piece[0].starts_with("struct ") &&
         std::ranges::none_of(IdentifiersIn(piece[0]), [&](std::string_view word) {
           return word != name && Uses(std::string(word)) &&
                  !prototypes_.contains(std::string(word));
         });
}

Lines Prelude::Helpers() const {
  Lines constants_and_variables;
  Lines rest;
  bool was_long = true;
  for (const std::string& name : order_) {
    if (prototypes_.contains(name)) continue;
    const Lines piece = Piece(name);
    if (StandsAlone(name)) {
      Append(constants_and_variables, piece);
      continue;
    }
    if (std::exchange(was_long, piece.size() > 1) || was_long) rest.emplace_back();
    Append(rest, piece);
  }
  std::ranges::sort(constants_and_variables);
  Append(constants_and_variables, rest);
  return constants_and_variables;
}

}  // namespace objcfuzz::exporting
