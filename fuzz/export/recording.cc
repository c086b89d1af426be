#include "export/recording.h"

#include <algorithm>
#include <stdexcept>

#include "export/encodings.h"
#include "export/probes.h"
#include "export/questions.h"
#include "oracle/answers.h"
#include "oracle/class_graph.h"
#include "oracle/methods.h"
#include "oracle/oracle.h"
#include "script/operations.h"

namespace objcfuzz::exporting {
namespace {

bool IsHook(const Call& call) { return OperationOf(call.op).block == Block::kSteps; }
bool IsRecord(const Call& call) { return call.op == Op::kClass || call.op == Op::kCategory; }

// A program's own dealloc and copy methods make these.
bool IsMadeByMethod(const Call& call) {
  return call.internal && call.op != Op::kAllocateClass && call.op != Op::kDynamicClass &&
         call.op != Op::kWeakDestroy;
}

class Replayer {
 public:
  explicit Replayer(const ExportRequest& request)
      : request_(request),
        journal_(request.journal),
        names_(request.names),
        oracle_(request.features),
        unchecked_(request.serial ? std::vector<Failure>() : request.failures),
        checks_everything_(unchecked_.empty()) {
    oracle_.verdict().names = &request.names;
    runs_to_end_ = checks_everything_ || std::erase_if(unchecked_, [](const Failure& failure) {
                                           return failure.kind != FailureKind::kMismatch;
                                         }) != 0;
  }

  Recording Run() && {
    while (!journal_.empty() && (runs_to_end_ || !unchecked_.empty() || !open_.empty())) {
      Take(Next());
    }
    NameMethods();
    return std::move(recording_);
  }

 private:
  struct OpenCall {
    // The innermost statement that is running, and where those inside this call go.
    Statement* statement;
    Statements* block;
    size_t first_event;
    Hook* hook;
  };

  const JournalEntry& Next() {
    const JournalEntry& entry = journal_.front();
    journal_ = journal_.subspan(1);
    return entry;
  }

  void Take(const JournalEntry& entry) {
    if (entry.kind == JournalEntry::kCall) step_ = entry.step;
    switch (entry.kind) {
      case JournalEntry::kBuiltIn:
        recording_.built_ins.push_back(entry.call);
        return oracle_.DefineBuiltIn(entry.call);
      case JournalEntry::kCall:
        return OperationOf(entry.call.op).block == Block::kTypes ? TakeEncoding(entry)
                                                                 : Begin(entry.call);
      case JournalEntry::kCallback:
        return Observe(entry.callback);
      case JournalEntry::kItem:
        return items_.push_back(entry.item);
      case JournalEntry::kAnswer:
        return answers_.push_back({entry.question.data(), static_cast<int64_t>(entry.number)});
      case JournalEntry::kReply:
        return Finish(entry);
      case JournalEntry::kCount:
        throw std::logic_error("the journal has a count that the oracle did not ask for");
      case JournalEntry::kScriptEnd:
        NameMethods();
        oracle_.Reset();
        awaited_.clear();
        checked_deaths_.clear();
        ++script_;
    }
  }

  void TakeEncoding(const JournalEntry& entry) {
    Statements& block = open_.empty() ? recording_.main : *open_.back().block;
    block.push_back(
        {.call = entry.call,
         .written = TranslateEncoding(request_, entry.step, encoding_calls_[entry.step]++,
                                      ++encoding_serial_, unchecked_)});
    if (!journal_.empty() && journal_.front().kind == JournalEntry::kReply) Next();
  }

  Statement Describe(const Call& call) {
    Statement statement{.call = call, .script = script_, .step = step_};
    if (call.op == Op::kImage) statement.records = std::exchange(records_, {});
    const Object* object = Find(model_.objects, call.op == Op::kClone ? call.value : call.target);
    if (object) {
      statement.cls = object->cls;
      statement.in_place = object->place != 0;
    }
    statement.weak_variable_is_live = model_.weak_variables.contains(call.name);
    statement.category_waits = call.op == Op::kRegisterClass && awaited_.erase(call.target) != 0;
    return statement;
  }

  void Begin(const Call& call) {
    if (open_.empty()) events_.clear();
    OpenCall open = open_.empty() ? OpenCall{nullptr, &recording_.main} : open_.back();
    if (IsHook(call)) {
      const int number = static_cast<int>(recording_.hooks.size()) + 1;
      Hook& hook = recording_.hooks.emplace_back(Hook{call, number, ShowBody(model_, last_load_)});
      open.statement->hooks.push_back(&hook);
      open.block = &hook.body;
      open.hook = &hook;
    } else if (IsRecord(call)) {
      records_.push_back(call);
      if (call.op == Op::kCategory && call.value) awaited_.insert(call.target);
    } else if (!IsMadeByMethod(call)) {
      open.statement = &open.block->emplace_back(Describe(call));
      open.first_event = events_.size();
    }
    open_.push_back(open);
    oracle_.Begin(call);
  }

  Scene SceneAt(const Frame* frame, const Callback* callback, const Reply* reply) const {
    const size_t first = open_.empty() ? 0 : open_.back().first_event;
    return {model_, names_, frame, callback, reply, std::span(events_).subspan(first)};
  }

  // Whether it is the first with the identity of a failure that is to be checked.
  bool Claim(const Violation& violation, Op op) {
    const auto same = [&](const Failure& failure) {
      return failure.rule == violation.rule && failure.symptom == violation.symptom &&
             (op == Op{} || failure.call.op == op);
    };
    if (std::erase_if(unchecked_, same) == 0) return false;
    recording_.symptoms.insert(violation.symptom);
    recording_.mentioned += violation.expected + violation.actual;
    return true;
  }

  void CheckViolations(const Scene& scene) {
    for (const Violation& violation : std::exchange(oracle_.verdict().violations, {})) {
      if (!Claim(violation, scene.frame ? scene.frame->call.op : Op{})) continue;
      if (open_.empty()) throw std::runtime_error("it fails while the harness forgets its classes");
      Statement& statement = *open_.back().statement;
      if (const auto question = CheckAnswer(scene, violation, statement)) {
        recording_.questions.insert(*question);
      } else {
        CheckViolation(scene, violation, statement);
      }
      // Two entries of one list have the same name.
      if (scene.reply && violation.expected == violation.actual) {
        twins_.emplace(script_, static_cast<Body>(scene.reply->number));
      }
    }
  }

  void Observe(const Callback& callback) {
    if (callback.kind == Callback::kLoad) last_load_ = callback.body;
    events_.push_back(callback);
    recording_.most_events = std::max(recording_.most_events, events_.size());
    const Frame frame = model_.frames.empty() ? Frame{} : model_.frames.back();
    oracle_.Observe(callback);
    CheckViolations(SceneAt(open_.empty() ? nullptr : &frame, &callback, nullptr));
  }

  bool IsResolved(const Call& call) const {
    const Ref cls = call.op == Op::kLookup ? call.target : IsaOf(model_, call.target);
    return Resolve(model_, cls, call.name).definitions != nullptr;
  }

  void Finish(const JournalEntry& entry) {
    const std::vector<Item> items = std::exchange(items_, {});
    const Vector<Answer> answers = std::exchange(answers_, {});
    const Reply reply{.ref = entry.ref,
                      .number = entry.number,
                      .well_formed = entry.well_formed,
                      .items = items,
                      .object_facts = &entry.object_facts,
                      .class_facts = &entry.class_facts,
                      .answers = &answers};
    const Frame frame = model_.frames.back();
    oracle_.Finish(reply);
    const Scene scene = SceneAt(&frame, nullptr, &reply);
    const bool is_statement =
        !IsHook(frame.call) && !IsRecord(frame.call) && !IsMadeByMethod(frame.call);
    if (checks_everything_ && is_statement && frame.call.op != Op::kRetain) {
      Statement& statement = *open_.back().statement;
      CheckAgreedResult(scene, statement);
      CheckAgreedAnswers(reply, statement);
      for (const Answer& answer : answers) recording_.questions.emplace(answer.question);
      recording_.mentioned += statement.expected.value_or("");
    }
    if (frame.call.op == Op::kOnResolve)
      open_.back().hook->resolves = IsResolved(model_.frames.back().call);
    CheckViolations(scene);
    open_.pop_back();
    if (open_.empty()) Settle(scene);
  }

  void Settle(const Scene& scene) {
    // The journal of a run that failed before this point has no counts.
    if (journal_.empty()) return;
    const std::vector<Ref> unsettled(model_.unsettled.begin(), model_.unsettled.end());
    Ref asked;
    const auto check_last = [&] {
      for (const Violation& violation : std::exchange(oracle_.verdict().violations, {})) {
        if (Claim(violation, Op{})) CheckCount(scene, asked, recording_.main.back());
      }
    };
    oracle_.Settle([&](Ref ref, const Object& object) -> int64_t {
      check_last();
      asked = ref;
      return journal_.empty() ? object.references() : static_cast<int64_t>(Next().number);
    });
    check_last();
    if (!checks_everything_) return;
    for (const Ref ref : unsettled) CheckIfDead(scene, ref);
  }

  // Counts show at last as a death that is early, late or missing.
  void CheckIfDead(const Scene& scene, Ref ref) {
    const bool died = model_.objects.at(ref).life == Life::kDead && ref.kind() == Ref::kObject;
    if (died && checked_deaths_.insert(ref).second) CheckCount(scene, ref, recording_.main.back());
  }

  void NameMethods() {
    for (const auto& [body, origin] : model_.bodies) {
      const ClassRecord* record = Find(model_.classes, origin.cls);
      recording_.methods[{script_, body}] = {
          ShowBody(model_, body) + (twins_.contains({script_, body}) ? " (its twin)" : ""),
          record && record->custom_counting};
    }
  }

  const ExportRequest& request_;
  std::span<const JournalEntry> journal_;
  const Names names_;
  Oracle oracle_;
  const Model& model_ = oracle_.model();
  std::vector<Failure> unchecked_;
  const bool checks_everything_;
  bool runs_to_end_;

  Recording recording_;
  int script_ = 0;
  uint32_t step_ = 0;
  std::vector<OpenCall> open_;
  std::vector<Callback> events_;
  std::vector<Item> items_;
  Vector<Answer> answers_;
  std::vector<Call> records_;
  std::set<Ref> awaited_;
  std::set<Ref> checked_deaths_;
  std::set<std::pair<int, Body>> twins_;
  Body last_load_ = 0;
  std::map<uint32_t, size_t> encoding_calls_;
  size_t encoding_serial_ = 0;
};

}  // namespace

Recording Replay(const ExportRequest& request) {
  if (request.journal.empty()) throw std::runtime_error("the runtime fails before the first step");
  if (request.journal.size() >= kMaxJournalEntries) {
    throw std::runtime_error("it makes over " + std::to_string(kMaxJournalEntries) +
                             " calls and callbacks; shrink it first");
  }
  return Replayer(request).Run();
}

}  // namespace objcfuzz::exporting
