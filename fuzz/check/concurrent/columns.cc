#include "check/concurrent/columns.h"

#include "check/trace.h"

namespace objcfuzz {
namespace {

constexpr size_t kColumnWidth = 38;

Model WithPlannedMethods(Oracle oracle, const SectionPlan& plan) {
  oracle.verdict().counts = nullptr;
  for (const auto& thread : plan.threads) {
    for (const PlannedCall& planned : thread) {
      if (planned.call.body == 0) continue;
      oracle.Begin(planned.call);
      oracle.Finish({});
    }
  }
  return oracle.model();
}

}  // namespace

Columns::Columns(const Oracle& oracle, const SectionPlan& plan, RunObserver& observer)
    : model_(WithPlannedMethods(oracle, plan)), threads_(plan.threads.size()), observer_(observer) {
  std::string heading;
  for (size_t thread = 0; thread < threads_; ++thread) {
    heading.resize(thread * kColumnWidth, ' ');
    heading += "| thread " + std::to_string(thread + 1);
  }
  observer_.OnTrace(0, heading);
  AddRule();
}

template <typename Describe>
void Columns::Add(size_t thread, int depth, Describe describe) {
  const HiddenFromThreadSanitizer hidden;
  const std::lock_guard lock(lock_);
  const std::string text = describe();
  if (text.empty()) return;
  if (thread == kMainThread) return observer_.OnTrace(depth, text);
  std::string line;
  for (size_t column = 0; column < threads_; ++column) {
    // A long line runs on over the columns to its right.
    if (line.size() > column * kColumnWidth) continue;
    line.resize(column * kColumnWidth, ' ');
    line += '|';
    if (column == thread) line.append(1 + 2 * static_cast<size_t>(depth), ' ').append(text);
  }
  observer_.OnTrace(0, line);
}

void Columns::AddCall(size_t thread, int depth, const Call& call) {
  Add(thread, depth, [&] { return TraceCall(model_, call); });
}

void Columns::AddCallback(size_t thread, int depth, const Callback& callback) {
  Add(thread, depth, [&] { return TraceCallback(model_, callback); });
}

void Columns::AddReply(size_t thread, int depth, const Call& call, const Reply& reply) {
  Add(thread, depth, [&] {
    model_.frames.assign(1, {call});
    return TraceReply(model_, reply);
  });
}

void Columns::AddMark(size_t thread, const std::string& text) {
  Add(thread, 0, [&] { return ">> " + text; });
}

void Columns::AddRule() {
  std::string line(threads_ * kColumnWidth, '-');
  for (size_t thread = 0; thread < threads_; ++thread) line[thread * kColumnWidth] = '+';
  observer_.OnTrace(0, line);
}

}  // namespace objcfuzz
