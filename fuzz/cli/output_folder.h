// The folder that --out names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/report.h"
#include "execute/posix.h"

namespace objcfuzz {

// The folders of an output folder that hold entries.
std::string_view FolderOf(Standing standing);

class OutputFolder {
 public:
  // Makes it and holds it against other runs. Throws if it is in use or cannot be written.
  explicit OutputFolder(std::string path);

  const std::string& path() const { return path_; }
  std::string CorpusFolder(std::string_view target) const;
  // Removes what a killed run or a full disk left half-written, and returns how many files.
  size_t RemoveDamagedFiles() const;

  // A failure is saved as soon as it is seen, and stays until it has been triaged.
  std::string SavePending(const Script& script) const;
  std::vector<std::string> PendingFiles() const;

  // Sets the entry's path and command.
  void Save(Entry& entry, const Runtime& runtime) const;
  void Discard(const Entry& entry) const;
  void SaveReports(const Report& report) const;

 private:
  std::string path_;
  Descriptor lock_;
};

}  // namespace objcfuzz
