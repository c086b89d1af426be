#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/known.h"
#include "cli/strings.h"
#include "cli/terminal.h"
#include "cli/worker.h"
#include "execute/elf_file.h"
#include "export/export.h"
#include "script/schedules.h"

namespace objcfuzz {
namespace {

// Has the workers that start from now on write their journal to memory that this process keeps.
class JournalFile {
 public:
  JournalFile() : path_(fmt::format("/proc/{}/fd/{}", getpid(), memory_.descriptor())) {
    setenv(kJournalVariable, path_.c_str(), 1);
  }
  JournalFile(const JournalFile&) = delete;
  ~JournalFile() { unsetenv(kJournalVariable); }

  std::vector<JournalEntry> Read() const {
    const std::string bytes = ReadFile(path_, (kMaxJournalEntries + 1) * sizeof(JournalEntry));
    std::vector<JournalEntry> entries(bytes.size() / sizeof(JournalEntry));
    std::copy_n(bytes.data(), entries.size() * sizeof(JournalEntry),
                reinterpret_cast<char*>(entries.data()));
    return entries;
  }

 private:
  Capture memory_;
  std::string path_;
};

// Keeps the journal of the latest run of one script, whatever variants of it run afterwards.
class JournalKeeper final : public ScriptExecutor {
 public:
  JournalKeeper(const Options& options, const Script& script)
      : executor_(options), script_(script) {}

  Outcome Run(const Script& script, const ExecuteOptions& options = {},
              const VariableNames& names = {}) override {
    Outcome outcome = executor_.Run(script, options, names);
    if (script == script_) journal_ = file_.Read();
    return outcome;
  }

  const Runtime& runtime() const { return executor_.runtime(); }
  std::span<const JournalEntry> journal() const { return journal_; }

 private:
  JournalFile file_;
  RemoteExecutor executor_;
  const Script& script_;
  std::vector<JournalEntry> journal_;
};

ExportForm FormCalled(const std::string& name) {
  if (name.empty()) Fail("export needs --as c, --as objc or --as gtest");
  if (name == "c") return ExportForm::kC;
  return name == "objc" ? ExportForm::kObjectiveC : ExportForm::kGoogleTest;
}

void DescribeLibrary(const Runtime& runtime, ExportRequest& request) {
  // The commands stand in a comment, which a line break would end.
  std::string library = runtime.library;
  std::ranges::replace_if(
      library, [](char letter) { return letter == '\n' || letter == '\r'; }, '?');
  const size_t slash = library.rfind('/');
  request.link_words = ShellQuote(slash == std::string::npos ? "-l:" + library : library);
  // A wrapper leaves most calls to the runtime that it links to.
  if (std::ranges::any_of(ElfFile(runtime.library).NeededLibraries(), [](const std::string& name) {
        return name.find("obj") != std::string::npos;
      })) {
    request.link_words.insert(0, "-Wl,--copy-dt-needed-entries ");
  }
  if (library.find_first_of(" :") != std::string::npos && slash != std::string::npos) {
    request.link_words += " -Xlinker -rpath -Xlinker " + ShellQuote(library.substr(0, slash + 1));
  } else if (slash != std::string::npos) {
    // The name that the program asks for may not be the file's.
    request.run_prefix = fmt::format("LD_PRELOAD={} ", ShellQuote(library));
  }
  if (runtime.sanitizer == Sanitizer::kAddress) {
    request.sanitizer_flag = "-fsanitize=address,undefined";
  } else if (runtime.sanitizer == Sanitizer::kThread) {
    request.sanitizer_flag = "-fsanitize=thread,undefined";
  }
}

// A program that also checked for differences would go on failing once the bug is fixed.
std::vector<Failure> FailuresToCheck(const Runtime& runtime, std::vector<Failure> failures) {
  const auto is_finding = [&](const Failure& failure) { return runtime.IsFinding(failure); };
  if (std::ranges::any_of(failures, is_finding)) std::erase_if(failures, std::not_fn(is_finding));
  return failures;
}

}  // namespace

ExitStatus ExportCommand(const Options& options) {
  const ExportForm form = FormCalled(options.form);
  const std::string& path = options.operands.front();
  const ParsedScript parsed = LoadInput(path);
  Script journalled = parsed.script;
  JournalKeeper executor(options, journalled);
  const Runtime& runtime = executor.runtime();

  Outcome outcome = RunUntilFailure(executor, parsed.script);
  if (outcome.failures.empty()) {
    outcome = executor.Run(parsed.script, {.details = true});
    RefuseSkippedSteps(path, parsed, outcome);
    if (outcome.operations == 0) Fail("{} has no step that can run", path);
  }
  ExportRequest request{.form = form,
                        .family = runtime.hello.family,
                        .features = runtime.hello.features,
                        .script = parsed.script,
                        .names = parsed.names,
                        .journal = executor.journal(),
                        .failures = FailuresToCheck(runtime, outcome.failures)};
  DescribeLibrary(runtime, request);
  try {
    if (CountPreemptions(parsed.script) > 1 && outcome.fatal() &&
        runtime.sanitizer != Sanitizer::kThread) {
      Fail("a program makes only one preemption; shrink it first");
    }
    request.serial = Serialise(outcome.StepsThatRan(parsed.script));
    if (request.serial) {
      journalled = request.serial->runnable;
      if (executor.Run(journalled).fatal()) Fail("it also fails without threads; shrink it first");
      request.journal = executor.journal();
    }
    Print(ExportProgram(request));
  } catch (const std::runtime_error& error) {
    Fail("cannot export {}: {}", path, error.what());
  }
  if (outcome.failures.empty()) {
    Complain(
        fmt::format("{} passes on {}, so the program checks every result", path, runtime.Title()));
  }
  return kNothingFound;
}

}  // namespace objcfuzz
