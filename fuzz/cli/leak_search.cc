#include "cli/leak_search.h"

#include "cli/files.h"
#include "cli/inputs.h"

namespace objcfuzz {
namespace {

// Few enough for one process of a runtime that cannot forget classes, and for quick shrinking.
constexpr size_t kBatchScripts = 200;

}  // namespace

std::optional<Candidate> LeakSearch::NextBatch(const std::string& corpus_folder) {
  Candidate batch{.failure = LeakFailure()};
  size_t scripts = 0;
  for (const std::string& file : InputsUnder(corpus_folder)) {
    if (!taken_.insert(file).second) continue;
    Script script;
    try {
      script = DecodeBytes(ReadFile(file, kMaxScriptBytes));
    } catch (const std::exception&) {
      continue;  // The engine has replaced it with a smaller one.
    }
    if (batch.script.size() + script.size() >= kMaxSteps) continue;
    if (scripts != 0) batch.script.push_back({.op = Op::kNextScript});
    batch.script.insert(batch.script.end(), script.begin(), script.end());
    if (++scripts == kBatchScripts) break;
  }
  if (scripts == 0) return std::nullopt;
  return batch;
}

}  // namespace objcfuzz
