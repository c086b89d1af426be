// A worker: the process in which the supervisor has a runtime loaded.

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "execute/request.h"
#include "execute/triage.h"
#include "subject/subject.h"
#include "targets/session.h"

namespace objcfuzz {
namespace {

class SupervisedSession final : public Session {
 public:
  SupervisedSession(Channel& channel, Subject& subject, const Coverage& coverage, Board& board,
                    const Setup& setup)
      : Session(subject, *FindTarget(setup.target), coverage, board, setup), channel_(channel) {
    ScreenScripts();
  }

 private:
  void Obey(Order order) override {
    if (order == Order::kStop || !channel_.Receive()) _exit(EXIT_SUCCESS);
  }

  // A failure that looks the same may have another cause, so it is sent again, ever more rarely.
  void OnFailure(const Failure& failure, const Outcome& outcome) override {
    if (!std::has_single_bit(++sightings_[Signature(failure)])) return;
    channel_.Send(Tag::kCandidate, CandidateFor(failure, outcome));
  }

  Channel& channel_;
  std::map<std::string, uint64_t> sightings_;
};

[[noreturn]] void AnswerRequests(Channel& channel, Subject& subject, const Coverage& coverage) {
  {
    Executor executor(subject, &coverage);
    for (Request request; request.Receive(channel);) {
      channel.Send(Tag::kOutcome, executor.Run(request.script, request.options, request.names));
    }
  }
  _exit(EXIT_SUCCESS);
}

Setup ReceiveSetup(Channel& channel) {
  struct stat status{};
  if (fstat(channel.descriptor(), &status) == 0 && S_ISSOCK(status.st_mode)) {
    if (const std::optional<Message> message = channel.Receive()) return message->As<Setup>();
  }
  std::fputs("This program is a part of objcfuzz, which starts it. See objcfuzz --help.\n", stderr);
  _exit(2);
}

std::unique_ptr<Subject> OpenOrRefuse(Channel& channel, const Setup& setup) {
  try {
    return OpenSubject(setup.library, setup.family);
  } catch (const SubjectError& error) {
    channel.Send(Tag::kHello, Hello{.error = error.what()});
    _exit(2);
  }
}

// Returns only if there is a target to fuzz.
void StartWorker() {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  static Channel channel{Descriptor(kChannelDescriptor)};
  const Setup setup = ReceiveSetup(channel);
  static Subject& subject = *OpenOrRefuse(channel, setup).release();
  static const Coverage coverage = FindCoverage();
  channel.Send(Tag::kHello, Hello{.family = std::string(subject.family()),
                                  .features = subject.features(),
                                  .code = coverage.Code(),
                                  .counters = coverage.size()});
  if (setup.target.empty()) AnswerRequests(channel, subject, coverage);
  static const SharedMemory board(Descriptor(kBoardDescriptor), sizeof(Board));
  (new SupervisedSession(channel, subject, coverage, board.As<Board>(), setup))->Activate();
}

}  // namespace
}  // namespace objcfuzz

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  objcfuzz::StartWorker();
  return 0;
}
