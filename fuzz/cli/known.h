// The file of accepted findings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/report.h"
#include "execute/outcome.h"

namespace objcfuzz {

struct KnownFinding {
  std::string signature;
  // Shows whether it still fails. Empty if the file gives none.
  Script script;
  // How it fails now, once Reproduce has run. Empty if it does not.
  std::optional<Failure> failure;
};

class KnownFindings {
 public:
  // An empty path gives none. Throws with the file, the line and the cause.
  static KnownFindings Load(const std::string& path);
  static KnownFindings Parse(std::string_view text, const std::string& path);

  // Runs each script, so that other forms of its failure count as known too.
  void Reproduce(ScriptExecutor& executor);
  bool Contains(std::string_view signature) const;
  // Whether one has this signature, ingredients aside.
  bool Resembles(std::string_view signature) const;
  const std::vector<KnownFinding>& all() const { return findings_; }
  // False if there was nothing but comments, not even the heading.
  bool titled() const { return titled_; }
  // Whether the file names it, or has a finding that explains it.
  bool Covers(const Failure& failure) const;
  // Of a failure that is confirmed.
  Standing Judge(const Failure& failure, const Runtime& runtime) const;

  // What a new file starts with, and what is appended to a file for each finding.
  static std::string Heading();
  static std::string PrintEntry(const KnownFinding& finding);

 private:
  std::vector<KnownFinding> findings_;
  bool titled_ = false;
};

// Runs a script until it fails, a few times at most, since some failures depend on addresses. The
// failures come with their ingredients.
Outcome RunUntilFailure(ScriptExecutor& executor, const Script& script);

}  // namespace objcfuzz
