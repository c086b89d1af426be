#include "export/race.h"

#include <algorithm>
#include <stdexcept>

#include "export/statements.h"
#include "script/operations.h"
#include "script/schedules.h"

namespace objcfuzz {
namespace {

// Four threads with as many calls between them have 2520 orders.
constexpr size_t kMostCalls = 8;

bool Has(const Script& steps, Op op) { return std::ranges::count(steps, op, &Step::op) != 0; }

void Require(bool holds, const char* reason) {
  if (!holds) throw std::runtime_error(reason);
}

void AppendThread(const Script& thread, Script& steps) {
  int pools = 0;
  for (const Step& step : thread) {
    if (step.op != Op::kPreempt) steps.push_back(step);
    pools += (step.op == Op::kPoolPush) - (step.op == Op::kPoolPop ? step.count : 0);
  }
  if (pools > 0) steps.push_back({.op = Op::kPoolPop, .count = static_cast<uint16_t>(pools)});
}

}  // namespace

std::optional<SerialScript> Serialise(const Script& script) {
  if (!Has(script, Op::kParallel)) return std::nullopt;
  const auto is_hook = [](const Step& step) { return OperationOf(step.op).block == Block::kSteps; };
  Require(std::ranges::none_of(script, is_hook), "a program cannot have both threads and hooks");
  const std::optional<ParallelScript> parts = SplitAtParallel(script);
  Require(parts && parts->rest.empty() && !Has(script, Op::kNextScript),
          "a program has one script, and its parallel section comes last");
  const auto loads = [](const Script& thread) { return Has(thread, Op::kCategory); };
  Require(std::ranges::count_if(parts->threads, loads) <= 1,
          "only one of a program's threads can load categories");
  SerialScript serial{.steps = parts->set_up, .bounds = {parts->set_up.size()}};
  for (const Script& thread : parts->threads) {
    AppendThread(thread, serial.steps);
    if (serial.steps.size() > serial.bounds.back()) serial.bounds.push_back(serial.steps.size());
  }
  Require(serial.steps.size() - serial.bounds.front() <= kMostCalls,
          "a program's threads can make 8 calls between them; shrink it first");
  serial.runnable = serial.steps;
  for (Step& step : serial.runnable) {
    if (step.op == Op::kCopyShared) step = {.op = Op::kCopyStruct, .count = 1};
  }
  return serial;
}

namespace exporting {
namespace {

class RaceTranslator {
 public:
  explicit RaceTranslator(Program& program) : program_(program), serial_(*program.request.serial) {}

  Race Run() && {
    const std::vector<size_t>& bounds = serial_.bounds;
    for (size_t number = 1; number < bounds.size(); ++number) {
      race_.functions.push_back({"static void thread_" + std::to_string(number) + "(void)"});
    }
    race_.functions.push_back({"static void afterwards(void)"});
    for (const Statement& statement : program_.recording.main) {
      const auto part = std::ranges::upper_bound(bounds, statement.step) - bounds.begin();
      // The sweep goes on to break cycles, which other orders may not have made.
      if (statement.step >= bounds.back() && statement.call.op == Op::kRetain) break;
      if (part == 0) {
        Append(race_.main, Translate(program_, Unchecked(statement)));
      } else {
        Add(statement, race_.functions[part - 1].body, statement.step < bounds.back());
      }
    }
    race_.functions.back().body.push_back(Do("note", {NextNote(), "living_objects()"}));
    for (size_t number = 1; number < bounds.size(); ++number) {
      const size_t calls = bounds[number] - bounds[number - 1];
      race_.calls += calls;
      race_.main.push_back(
          Do("add_thread", {"thread_" + std::to_string(number), std::to_string(calls)}));
    }
    race_.main.push_back(Do("CHECK", {Quote("no race"), "race(afterwards)"}));
    return std::move(race_);
  }

 private:
  static Statement Unchecked(Statement statement) {
    statement.expected.reset();
    statement.probes.clear();
    return statement;
  }

  std::string NextNote() { return std::to_string(race_.notes++); }

  // Such a get may give nil, or a dead object.
  bool ReadsNonatomicEntry(const Call& call) const {
    return call.op == Op::kGet && std::ranges::any_of(serial_.steps, [&](const Step& set) {
             return set.op == Op::kSet && set.target == call.target && set.name == call.name &&
                    set.value && !IsAtomic(set.mode_as<Policy>());
           });
  }

  void Add(const Statement& original, Lines& body, bool in_thread) {
    if (in_thread && !body.empty()) body.emplace_back("next_call();");
    if (in_thread && serial_.steps[original.step].op == Op::kCopyShared) {
      const Step& copy = serial_.steps[original.step];
      const Lines names{std::to_string(copy.name), std::to_string(copy.other_name)};
      return body.push_back(Do("note", {NextNote(), CallOf("copy_shared", names)}));
    }
    Statement statement = Unchecked(original);
    const Call& call = statement.call;
    Require(!in_thread || call.op != Op::kImage || !program_.is_objc(),
            "only as C or GoogleTest can a thread load a category");
    const bool is_loose = call.op == Op::kSend || call.op == Op::kLookup ||
                          call.op == Op::kFindMethod || call.op == Op::kResponds;
    statement.checker = in_thread && is_loose ? "note_loose" : "note";
    if (ResultOf(call.op) != Result::kNone && !ReadsNonatomicEntry(call)) {
      statement.expected = NextNote();
    }
    const Ref cls = call.target.is_instance() ? statement.cls : call.target;
    if (call.op == Op::kSend && cls.kind() == Ref::kClass) {
      statement.probes.push_back(
          {NextNote(), CallOf("initialization_of", {program_.names.Expression(cls)})});
    }
    Append(body, Translate(program_, statement));
  }

  Program& program_;
  const SerialScript& serial_;
  Race race_;
};

}  // namespace

Race TranslateRace(Program& program) { return RaceTranslator(program).Run(); }

}  // namespace exporting
}  // namespace objcfuzz
