#include "check/address_book.h"

namespace objcfuzz {
namespace {

// Clearing a table takes time in proportion to its room.
constexpr size_t kRoomWorthKeeping = 256;

}  // namespace

Ref AddressBook::FindDisplaced(const void* address) const {
  for (const Table* table : {&displaced_, &kept_}) {
    if (const auto found = table->find(address); found != table->end()) return found->second;
  }
  return kUnknownPointer;
}

void AddressBook::Add(const void* address, Ref ref) {
  Slot& slot = slots_[SlotOf(address)];
  if (slot.edition == edition_ && slot.address != address) displaced_[slot.address] = slot.ref;
  slot = {address, ref, edition_};
}

void AddressBook::KeepAll() {
  kept_.swap(displaced_);
  for (const Slot& slot : slots_) {
    if (slot.edition == edition_) kept_[slot.address] = slot.ref;
  }
  Clear();
}

void AddressBook::Clear() {
  ++edition_;
  if (displaced_.size() > kRoomWorthKeeping) displaced_ = Table();
  if (!displaced_.empty()) displaced_.clear();
}

}  // namespace objcfuzz
