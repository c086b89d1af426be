#include "execute/elf_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace objcfuzz {
namespace {

std::string_view StringAt(const std::vector<char>& table, uint64_t offset) {
  if (offset >= table.size()) return {};
  return {&table[offset], strnlen(&table[offset], table.size() - offset)};
}

}  // namespace

template <typename T>
std::vector<T> ElfFile::Read(uint64_t offset, uint64_t bytes) const {
  if (offset > size_ || bytes > size_ - offset) return {};
  std::vector<T> items(bytes / sizeof(T));
  if (pread(file_.get(), items.data(), items.size() * sizeof(T), static_cast<off_t>(offset)) < 0) {
    items.clear();
  }
  return items;
}

template <typename T>
std::vector<T> ElfFile::ReadSection(std::string_view name) const {
  const std::optional<Elf64_Shdr> section = FindSection(name);
  return section ? Read<T>(section->sh_offset, section->sh_size) : std::vector<T>();
}

ElfFile::ElfFile(const std::string& path)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) return;
  size_ = status.st_size;
  const std::vector<Elf64_Ehdr> headers = Read<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
  if (headers.empty()) return;
  const Elf64_Ehdr& header = headers.front();
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) {
    return;
  }
  sections_ = Read<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  truncated_ = sections_.size() < header.e_shnum;
  if (header.e_shstrndx < sections_.size()) {
    const Elf64_Shdr& names = sections_[header.e_shstrndx];
    section_names_ = Read<char>(names.sh_offset, names.sh_size);
  }
}

std::optional<Elf64_Shdr> ElfFile::FindSection(std::string_view name) const {
  for (const Elf64_Shdr& section : sections_) {
    if (StringAt(section_names_, section.sh_name) == name) return section;
  }
  return std::nullopt;
}

std::vector<std::string> ElfFile::UndefinedSymbols() const {
  const std::vector<char> strings = ReadSection<char>(".dynstr");
  std::vector<std::string> names;
  for (const Elf64_Sym& symbol : ReadSection<Elf64_Sym>(".dynsym")) {
    if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL) {
      names.emplace_back(StringAt(strings, symbol.st_name));
    }
  }
  return names;
}

std::vector<std::string> ElfFile::NeededLibraries() const {
  const std::vector<char> strings = ReadSection<char>(".dynstr");
  std::vector<std::string> names;
  for (const Elf64_Dyn& entry : ReadSection<Elf64_Dyn>(".dynamic")) {
    if (entry.d_tag == DT_NEEDED) names.emplace_back(StringAt(strings, entry.d_un.d_val));
  }
  return names;
}

std::string ElfFile::BuildId() const {
  const std::vector<uint8_t> note = ReadSection<uint8_t>(".note.gnu.build-id");
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (size_t index = sizeof(Elf64_Nhdr) + sizeof "GNU"; index < note.size(); ++index) {
    text += {kDigits[note[index] >> 4], kDigits[note[index] & 15]};
  }
  return text;
}

}  // namespace objcfuzz
