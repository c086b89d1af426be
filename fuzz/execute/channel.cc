#include "execute/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace objcfuzz {
namespace {

constexpr size_t kReadSize = 16 << 10;

void Require(bool whole) {
  if (!whole) throw std::runtime_error("a message from another process is damaged");
}

}  // namespace

void wire::Take(std::string_view& bytes, void* destination, size_t size) {
  Require(size <= bytes.size());
  bytes.remove_prefix(bytes.copy(static_cast<char*>(destination), size));
}

size_t wire::TakeCount(std::string_view& bytes) {
  size_t count = 0;
  Take(bytes, &count, sizeof count);
  Require(count <= bytes.size());
  return count;
}

std::pair<Channel, Channel> Channel::Pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    ThrowSystemError("cannot make a socket pair");
  }
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::Flush(Tag tag) {
  const Header header{tag, static_cast<uint32_t>(outgoing_.size() - sizeof(Header))};
  std::memcpy(outgoing_.data(), &header, sizeof header);
  for (std::string_view rest = outgoing_; !rest.empty();) {
    const ssize_t sent = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno != EINTR) {
      return;
    }
  }
}

bool Channel::Wait(std::chrono::milliseconds timeout) {
  pollfd watched{socket_.get(), POLLIN, 0};
  return begin_ < end_ || poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
}

bool Channel::Fill(size_t size) {
  if (end_ - begin_ >= size) return true;
  std::memmove(incoming_.data(), incoming_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  incoming_.resize(std::max({incoming_.size(), size, kReadSize}));
  while (end_ < size) {
    const ssize_t received = read(socket_.get(), incoming_.data() + end_, incoming_.size() - end_);
    if (received > 0) {
      end_ += received;
    } else if (received == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

std::optional<Message> Channel::Receive() {
  Header header{};
  if (!Fill(sizeof header)) return std::nullopt;
  std::memcpy(&header, incoming_.data() + begin_, sizeof header);
  if (!Fill(sizeof header + header.size)) return std::nullopt;
  const Message message{header.tag, {incoming_.data() + begin_ + sizeof header, header.size}};
  begin_ += sizeof header + header.size;
  return message;
}

}  // namespace objcfuzz
