#include "execute/coverage.h"

#include <link.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "check/state_counters.h"
#include "execute/elf_file.h"

namespace objcfuzz {

Coverage::Coverage(std::span<uint8_t> state_counters) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* self) {
        static_cast<Coverage*>(self)->AddLibrary(library->dlpi_name, library->dlpi_addr);
        return 0;
      },
      this);
  if (instrumented()) return;
  SetStateCounters(state_counters);
  regions_.push_back(state_counters);
  size_ = state_counters.size();
}

void Coverage::AddLibrary(const std::string& path, uintptr_t base) {
  const ElfFile file(path);
  const std::optional<Elf64_Shdr> counters = file.FindSection("__sancov_cntrs");
  if (!counters) return;
  const std::optional<Elf64_Shdr> table = file.FindSection("__sancov_pcs");
  libraries_.push_back(
      {path, base, table ? reinterpret_cast<const uintptr_t*>(base + table->sh_addr) : nullptr});
  regions_.emplace_back(reinterpret_cast<uint8_t*>(base + counters->sh_addr),
                        std::min(counters->sh_size, kMaxCounters - size_));
  size_ += regions_.back().size();
}

std::vector<CountedCode> Coverage::Code() const {
  std::vector<CountedCode> code;
  for (size_t index = 0; index < libraries_.size(); ++index) {
    const Library& library = libraries_[index];
    std::vector<uint64_t> addresses(regions_[index].size());
    for (size_t counter = 0; library.table && counter < addresses.size(); ++counter) {
      addresses[counter] = library.table[2 * counter] - library.base;
    }
    code.push_back({library.path, std::move(addresses)});
  }
  return code;
}

void Coverage::Clear() const {
  for (const std::span<uint8_t> region : regions_) std::ranges::fill(region, 0);
}

void Coverage::CopyTo(uint8_t* bytes) const {
  for (const std::span<uint8_t> region : regions_) {
    bytes = std::copy_n(region.data(), region.size(), bytes);
  }
}

void Coverage::CopyFrom(const uint8_t* bytes) const {
  for (const std::span<uint8_t> region : regions_) {
    std::copy_n(bytes, region.size(), region.data());
    bytes += region.size();
  }
}

bool Coverage::Accumulate(uint8_t* reached) const {
  bool rose = false;
  for (const std::span<uint8_t> region : regions_) {
    const std::span<uint8_t> ceilings(std::exchange(reached, reached + region.size()),
                                      region.size());
    // Nearly always there is nothing to do, and this loop has no branch to keep it from SIMD.
    uint8_t excess = 0;
    for (size_t i = 0; i < region.size(); ++i)
      excess |= std::max(region[i], ceilings[i]) - ceilings[i];
    if (excess == 0) continue;
    rose = true;
    for (size_t i = 0; i < region.size(); ++i) {
      ceilings[i] |= static_cast<uint8_t>((1U << std::bit_width(region[i])) - 1);
    }
  }
  return rose;
}

}  // namespace objcfuzz
