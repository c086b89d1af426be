// Reads the few facts about a shared library that the harness needs.
#pragma once

#include <elf.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "execute/posix.h"

namespace objcfuzz {

// A file that is missing, damaged or not 64-bit ELF has no sections and no symbols.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path);

  std::optional<Elf64_Shdr> FindSection(std::string_view name) const;
  std::vector<std::string> UndefinedSymbols() const;
  std::vector<std::string> NeededLibraries() const;
  // In hexadecimal, or empty.
  std::string BuildId() const;
  // The sections lie past the end of the file, so mapping it would end in SIGBUS.
  bool truncated() const { return truncated_; }

 private:
  template <typename T>
  std::vector<T> Read(uint64_t offset, uint64_t bytes) const;
  template <typename T>
  std::vector<T> ReadSection(std::string_view name) const;

  Descriptor file_;
  uint64_t size_ = 0;
  bool truncated_ = false;
  std::vector<Elf64_Shdr> sections_;
  std::vector<char> section_names_;
};

}  // namespace objcfuzz
