#include "targets/standalone.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "execute/explain.h"
#include "subject/subject.h"
#include "targets/built_in.h"
#include "targets/session.h"

namespace objcfuzz {
namespace {

class StandaloneSession final : public Session {
 public:
  StandaloneSession(Subject& subject, const Target& target, const Coverage& coverage, Board& board,
                    const Setup& setup)
      : Session(subject, target, coverage, board, setup), subject_(subject) {}

 private:
  void OnFailure(const Failure& failure, const Outcome& outcome) override {
    if (!IsFinding(failure)) return;
    const Candidate seen = CandidateFor(failure, outcome);
    if (failure.kind == FailureKind::kHang && !Executor(subject_).Run(seen.script).fatal()) return;
    const std::string signature = Signature(failure);
    std::string report = "==objcfuzz== ERROR: " + signature + "\n";
    report += Indent(PrintFacts(Explain(seen.failure, seen.script)), "  ") + "\n" +
              PrintText(seen.script);
    report.append(seen.output).append("\nDEDUP_TOKEN: ").append(signature).push_back('\n');
    std::fputs(report.c_str(), stderr);
    std::abort();
  }

  Subject& subject_;
};

// Beside the program, where a fuzzing service puts it, or one folder up, where the build does.
std::string FindBuiltInLibrary(const Target& target) {
  const std::string name(BuiltInLibrary(target));
  const std::string beside = ProgramDirectory() + "/" + name;
  return access(beside.c_str(), F_OK) == 0 ? beside : ProgramDirectory() + "/../" + name;
}

void Start(const Target& target) {
  Setup setup{.library = Environment("OBJCFUZZ_RUNTIME"),
              .family = Environment("OBJCFUZZ_FAMILY"),
              .strict = Environment("OBJCFUZZ_STRICT") == "1"};
  if (setup.library.empty()) setup.library = FindBuiltInLibrary(target);
  static Subject& subject = *OpenSubject(setup.library, setup.family).release();
  if (!subject.features().Has(target.needs)) {
    throw SubjectError("the runtime lacks " + std::string(Describe(target.needs)));
  }
  static const Coverage coverage = FindCoverage();
  static const SharedMemory board(sizeof(Board));
  (new StandaloneSession(subject, target, coverage, board.As<Board>(), setup))->Activate();
}

}  // namespace

void StartStandalone(std::string_view target_name) {
  try {
    const Target* target = FindTarget(target_name);
    if (!target) throw std::invalid_argument("there is no target " + std::string(target_name));
    Start(*target);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "objcfuzz: %s\n", error.what());
    _exit(2);
  }
}

}  // namespace objcfuzz
