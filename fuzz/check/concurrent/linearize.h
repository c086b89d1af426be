// Searches for an order of events that respects real time and that the sequential oracle accepts.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "check/concurrent/history.h"
#include "oracle/oracle.h"

namespace objcfuzz {

enum class Legality : uint8_t { kLegal, kIllegal, kUndecided };

class OrderSearch {
 public:
  // In likely order.
  using Events = std::span<const Event* const>;

  // `bound` limits how many events all calls of Search may try between them.
  OrderSearch(std::span<const ThreadLog> logs, uint32_t bound, std::atomic<uint64_t>& heartbeat)
      : logs_(logs), tries_left_(bound), heartbeat_(heartbeat) {}

  // Feeds the oracle one event, and says whether that is legal now. Violations that no other order
  // would avoid are left with the oracle.
  bool Feed(Oracle& oracle, const Event& event);

  // If there is a legal order, leaves the oracle at its end. With `tolerant`, departures from
  // Apple's behaviour do not make an order illegal.
  Legality Search(Oracle& oracle, Events events, bool tolerant);

  // After an illegal search: where the order that got furthest went wrong.
  const Event& culprit() const { return *culprit_; }
  const Violation& violation() const { return violation_; }

 private:
  // Null where an event has been placed.
  using Pending = Vector<const Event*>;

  bool Extend(Oracle& oracle, Pending pending, size_t placed);
  bool Try(Oracle& oracle, const Event& event, size_t placed);

  const std::span<const ThreadLog> logs_;
  uint32_t tries_left_;
  std::atomic<uint64_t>& heartbeat_;
  bool tolerant_ = false;
  Violation latest_;
  size_t furthest_ = 0;
  const Event* culprit_ = nullptr;
  Violation violation_;
};

}  // namespace objcfuzz
