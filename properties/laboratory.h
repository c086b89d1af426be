// Runs the properties' scripts in other processes, and shrinks, prints and saves what goes wrong.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <ostream>
#include <set>
#include <string>

#include "execute/triage.h"

namespace objcfuzz {

inline constexpr std::chrono::seconds kShrinkTime{10};

struct Counterexample {
  std::string signature;
  // Breaks only Apple's behaviour, and no contract.
  bool is_difference = false;
  std::string explanation;
  // The text of a script.
  std::string script;
};

class Laboratory {
 public:
  struct Settings {
    bool strict = false;
    std::string out;
    // What follows the file in the command that replays it.
    std::string replay_options;
    // The executor's own record of what ran earlier in the same process, if it keeps one.
    const Script* history = nullptr;
    // Whether a shrunk finding has been accepted, and so fails no property.
    std::function<bool(const Failure&)> is_known = [](const Failure&) { return false; };
  };

  Laboratory(ScriptExecutor& executor, Settings settings, std::ostream& report)
      : executor_(executor), settings_(std::move(settings)), report_(report) {}

  ScriptExecutor& executor() const { return executor_; }

  // Records each failure of a run that has just been made. Returns the signature of the last that
  // is a new finding, or else nothing.
  std::string Judge(const Script& script, const Outcome& outcome);
  // Whether Judge has traced one of its failures to a known finding.
  bool ShowsKnown(const Outcome& outcome) const;
  // Prints and saves it, once for each signature. Returns whether it counts as a finding.
  bool Record(const Counterexample& counterexample);

  size_t findings() const { return findings_.size(); }
  size_t known() const { return known_.size(); }
  size_t differences() const { return differences_.size(); }

 private:
  std::string Investigate(const Candidate& candidate);

  ScriptExecutor& executor_;
  Settings settings_;
  std::ostream& report_;
  // From the signature of a failure as first seen to that of its finding, if it is one.
  std::map<std::string, std::string> investigated_;
  // The signatures, as first seen, of the failures that were known findings.
  std::set<std::string> excused_;
  std::set<std::string> findings_;
  std::set<std::string> known_;
  std::set<std::string> differences_;
};

// Where a failure with this signature is saved.
std::string FolderName(std::string_view signature);

}  // namespace objcfuzz
