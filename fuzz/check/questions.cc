#include "check/questions.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>

namespace objcfuzz {
namespace {

constexpr int kAborted = 42;

class ExitingHost : public Host {
  void Observe(const Callback& /*callback*/) override { _exit(1); }
  bool Fire(Op /*hook*/, Ref /*target*/) override { _exit(1); }
  void Make(const Call& /*call*/) override { _exit(1); }
};

bool Forgets(const World& world) { return world.subject.features().Has(Feature::kUnload); }

// Where names can be used again there are few of them, since each also stays as a selector.
size_t scratch_classes = 0;

}  // namespace

ScratchClass::ScratchClass(World& world, Class superclass)
    : world_(world),
      name_(world.Keep("FuzzScratch" + std::to_string(scratch_classes++))),
      cls_(world.api.objc_allocateClassPair(superclass, name_, 0)) {
  ++world.records_left_behind;
}

ScratchClass::~ScratchClass() {
  if (!Forgets(world_)) return;
  world_.api.objc_disposeClassPair(cls_);
  --scratch_classes;
}

Class ScratchClass::Register() const {
  world_.api.objc_registerClassPair(cls_);
  return cls_;
}

// vfork, because a fork of a sanitized process costs as much as hundreds of scripts.
bool Aborts(World& world, const std::function<void()>& call) {
  ExitingHost exiting;
  Host* const host = std::exchange(world.host, &exiting);
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // It may hang, and then only its parent is killed.
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    std::signal(SIGABRT, [](int) { _exit(kAborted); });
    call();
    _exit(0);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  world.host = host;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "vfork");
  return WIFEXITED(status) && WEXITSTATUS(status) == kAborted;
}

}  // namespace objcfuzz
