// The end of a script. Looking changes things, so only now is everything read; then everything is
// let go, and every object has to die.

#include "check/interpreter.h"

namespace objcfuzz {
namespace {

// Sweeping more selectors than this for each class would make bulk steps quadratic.
constexpr Selector kSweptSelectors = kHotSelectors + 1;

}  // namespace

void Interpreter::SweepStep(const Step& step) {
  const bool recorded = progress_.sweep_size < kMaxSweepSteps;
  if (recorded) progress_.sweep[progress_.sweep_size++] = step;
  if (Attempt(step) && recorded) --progress_.sweep_size;
}

void Interpreter::SweepReads() {
  for (const auto& [owner, entries] : model_.associations) {
    if (oracle_.Refuses({{.op = Op::kGet, .target = owner}})) continue;
    for (const auto& [key, entry] : entries)
      SweepStep({.op = Op::kGet, .target = owner, .name = key});
  }
  for (const auto& [name, target] : model_.weak_variables)
    SweepStep({.op = Op::kWeakLoad, .name = name});
  if (!model_.has_script_classes) return;
  // Metaclasses first, and by message: a class that has had none is a case for scripts to make.
  for (const auto& [cls, record] : model_.classes) {
    if (cls.kind() != Ref::kClass || cls.is_built_in() || record.stage != Stage::kRegistered)
      continue;
    bool messaged = false;
    for (const ClassRecord* side : {&model_.classes.at(record.isa), &record}) {
      for (Selector name = 1; name <= kSweptSelectors; ++name) {
        if (!side->methods.contains(name) && !side->seen.contains(name)) continue;
        if (side != &record || !messaged) SweepStep({.op = Op::kSend, .target = cls, .name = name});
        if (side == &record) SweepStep({.op = Op::kLookup, .target = cls, .name = name});
        messaged = true;
      }
    }
  }
}

void Interpreter::Empty(Ref owner) {
  if (const auto* entries = Find(model_.associations, owner)) {
    for (const auto& [key, entry] : *entries) {
      // The owner's class may have come to forbid sets; remove-all then does most of the work.
      if (entry.present) SweepStep({.op = Op::kSet, .target = owner, .name = key});
      if (entry.present) SweepStep({.op = Op::kRemoveAll, .target = owner});
      if (!entry.present || !owner.is_instance()) continue;
      // A system entry is left, which only a class that allows sets can remove.
      const Ref plain = model_.objects.at(owner).custom_counting ? kCustomClass : kRootClass;
      SweepStep({.op = Op::kSetClass, .target = owner, .value = plain});
      SweepStep({.op = Op::kSet, .target = owner, .name = key});
    }
  }
  for (uint16_t slot = 1; owner.is_instance() && slot <= kSlots; ++slot) {
    if (!model_.objects.at(owner).slots[slot - 1]) continue;
    SweepStep({.op = features_.Has(Feature::kAccessors) ? Op::kSetProperty : Op::kStoreStrong,
               .target = owner,
               .name = slot});
  }
}

void Interpreter::SweepOwners() {
  for (const auto& [ref, object] : model_.objects) {
    for (int left = object.locks; left > 0; --left) SweepStep({.op = Op::kSyncExit, .target = ref});
    for (int left = object.held; left > 0; --left) SweepStep({.op = Op::kRelease, .target = ref});
  }
  for (auto cls = model_.classes.rbegin(); !cls->first.is_built_in(); ++cls) {
    for (int left = cls->second.locks; left > 0; --left)
      SweepStep({.op = Op::kSyncExit, .target = cls->first});
  }
  for (const auto& [owner, entries] : model_.associations) {
    if (!owner.is_instance()) Empty(owner);
  }
  // What is still alive is in a cycle, or hangs from one.
  for (const auto& [ref, object] : model_.objects) {
    if (object.life != Life::kAlive) continue;
    SweepStep({.op = Op::kRetain, .target = ref});
    Empty(ref);
    SweepStep({.op = Op::kRelease, .target = ref});
  }
}

void Interpreter::Sweep() {
  for (size_t left = model_.pools.size(); left > 0; --left)
    SweepStep({.op = Op::kPoolPop, .count = 1});
  SweepReads();
  SweepOwners();
  while (!model_.weak_variables.empty()) {
    const uint16_t name = model_.weak_variables.begin()->first;
    SweepStep({.op = Op::kWeakLoad, .name = name});
    SweepStep({.op = Op::kWeakDestroy, .name = name});
  }
  if (last_weak_variable_ == 0) return;
  Make({{.op = Op::kWeakDestroy, .count = std::exchange(last_weak_variable_, 0)}, 0, true});
}

}  // namespace objcfuzz
