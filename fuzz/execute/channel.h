// Tagged messages between two processes of the same build.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "execute/posix.h"

namespace objcfuzz {

// A value can be sent if it is trivially copyable, is a string or vector of such values, or lists
// its members in a static function `Fields(self)`.
namespace wire {

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

template <typename T>
void Pack(const T& value, std::string& bytes) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { T::Fields(value); }) {
    std::apply([&](const auto&... field) { (Pack(field, bytes), ...); }, T::Fields(value));
  } else {
    Pack(value.size(), bytes);
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& element : value) Pack(element, bytes);
    }
  }
}

// Both throw std::runtime_error if `bytes` is too short.
void Take(std::string_view& bytes, void* destination, size_t size);
size_t TakeCount(std::string_view& bytes);

template <typename T>
void Unpack(std::string_view& bytes, T& value) {
  if constexpr (Plain<T>) {
    Take(bytes, &value, sizeof value);
  } else if constexpr (requires { T::Fields(value); }) {
    std::apply([&](auto&... field) { (Unpack(bytes, field), ...); }, T::Fields(value));
  } else {
    value.resize(TakeCount(bytes));
    if constexpr (Plain<typename T::value_type>) {
      Take(bytes, value.data(), value.size() * sizeof value[0]);
    } else {
      for (auto& element : value) Unpack(bytes, element);
    }
  }
}

}  // namespace wire

enum class Tag : uint32_t {
  kRequest,
  kFailure,
  kSkip,
  kTrace,
  kDone,
  kSetup,
  kHello,
  kOutcome,
  kCandidate,
  kResume,
};

// Valid until the channel's next Receive.
struct Message {
  Tag tag;
  std::string_view bytes;

  template <typename... T>
  void Read(T&... values) const {
    std::string_view rest = bytes;
    (wire::Unpack(rest, values), ...);
  }
  template <typename T>
  T As() const {
    T value{};
    Read(value);
    return value;
  }
};

class Channel {
 public:
  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> Pair();

  int descriptor() const { return socket_.get(); }

  // If the other end is gone, the next Receive says so.
  template <typename... T>
  void Send(Tag tag, const T&... values) {
    outgoing_.assign(sizeof(Header), '\0');
    (wire::Pack(values, outgoing_), ...);
    Flush(tag);
  }
  // Whether a message has begun to arrive, or the other end is gone.
  bool Wait(std::chrono::milliseconds timeout);
  // Blocks. Empty once the other end is gone.
  std::optional<Message> Receive();

 private:
  struct Header {
    Tag tag;
    uint32_t size;
  };

  void Flush(Tag tag);
  bool Fill(size_t size);

  Descriptor socket_;
  std::string outgoing_;
  std::string incoming_;
  // The part of incoming_ that has arrived and is unread.
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace objcfuzz
