#include "execute/batch.h"

#include <algorithm>

namespace objcfuzz {
namespace {

// Few enough for one process of a runtime that cannot forget classes.
constexpr size_t kStepsPerRequest = 600;

}  // namespace

std::optional<Failed> RunBatch(ScriptExecutor& executor, std::span<const Script> scripts,
                               const BatchRules& rules) {
  bool strayed = false;
  for (size_t first = 0; first < scripts.size();) {
    rules.check_in(strayed);
    Script joined = scripts[first];
    std::vector<size_t> starts{0};
    for (const Script& next : scripts.subspan(first + 1)) {
      if (rules.check_leaks || joined.size() + next.size() > kStepsPerRequest) break;
      joined.push_back({.op = Op::kNextScript});
      starts.push_back(joined.size());
      joined.insert(joined.end(), next.begin(), next.end());
    }
    const Outcome outcome = executor.Run(joined, {.isolation = Isolation::kReused,
                                                  .hang_limit = kQuickHangLimit,
                                                  .check_leaks = rules.check_leaks});
    size_t place = starts.size() - 1;
    bool hides_the_rest = false;
    for (Failure failure : outcome.failures) {
      const size_t next = std::ranges::upper_bound(starts, failure.step) - starts.begin() - 1;
      if (hides_the_rest && next != place) break;
      place = next;
      const Script& script = scripts[first + place];
      failure.step -= starts[place];
      hides_the_rest = hides_the_rest || SameIdentity(failure, rules.sought);
      if (!rules.wanted(failure, script)) continue;
      const auto ran = std::span(outcome.ran).subspan(starts[place], script.size());
      return Failed{first + place, Outcome{.ran = {ran.begin(), ran.end()}}.StepsThatRan(script)};
    }
    strayed = outcome.fatal() != nullptr;
    first += strayed || hides_the_rest ? place + 1 : starts.size();
  }
  return std::nullopt;
}

}  // namespace objcfuzz
