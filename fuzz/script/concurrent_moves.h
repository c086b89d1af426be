// Generation and mutation of scripts that have a parallel section.
#pragma once

#include <cstdint>
#include <vector>

#include "script/feature.h"
#include "script/modes.h"
#include "script/operations.h"
#include "script/random.h"

namespace objcfuzz {

// Races need several threads on the same few things, so every script has the same small cast of
// objects and classes, and keeps to one or two themes.
class ConcurrentMoves {
 public:
  ConcurrentMoves(Threading threading, Features features);

  void Generate(Random& random, Script& script);
  void Mutate(Random& random, Script& script);
  // Adds one of the other's threads, or puts it in place of one.
  void CrossOver(Random& random, Script& script, const Script& other);

 private:
  void Start(Random& random);
  void DrawThemes();
  void AdoptThemes(const Script& script);
  void AppendSetUp(Script& script);
  void AppendClasses(Script& script);
  void AppendThread(Script& thread, uint32_t calls);
  void Append(Script& steps, const Step& step) const;

  Step DrawStep(Op op);
  uint32_t DrawOperand(const Operand& operand, const Step& step);
  Ref DrawReference(const Operand& operand, const Step& step);
  uint32_t DrawChoice(const Operand& operand, Op op);
  Ref DrawClass();

  const Threading threading_;
  const Features features_;
  // Single calls of every area, for the set-up.
  std::vector<Op> other_calls_;

  Random* random_ = nullptr;
  // Repeated in proportion to their weights.
  std::vector<Op> operations_;
  // Steps that a later one may repeat.
  std::vector<Step> drawn_;
  std::vector<Ref> held_values_;
  bool has_classes_ = false;
  bool has_unrelated_class_ = false;
  bool has_weak_variables_ = false;
  uint32_t names_ = 1;
  uint32_t owners_ = 1;
};

}  // namespace objcfuzz
