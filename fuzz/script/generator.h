// Makes steps that are likely to run. It keeps only a rough idea of what exists: the oracle decides
// what really runs.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "script/operations.h"
#include "script/random.h"
#include "script/swarm.h"

namespace objcfuzz {

class Generator {
 public:
  Generator(const Target& target, Features features);

  // Picks a swarm, and prepares to add steps after the first `position` steps of `script`.
  void Start(Random& random, std::span<const Step> script, size_t position);
  // Appends one step, with its block and with whatever it needs to exist.
  void Append(Script& out, uint8_t depth, Block block);
  uint32_t DrawOperand(const Operand& operand, const Step& step);

  void SetDamping(Op op, uint32_t divisor) { damping_[static_cast<size_t>(op)] = divisor; }

 private:
  struct HeldObject {
    Ref ref;
    int references;
  };
  // The last few of something.
  template <typename T>
  class Recent {
   public:
    void Add(T item) { items_[added_++ % items_.size()] = item; }
    void clear() { added_ = 0; }
    bool empty() const { return added_ == 0; }
    T Pick(Random& random) const { return items_[random.Below(std::min(added_, items_.size()))]; }

   private:
    std::array<T, 4> items_{};
    size_t added_ = 0;
  };

  void Note(const Step& step);
  void Emit(Op op, Script& out, uint8_t depth) { Add(DrawStep(op, depth), out); }
  Step DrawStep(Op op, uint8_t depth);
  // Draws the step's block too.
  void Add(const Step& step, Script& out);
  void AppendFamily(Script& out);
  // False, with nothing added, if the operation is no hook or nothing here could set it off.
  bool AppendReentry(Op op, Script& out);
  Ref AppendInstanceWith(uint32_t members, Script& out);
  void AppendOnNewClass(Op op, Script& out);
  // False, with nothing added, unless the operation is idle without a certain kind of class.
  bool AppendWithItsClass(Op op, Script& out);
  void AppendDeathInPool(Op hook_op, Script& out);
  void ShuffleRecords(std::span<Step> records);
  void AppendType(Script& out, uint8_t depth, bool is_pointee);
  Op DrawOp(Block block);
  Op Redirect(Op op) const;
  void Echo(const Step& earlier, Step& step);
  Ref DrawReference(const Operand& operand, const Step& step);
  Ref DrawObject(const Step& step);
  Ref DrawClass(const Operand& operand, const Step& step);
  Ref DrawNewClass();
  Ref DrawBuiltInClass();
  uint32_t DrawName(const Operand& operand);
  uint32_t DrawCount(const Operand& operand);
  uint32_t DrawChoice(const Operand& operand);
  uint32_t DrawMembers(const Operand& operand, const Step& step);

  Features features_;
  std::vector<Swarm> swarms_;
  std::vector<Op> operations_;
  std::array<uint32_t, kOpCodes> damping_{};

  Random* random_ = nullptr;
  const Swarm* swarm_ = nullptr;
  Spotlight spotlight_{};
  // The step that a phrase under way is about.
  std::optional<Step> anchor_;
  std::vector<HeldObject> held_;
  Recent<Ref> let_go_;
  Recent<Step> recent_steps_;
  std::vector<Ref> classes_;
  std::vector<Ref> unregistered_;
  // Missing or disposed classes, whose names can be defined.
  std::vector<Ref> vacant_;
  uint32_t next_object_ = 1;
  uint32_t next_class_ = kFirstScriptClass;
  int pools_ = 0;
};

}  // namespace objcfuzz
