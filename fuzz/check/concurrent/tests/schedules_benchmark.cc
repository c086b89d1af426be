// A small scheduled script, beside what starting its two threads afresh would cost.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <thread>

#include "check/runner.h"
#include "subject/subject.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kSmallScript = R"(
owner = new Root
value = new Root
parallel {
  thread { preempt 4; set owner k1 value retain }
  thread { get owner k1 }
})";

struct Aborter final : RunObserver {
  void OnViolation(const Violation& /*violation*/) override { std::abort(); }
  void OnSkipped(uint32_t /*step*/, std::string_view /*reason*/) override { std::abort(); }
};

void WholeScriptOnFibers(benchmark::State& state) {
  static Aborter aborter;
  static auto* const runner =
      new Runner(*OpenSubject(OBJCFUZZ_SCHED, "").release(), *new Progress(), aborter);
  const Script script = ParseText(kSmallScript).script;
  for (auto unused : state) runner->Run(script);
}
BENCHMARK(WholeScriptOnFibers)->MeasureProcessCPUTime();

void TwoFreshThreadsThatDoNothing(benchmark::State& state) {
  for (auto unused : state) {
    std::thread first([] {});
    std::thread second([] {});
    first.join();
    second.join();
  }
}
BENCHMARK(TwoFreshThreadsThatDoNothing)->MeasureProcessCPUTime();

}  // namespace
}  // namespace objcfuzz

BENCHMARK_MAIN();
