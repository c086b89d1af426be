// The harness's bookkeeping must not order its threads, or ThreadSanitizer would miss races. This
// file is instrumented, and plants one in a runtime that is not.
#include <cstdio>
#include <cstdlib>

#include "execute/executor.h"
#include "subject/subject.h"
#include "subject/tests/test_runtimes.h"

namespace objcfuzz {
namespace {

int unguarded_count;
void (*real_remove_all)(Id);

void CountAndRemoveAll(Id owner) {
  ++unguarded_count;
  real_remove_all(owner);
}

// Each thread also makes callbacks, ends an object and is traced.
std::string SymptomOf(Subject& subject, const std::string& threading, const std::string& second) {
  const Script script =
      ParseText("a = new Custom; b = new Custom; c = new Custom; remove_all a\nparallel " +
                threading + " {\nthread { remove_all a; release a }\n" + "thread { release c; " +
                second + " b }\n}")
          .script;
  const Outcome outcome = Executor(subject).Run(script, {.trace = true});
  return outcome.failures.empty() ? "none" : outcome.failures.back().symptom;
}

int CountMistakes() {
  const std::unique_ptr<Subject> subject = OpenSubject(TestLibraryOf("objcref"), "");
  Api& api = const_cast<Api&>(subject->api());
  real_remove_all = std::exchange(api.objc_removeAssociatedObjects, CountAndRemoveAll);
  int mistakes = 0;
  for (const char* threading : {"free", "scheduled"}) {
    for (const auto& [second, expected] :
         {std::pair("remove_all", "data race"), std::pair("retain", "none")}) {
      const std::string actual = SymptomOf(*subject, threading, second);
      std::printf("%s, %s: expected %s, got %s\n", threading, second, expected, actual.c_str());
      mistakes += actual != expected;
    }
  }
  return mistakes;
}

}  // namespace
}  // namespace objcfuzz

int main() { return objcfuzz::CountMistakes() == 0 ? EXIT_SUCCESS : EXIT_FAILURE; }
