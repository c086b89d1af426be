// The program behind `objcfuzz check`: a GoogleTest test for each target's model check and for each
// law, whose cases RapidCheck draws. Its settings come from the environment.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <rapidcheck/state.h>

#include <iomanip>
#include <iostream>

#include "cli/known.h"
#include "execute/executor.h"
#include "execute/explain.h"
#include "properties/cases.h"
#include "subject/subject.h"

namespace objcfuzz {
namespace {

constexpr int kDefaultCases = 200;
// Most commands in a case. A law's context is short, so that its variables are often still alive.
constexpr int kModelCommands = 100;
constexpr int kLawCommands = 30;
constexpr int kDiscardsPerCase = 20;

std::string Setting(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(("OBJCFUZZ_" + std::string(name)).c_str());
  return value && *value ? value : otherwise;
}

struct Session {
  Features features;
  Laboratory& laboratory;
  uint64_t seed;
  int cases;
  int64_t cases_run_on_subject = 0;
};

// The state is the script so far. A run takes the whole of it, so that a crash costs only a child
// process, and the oracle checks each command there.
struct Command final : rc::state::Command<Script, Script> {
  explicit Command(Script own_steps) : steps(std::move(own_steps)) {}
  void apply(Script& script) const override {
    script.insert(script.end(), steps.begin(), steps.end());
  }
  Script steps;
};

rc::Gen<uint64_t> Seeds() {
  return rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>());
}

Script DrawCase(Cases& cases) {
  const auto commands_after = [&cases, swarm = *Seeds()](const Script& script) {
    return rc::gen::map(Seeds(), [&cases, swarm, script](uint64_t seed) {
      return std::shared_ptr<const Command::CommandType>(
          std::make_shared<Command>(cases.Command(script, swarm, seed)));
    });
  };
  Script script = cases.Opening();
  rc::state::applyAll(*rc::state::gen::commands(script, commands_after), script);
  cases.Close(script, *Seeds());
  return script;
}

class PropertyTest : public testing::Test {
 public:
  PropertyTest(Session& session, const Target& target, const Law* law)
      : session_(session), target_(target), law_(law) {}

  void TestBody() override {
    for (const Feature needs : {target_.needs, law_ ? law_->needs : Feature::kCore}) {
      if (!session_.features.Has(needs)) GTEST_SKIP() << "the runtime lacks " << Describe(needs);
    }
    Check();
    if (!law_ || law_->rule) session_.cases_run_on_subject += held_;
    if (last_.kind == Ruling::kFails) FAIL() << last_.signature;
    if (last_.kind == Ruling::kDiffers) return RecordProperty("differs", last_.signature);
    if (held_ == 0) GTEST_SKIP() << "no case could run";
    RecordProperty("ok", std::to_string(held_) + " cases");
  }

 private:
  void Check() {
    Cases cases(target_, session_.features, law_);
    std::exception_ptr error;
    const auto one_case = [&] {
      const Script script = DrawCase(cases);
      try {
        last_ = law_ ? TryLaw(*law_, script, session_.laboratory)
                     : TryModel(script, session_.laboratory);
      } catch (...) {
        // RapidCheck would take the harness's own trouble for a counterexample.
        error = std::current_exception();
        return false;
      }
      RC_PRE(last_.kind != Ruling::kDoesNotApply);
      held_ += last_.kind == Ruling::kHolds;
      return last_.kind == Ruling::kHolds;
    };
    rc::detail::TestParams params;
    params.seed = session_.seed;
    params.maxSuccess = session_.cases;
    params.maxSize = law_ ? kLawCommands : kModelCommands;
    params.maxDiscardRatio = kDiscardsPerCase;
    // RapidCheck's shrinker would accept any failure, and so slide from one to another.
    params.disableShrinking = true;
    rc::detail::TestListenerAdapter silent;
    const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
    rc::detail::checkTestable(one_case, rc::detail::TestMetadata(), params, silent, no_replays);
    if (error) std::rethrow_exception(error);
  }

  Session& session_;
  const Target& target_;
  const Law* law_;
  Ruling last_{Ruling::kDoesNotApply};
  int held_ = 0;
};

// One line for each property.
class Printer final : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    std::string status = result.Skipped() ? "left out" : "FAILED";
    std::string detail;
    if (result.test_property_count() > 0) {
      status = result.GetTestProperty(0).key();
      detail = result.GetTestProperty(0).value();
    } else {
      detail = Split(result.GetTestPartResult(0).message(), '\n').back();
    }
    std::cout << std::left << std::setw(10) << status << std::setw(7) << test.test_suite_name()
              << std::setw(40) << test.name() << detail << '\n'
              << std::flush;
  }
};

void Register(Session& session, const Target& target, const Law* law) {
  testing::RegisterTest(law ? "law" : "model", std::string(law ? law->name : target.name).c_str(),
                        nullptr, nullptr, __FILE__, __LINE__, [&session, &target, law] {
                          return new PropertyTest(session, target, law);
                        });
}

int CheckProperties() {
  const std::string library = Setting("RUNTIME");
  if (library.empty()) throw std::runtime_error("run this program through 'objcfuzz check'");
  const std::unique_ptr<Subject> subject = OpenSubject(library, Setting("FAMILY"));
  const bool strict = Setting("STRICT") == "1";
  std::string options = " --runtime " + ShellQuote(library) + (strict ? " --strict" : "");
  if (!Setting("FAMILY").empty()) options += " --family " + std::string(subject->family());
  Executor executor(*subject);
  KnownFindings known = KnownFindings::Load(Setting("KNOWN"));
  known.Reproduce(executor);
  Laboratory laboratory(
      executor,
      {.strict = IsStrict(subject->family(), strict),
       .out = Setting("OUT", "."),
       .replay_options = options,
       .history = &executor.history(),
       .is_known = [&known](const Failure& failure) { return known.Covers(failure); }},
      std::cout);
  Session session{subject->features(), laboratory, std::stoull(Setting("SEED", "1")),
                  std::stoi(Setting("CASES", std::to_string(kDefaultCases)))};
  for (const Target& target : Targets()) {
    // A state machine takes one command at a time; races are for the fuzzer.
    if (!target.threading) Register(session, target, nullptr);
  }
  for (const Law& law : Laws()) Register(session, *FindTarget(law.target), &law);

  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Printer);
  std::cout << "Checking properties of " << subject->family() << " (" << library << "), seed "
            << session.seed << "\n\n";
  const bool passed = RUN_ALL_TESTS() == 0;
  std::cout << "\ncases: " << session.cases_run_on_subject
            << ", findings: " << laboratory.findings() << ", known: " << laboratory.known()
            << ", differences: " << laboratory.differences() << "\n";
  if (laboratory.findings() > 0) return 1;
  if (!passed || session.cases_run_on_subject == 0) throw std::runtime_error("nothing was checked");
  return 0;
}

}  // namespace
}  // namespace objcfuzz

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(catch_exceptions, false);
  try {
    return objcfuzz::CheckProperties();
  } catch (const std::exception& error) {
    std::cerr << "objcfuzz: " << error.what() << "\n";
    return 2;
  }
}
