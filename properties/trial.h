// One case of a law. A law reads the trace of a run, and owes nothing to the oracle's model.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "properties/laboratory.h"

namespace objcfuzz {

// Variables that no context uses.
inline constexpr Ref kFreshObject{Ref::kObject, kMaxObjects - 1};
inline constexpr Ref kFreshClass{Ref::kClass, kMaxClasses - 1};

using Lines = std::vector<std::string>;

// What happened during some steps.
struct Events {
  // What the calls returned, in order.
  Lines answers;
  // The objects that were sent dealloc, sorted.
  Lines deaths;
  // The other callbacks, in order.
  Lines callbacks;
};

class Trial;

struct Law {
  std::string_view name;
  std::optional<Rule> rule;
  // The target whose scripts give the law its contexts.
  std::string_view target;
  // The last steps of a case, whose operands the law is about.
  std::vector<Op> ending;
  void (*check)(Trial&);
  Feature needs = Feature::kCore;
};

std::span<const Law> Laws();

class Trial {
 public:
  // While a counterexample is being shrunk, other failures are passed over.
  Trial(Laboratory& laboratory, bool shrinking) : laboratory_(laboratory), shrinking_(shrinking) {}

  // Runs steps after a context. If one cannot run, or the run fails, the trial ends there.
  Events Watch(const Script& steps) { return WatchAfter(context, steps); }
  Events WatchAfter(const Script& other_context, const Script& steps);
  // Ends the trial, with no verdict, if the law does not apply.
  static void Assume(bool applies);
  // Ends the trial if the law is broken.
  void Expect(const Lines& expected, const Lines& actual);

  // The steps before the ending; the ending's steps; the block of its last one.
  Script context;
  Script ending;
  Script block;

 private:
  Laboratory& laboratory_;
  bool shrinking_;
  std::vector<Script> runs_;
  // A law may break merely because a runtime departs from Apple's behaviour along the way.
  bool saw_difference_ = false;
  bool saw_finding_ = false;
};

struct Ruling {
  enum Kind : uint8_t { kHolds, kDoesNotApply, kDiffers, kFails };
  Kind kind;
  // Of the finding or the difference.
  std::string signature;
};

// Each records what goes wrong with the laboratory, shrunk.
Ruling TryLaw(const Law& law, const Script& script, Laboratory& laboratory);
Ruling TryModel(const Script& script, Laboratory& laboratory);

}  // namespace objcfuzz
