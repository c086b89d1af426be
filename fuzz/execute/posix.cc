#include "execute/posix.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace objcfuzz {
namespace {

constexpr off_t kMaxCapturedBytes = 64 << 10;

Descriptor MemoryFile(size_t size) {
  Descriptor file(memfd_create("objcfuzz", MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0) {
    ThrowSystemError("cannot make a file in memory");
  }
  return file;
}

}  // namespace

void ThrowSystemError(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string ReadAll(const Descriptor& file, size_t limit) {
  std::string text;
  char chunk[16 << 10];
  while (text.size() < limit) {
    const ssize_t size = read(file.get(), chunk, std::min(sizeof chunk, limit - text.size()));
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) return text;
    if (size == 0) break;
    text.append(chunk, size);
  }
  errno = 0;
  return text;
}

Capture::Capture() : file_(MemoryFile(0)) { fcntl(file_.get(), F_SETFL, O_APPEND); }

std::string Capture::Text() const {
  const off_t end = lseek(file_.get(), 0, SEEK_END);
  std::string text(std::clamp<off_t>(end, 0, kMaxCapturedBytes), '\0');
  const ssize_t size = pread(file_.get(), text.data(), text.size(), end - std::ssize(text));
  text.resize(std::max<ssize_t>(size, 0));
  return text;
}

void Capture::Clear() const {
  if (lseek(file_.get(), 0, SEEK_END) > 0 && ftruncate(file_.get(), 0) != 0) {
    ThrowSystemError("cannot clear captured output");
  }
}

SharedMemory::SharedMemory(size_t size) : SharedMemory(MemoryFile(size), size) {}

SharedMemory::SharedMemory(Descriptor file, size_t size)
    : file_(std::move(file)),
      size_(size),
      address_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)) {
  if (address_ == MAP_FAILED) ThrowSystemError("cannot map shared memory");
}

SharedMemory::~SharedMemory() { munmap(address_, size_); }

void DieWithParent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

int Reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::string ProgramDirectory() {
  char path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
  if (size < 0) ThrowSystemError("cannot read /proc/self/exe");
  const std::string_view program(path, size);
  return std::string(program.substr(0, program.rfind('/')));
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace objcfuzz
