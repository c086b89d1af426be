#include "cli/engine.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "cli/strings.h"
#include "cli/symbolizer.h"
#include "cli/terminal.h"
#include "script/binary.h"
#include "script/operations.h"

namespace objcfuzz {
namespace {

constexpr int kMaxUnexplainedDeaths = 5;

}  // namespace

Engine::Engine(const Runtime& runtime, const Target& target, EngineSettings settings)
    : runtime_(runtime), target_(target), settings_(std::move(settings)), random_(settings_.seed) {
  board_.order = Order::kPause;
}

void Engine::Give(Order order) {
  const Order previous = board_.order.exchange(order);
  if (worker_ && previous == Order::kPause && order != previous) {
    worker_->channel().Send(Tag::kResume);
  }
}

std::vector<std::string> Engine::Arguments() {
  std::vector<std::string> arguments = {
      fmt::format("-seed={}", random_.Between(1, INT32_MAX)),
      fmt::format("-max_len={}", kMaxInputBytes),
      fmt::format("-reload={}", settings_.shares_corpus ? 2 : 0), "-verbosity=0", "-print_funcs=0",
      // Operands are never compared with magic numbers, and the harness looks for leaks itself.
      "-use_cmp=0", "-detect_leaks=0", "-purge_allocator_interval=-1",
      // The entropic schedule sees only a sample of the runs, and so finds faults later.
      "-entropic=0",
      // Hangs, crashes and stopping are the supervisor's business.
      "-timeout=0", "-rss_limit_mb=0", "-report_slow_units=1000000",
      "-exact_artifact_path=/dev/null"};
  for (const char* name : {"segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz"}) {
    arguments.push_back(fmt::format("-handle_{}=0", name));
  }
  arguments.insert(arguments.end(), settings_.corpus_folders.begin(),
                   settings_.corpus_folders.end());
  return arguments;
}

void Engine::Start() {
  board_.in_script = false;
  worker_ = std::make_unique<Worker>(runtime_, FuzzJob{.target = std::string(target_.name),
                                                       .isolate = isolate_,
                                                       .engine_arguments = Arguments(),
                                                       .board = memory_.descriptor()});
  if (!worker_->hello().error.empty()) throw std::runtime_error(worker_->hello().error);
  watchdog_.emplace(worker_->process().id(), worker_->output());
}

std::optional<Candidate> Engine::Poll() {
  delay_ = {};
  if (!worker_ && board_.order == Order::kRun) Start();
  if (!worker_) return std::nullopt;
  if (worker_->channel().Wait({})) {
    const std::optional<Message> message = worker_->channel().Receive();
    if (!message) return OnDeath();
    Candidate candidate = message->As<Candidate>();
    if (candidate.failure.kind == FailureKind::kLeak) return candidate;
    // A worker that ran the script itself does not outlive a mismatch.
    if (!std::exchange(isolate_, true) && runtime_.hello.features.Has(Feature::kUnload))
      worker_.reset();
    return candidate;
  }
  if (!board_.in_script) {
    watchdog_->Reset();
  } else if (watchdog_->IsStuck(board_.stage.progress.heartbeat + board_.executions,
                                kSureHangLimit)) {
    worker_->process().Kill();
    delay_ = kSureHangLimit;
    return EndWorker(HangAt(board_.stage.progress));
  }
  return std::nullopt;
}

std::optional<Candidate> Engine::OnDeath() {
  const int status = worker_->process().Wait();
  const std::string output = worker_->output().Text();
  const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (board_.in_script && !killed) return EndWorker(DeathAt(board_.stage.progress, status, output));
  worker_.reset();
  if (status == 0) return std::nullopt;
  // The subject may have damaged the engine's own memory.
  isolate_ = isolate_ || !killed;
  const std::string what =
      fmt::format("the worker for {} died ({})", target_.name, DescribeWaitStatus(status));
  if (!killed && ++unexplained_deaths_ == kMaxUnexplainedDeaths) {
    Fail("{} again\n{}", what, SymbolizeReport(output));
  }
  Complain(what + "; starting another");
  return std::nullopt;
}

Candidate Engine::EndWorker(Failure failure) {
  // A wild write by the subject may have reached the board, and any bytes decode to a sound script.
  Script script(board_.script.begin(),
                board_.script.begin() + std::min<size_t>(board_.script_size, board_.script.size()));
  std::erase_if(script,
                [](const Step& step) { return !FindOperation(static_cast<uint8_t>(step.op)); });
  DecodeAnything(Encode(script), script);
  const Outcome outcome{.ran = RanFlags(board_.stage.progress, script.size()),
                        .output = worker_->output().Text()};
  worker_.reset();
  isolate_ = true;
  return CanonicalCandidate(std::move(failure), script, outcome);
}

}  // namespace objcfuzz
