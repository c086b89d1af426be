// A campaign's entries: one for each signature, with the best script so far.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/known.h"
#include "cli/output_folder.h"
#include "cli/triage_queue.h"

namespace objcfuzz {

class Ledger {
 public:
  Ledger(const OutputFolder& folder, const KnownFindings& known, bool quiet,
         std::vector<Entry>& entries)
      : folder_(folder), known_(known), quiet_(quiet), entries_(entries) {}

  // Saves it if it is new or better, and prints it if it is new.
  void Record(Triaged triaged);
  // With nothing confirmed to explain them, unconfirmed failures become findings.
  void PromoteUnconfirmed(const Runtime& runtime);

 private:
  // False if it says nothing that an entry does not, and so should stay pending.
  bool Enter(const Lead& lead, Finding finding);
  void Regroup(const Entry& changed);
  void SaveAndAnnounce(Entry& entry, const Runtime& runtime) const;
  void Announce(const Entry& entry) const;

  const OutputFolder& folder_;
  const KnownFindings& known_;
  bool quiet_;
  std::vector<Entry>& entries_;
  // What each entry was found on, by its id.
  std::map<std::string, const Runtime*> runtimes_;
};

}  // namespace objcfuzz
