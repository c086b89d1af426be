// Long runs of a script's own steps, drawn again and again in any order. They reach what only wear
// shows, such as a counter that wraps, and every order of a few steps, and cost little to make.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "script/random.h"
#include "script/script.h"

namespace objcfuzz {

class Churn {
 public:
  static constexpr uint32_t kLongestOpening = 60;

  // Keeps the first part of `script`, and follows it with steps that cost about `budget`.
  void Apply(Random& random, Script& script, uint32_t budget);

 private:
  // A top-level step and its block.
  struct Unit {
    uint32_t first;
    uint32_t end;
    uint32_t cost;
    // What it adds to the open pools, and to the references of its role.
    int pools;
    int references;
    uint32_t role;
  };
  // An object of the first part. Whenever it is let go, a like one takes over.
  struct Role {
    Step definition;
    Ref player;
    int references;
  };
  static constexpr uint32_t kRoles = 64;

  void Survey(const Script& script);
  bool CanCast(Ref ref) const;
  bool CanRepeat(const Step& step) const;
  Ref Cast(Ref ref) const;
  void Count(const Unit& unit);
  void Play(const Unit& unit, Script& script);
  void Recast(Role& role, Script& script);

  // The extra one is for steps that are about no object.
  std::array<Role, kRoles + 1> roles_{};
  std::vector<Unit> units_;
  uint32_t next_object_ = 0;
  int pools_ = 0;
};

}  // namespace objcfuzz
