// The helpers that a program may need, from the files in prelude/. It gets only those that it uses.
//
// Empty lines divide a file into pieces, and each piece defines one name. A later file's piece
// replaces an earlier one's. A line that ends in "//? CONDITION" stays only if the condition holds,
// and one that ends in "//? !CONDITION" only if it does not. A condition is a flag, or the name of
// a piece that the program uses. "?QUESTION" holds with the flag "asked QUESTION" or
// kEveryQuestion.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "export/code.h"

namespace objcfuzz::exporting {

inline constexpr const char* kEveryQuestion = "every question";

class Prelude {
 public:
  explicit Prelude(std::span<const std::string_view> files);

  void Define(const Lines& piece);
  void Set(std::string_view flag) { flags_.emplace(flag); }

  // Finds the pieces that `code` uses, directly or not.
  void Resolve(const Lines& code);
  bool Uses(const std::string& name) const { return used_.contains(name); }
  // The lines whose conditions hold.
  Lines Filter(const Lines& lines) const;
  Lines Piece(const std::string& name) const { return Filter(pieces_.at(name)); }
  // The runtime's functions, and everything else in an order that compiles.
  Lines Prototypes() const;
  Lines Helpers() const;

 private:
  void Visit(const Lines& lines, std::set<std::string>& visited);
  // Whether it is a constant, macro or variable that needs no other piece.
  bool StandsAlone(const std::string& name) const;

  std::map<std::string, Lines> pieces_;
  std::set<std::string> prototypes_;
  std::set<std::string> flags_;
  std::set<std::string> used_;
  Lines order_;
};

}  // namespace objcfuzz::exporting
