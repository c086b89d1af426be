#include "cli/worker.h"

#include <fcntl.h>

#include <csignal>

#include "cli/files.h"
#include "cli/strings.h"
#include "cli/symbolizer.h"
#include "execute/explain.h"
#include "execute/request.h"
#include "execute/watchdog.h"

namespace objcfuzz {
namespace {

constexpr std::chrono::seconds kLoadLimit{3};
// A worker that someone kills is started again, but not for ever.
constexpr int kMaxAttempts = 3;

// Stacks are symbolized later, for the few that are shown. Fuzzing needs none of allocations.
std::map<std::string, std::string> SanitizerEnvironment(bool fuzzing) {
  std::map<std::string, std::string> environment;
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "LSAN_OPTIONS"}) {
    // Those after the user's own are what failures are recognised by.
    environment[name] = fmt::format("symbolize=0:{}{}:print_summary=1:log_path=stderr:color=never",
                                    fuzzing ? "malloc_context_size=0:" : "", Environment(name));
  }
  return environment;
}

}  // namespace

Worker::Worker(const Runtime& runtime, const FuzzJob& job) {
  auto [ours, theirs] = Channel::Pair();
  channel_ = std::move(ours);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Launch launch{.arguments = {PrivatePath(fmt::format("objcfuzz-worker{}", runtime.HostSuffix()))},
                .environment = SanitizerEnvironment(!job.target.empty()),
                .descriptors = {nothing.get(), output_.descriptor(), output_.descriptor()},
                .shielded = true};
  launch.arguments.insert(launch.arguments.end(), job.engine_arguments.begin(),
                          job.engine_arguments.end());
  launch.descriptors.resize(kBoardDescriptor + 1);
  launch.descriptors[kChannelDescriptor] = theirs.descriptor();
  launch.descriptors[kBoardDescriptor] = job.board;
  process_.emplace(launch);
  theirs = {};
  channel_.Send(Tag::kSetup, Setup{.library = runtime.library,
                                   .family = runtime.family_option,
                                   .target = job.target,
                                   .strict = runtime.strict_option,
                                   .isolate = job.isolate});
  AwaitHello(runtime.library);
}

void Worker::AwaitHello(const std::string& library) {
  Watchdog watchdog(process_->id(), output_);
  while (!channel_.Wait(Watchdog::kPeriod)) {
    if (watchdog.IsStuck(0, kLoadLimit)) {
      Fail("{} hangs while loading: it was stuck for {} seconds", library, kLoadLimit.count());
    }
  }
  const std::optional<Message> message = channel_.Receive();
  if (!message) {
    const std::string status = DescribeWaitStatus(process_->Wait());
    Fail("{} crashes while loading ({})\n{}", library, status,
         Indent(SymbolizeReport(output_.Text()), "  "));
  }
  hello_ = message->As<Hello>();
}

RemoteExecutor::RemoteExecutor(Runtime runtime) : runtime_(std::move(runtime)) {
  Start();
  runtime_.hello = worker_->hello();
}

RemoteExecutor::RemoteExecutor(const Options& options)
    : RemoteExecutor(LocateRuntime(options, kDefaultLibrary)) {
  follows_scripts_ = options.runtime.empty();
}

void RemoteExecutor::Start() {
  worker_ = std::make_unique<Worker>(runtime_);
  const std::string error = worker_->hello().error;
  if (error.empty()) return;
  // The instrumented code may be in a library that this one needs, or one found by name.
  const size_t symbol = error.find("undefined symbol");
  if (symbol != std::string::npos && runtime_.sanitizer == Sanitizer::kNone) {
    if (const auto sanitizer = SanitizerFor(error.substr(symbol), runtime_.library)) {
      runtime_.sanitizer = *sanitizer;
      return Start();
    }
  }
  throw std::runtime_error(error);
}

Outcome RemoteExecutor::Run(const Script& script, const ExecuteOptions& options,
                            const VariableNames& names) {
  if (follows_scripts_ && !runtime_.library.ends_with(BuiltInLibrary(script))) {
    const Runtime suited = LocateRuntime({}, BuiltInLibrary(script));
    runtime_.library = suited.library;
    runtime_.sanitizer = suited.sanitizer;
    Start();
    runtime_.hello = worker_->hello();
  } else if (options.isolation == Isolation::kRelaunched) {
    Start();
  }
  for (int attempt = 1;; ++attempt) {
    Request::Send(worker_->channel(), script, options, names);
    if (const auto message = worker_->channel().Receive()) return message->As<Outcome>();
    if (attempt == kMaxAttempts) {
      Fail("the worker keeps dying ({})\n{}", DescribeWaitStatus(worker_->process().Wait()),
           worker_->output().Text());
    }
    Start();
  }
}

}  // namespace objcfuzz
