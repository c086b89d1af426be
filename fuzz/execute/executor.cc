#include "execute/executor.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <numeric>

#include "execute/child.h"
#include "execute/request.h"
#include "execute/stage.h"
#include "execute/watchdog.h"

#if __GLIBC_PREREQ(2, 34)
#include <sys/single_threaded.h>
#endif

extern "C" [[gnu::weak]] void __tsan_init();

namespace objcfuzz {
namespace {

constexpr size_t kMaxTraceBytes = 32 << 10;
constexpr std::chrono::milliseconds kLeastHangLimit{2};
constexpr std::chrono::seconds kStackPrintingLimit{2};

// AddressSanitizer's fork handlers write to megabytes of locks, which doubles the cost of a fork,
// and a lone thread has no need of them. ThreadSanitizer must see every fork.
pid_t Fork() {
#if __GLIBC_PREREQ(2, 34)
  if (__libc_single_threaded && !__tsan_init) return _Fork();
#endif
  return fork();
}

uint64_t TotalOperations(const Progress& progress) {
  return std::accumulate(progress.operation_counts.begin(), progress.operation_counts.end(),
                         uint64_t{0});
}

// The last child may have died anywhere, and the next may die before the runner resets these.
void ClearPosition(Stage& stage, size_t steps) {
  stage.watched = false;
  Progress& progress = stage.progress;
  progress.step = 0;
  progress.call = {};
  progress.hook.reset();
  progress.relies_on.reset();
  progress.sweep_size = 0;
  std::fill_n(progress.ran.begin(), steps, false);
}

void AppendTraceLine(std::string_view line, std::string& trace) {
  trace.append(line).push_back('\n');
  if (trace.size() > 2 * kMaxTraceBytes) {
    trace.replace(0, trace.find('\n', trace.size() - kMaxTraceBytes), "(earlier events left out)");
  }
}

Failure LeakAfter(const Script& script, const Progress& progress) {
  Failure leak = LeakFailure();
  for (uint32_t index = 0; index < script.size(); ++index) {
    if (!progress.ran[index]) continue;
    leak.step = index;
    leak.call = script[index];
  }
  return leak;
}

}  // namespace

Executor::Executor(Subject& subject, const Coverage* coverage, Stage* stage)
    : subject_(subject),
      coverage_(coverage),
      stage_(stage ? stage : &own_stage_.emplace(sizeof(Stage)).As<Stage>()) {}

Executor::~Executor() { StopChild(); }

const Progress& Executor::progress() const { return stage_->progress; }

Outcome Executor::Run(const Script& script, const ExecuteOptions& options,
                      const VariableNames& names) {
  if (script.size() > kMaxSteps) throw std::length_error("the script has too many steps");
  PrepareChild(script, options.isolation);
  const uint64_t earlier_operations = TotalOperations(progress());
  Request::Send(channel_, script, options, names);

  Outcome outcome;
  const std::optional<ScriptEnd> end = Follow(options, outcome);
  outcome.operations = TotalOperations(progress()) - earlier_operations;
  if (end && end->leaked) outcome.failures.push_back(LeakAfter(script, progress()));
  if (end && coverage_) {
    const uint8_t* counters = stage_->counters.data();
    coverage_->CopyFrom(counters);
    if (options.coverage) outcome.counters.assign(counters, counters + coverage_->size());
  }
  if (options.details || !outcome.failures.empty()) AddDetails(script, outcome);
  if (!end || end->worn_out || end->leaked) StopChild();
  return outcome;
}

void Executor::PrepareChild(const Script& script, Isolation isolation) {
  // The history and the script must still fit in one script.
  const size_t joined_size = history_.size() + last_script_.size() + 1 + script.size();
  if (isolation != Isolation::kReused || joined_size > kMaxSteps) StopChild();
  output_.Clear();
  ClearPosition(*stage_, script.size());
  if (child_ == 0) {
    StartChild();
    history_.clear();
  } else {
    history_.insert(history_.end(), last_script_.begin(), last_script_.end());
    history_.push_back({.op = Op::kNextScript});
  }
  last_script_ = script;
}

void Executor::StartChild() {
  auto [ours, theirs] = Channel::Pair();
  const pid_t parent = getpid();
  std::fflush(nullptr);
  const pid_t child = Fork();
  if (child < 0) ThrowSystemError("cannot fork");
  if (child == 0) {
    DieWithParent(parent);
    ours = {};
    dup2(output_.descriptor(), STDOUT_FILENO);
    dup2(output_.descriptor(), STDERR_FILENO);
    RunChild(subject_, *stage_, coverage_, theirs);
  }
  child_ = child;
  channel_ = std::move(ours);
}

int Executor::StopChild() {
  if (child_ == 0) return 0;
  // One that has begun to exit keeps its own status.
  kill(child_, SIGKILL);
  return Reap(std::exchange(child_, 0));
}

std::optional<ScriptEnd> Executor::Follow(const ExecuteOptions& options, Outcome& outcome) {
  Watchdog watchdog(child_, output_);
  const auto period = hangs_.empty() ? Watchdog::kPeriod : kLeastHangLimit / 2;
  while (!outcome.fatal()) {
    if (!channel_.Wait(period)) {
      if (stage_->watched && watchdog.IsStuck(progress().heartbeat, HangLimit(options))) {
        StopHungChild(options, outcome);
      }
      continue;
    }
    const std::optional<Message> message = channel_.Receive();
    if (!message) {
      const int status = StopChild();
      outcome.failures.push_back(DeathAt(progress(), status, output_.Text()));
    } else if (message->tag == Tag::kDone) {
      return message->As<ScriptEnd>();
    } else if (message->tag == Tag::kSkip) {
      outcome.skips.push_back(message->As<Skip>());
    } else if (message->tag == Tag::kTrace) {
      AppendTraceLine(message->As<std::string>(), outcome.trace);
    } else {
      outcome.failures.push_back(message->As<Failure>());
      if (options.trace) AppendTraceLine("!! " + Signature(outcome.failures.back()), outcome.trace);
    }
  }
  return std::nullopt;
}

std::chrono::milliseconds Executor::HangLimit(const ExecuteOptions& options) const {
  const auto earlier = hangs_.find(progress().call.op);
  if (!options.impatient || earlier == hangs_.end()) return options.hang_limit;
  return std::max(options.hang_limit / (1 << std::min(earlier->second, 16)), kLeastHangLimit);
}

void Executor::StopHungChild(const ExecuteOptions& options, Outcome& outcome) {
  outcome.failures.push_back(HangAt(progress()));
  if (options.impatient) ++hangs_[outcome.failures.back().call.op];
  if (options.trace) {
    kill(child_, SIGABRT);
    channel_.Wait(kStackPrintingLimit);
  }
  StopChild();
}

void Executor::AddDetails(const Script& script, Outcome& outcome) const {
  outcome.ran = RanFlags(progress(), script.size());
  outcome.output = output_.Text();
  if (outcome.failures.empty() || outcome.failures.back().step < script.size()) return;
  const auto is_nameable = [](const Step& call) {
    const Operation* operation = FindOperation(static_cast<uint8_t>(call.op));
    return operation && std::ranges::all_of(operation->operands, [&](const Operand& operand) {
             return operand.Accepts(operand.Read(call));
           });
  };
  const size_t calls = std::min<size_t>(progress().sweep_size, kMaxSweepSteps);
  std::copy_if(progress().sweep.begin(), progress().sweep.begin() + calls,
               std::back_inserter(outcome.sweep), is_nameable);
}

}  // namespace objcfuzz
