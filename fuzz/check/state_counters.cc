#include "check/state_counters.h"

#include <algorithm>
#include <bit>

#include "oracle/lifetimes.h"
#include "oracle/methods.h"

namespace objcfuzz {
namespace {

std::span<uint8_t> state_counters;

// Several small tuples, each on its own: their product would make every script look new.
template <typename... Fact>
void Mark(Fact... facts) {
  uint64_t hash = sizeof...(facts);
  ((hash = (hash + static_cast<uint64_t>(facts) + 1) * 0x9e3779b97f4a7c15), ...);
  state_counters[(hash >> 32) % state_counters.size()] = 1;
}

void MarkObject(const Model& model, const Call& call, Ref ref, const Object& object) {
  const bool is_target = ref == call.target;
  Mark(call.op, is_target, object.life, object.custom_counting, std::min(object.held, 2),
       object.owned > 0);
  Mark(call.op, is_target, object.had_entry, object.was_weak_target, object.was_locked,
       object.changed_class, object.place != 0);
  const auto* entries = is_target ? Find(model.associations, ref) : nullptr;
  if (!entries) return;
  const Entry* entry = Find(*entries, call.name);
  Mark(call.op, std::bit_width(entries->size()));
  if (entry)
    Mark(call.op, call.mode, entry->policy, entry->value == call.value, entry->value.kind());
}

void MarkClass(const Model& model, const Call& call, Ref cls) {
  const ClassRecord* record = cls.is_built_in() ? nullptr : Find(model.classes, cls);
  const ClassRecord* meta = record ? Find(model.classes, cls.as_metaclass()) : nullptr;
  if (!meta) return;
  Mark(call.op, record->stage, record->origin, meta->initialization, record->reparented);
  const Resolution method = Resolve(model, cls, call.name);
  if (!method.definitions) return;
  Mark(call.op, cls.kind(), method.owner == cls, method.winner().blame,
       method.definitions->size() > 1, record->seen.contains(call.name));
}

}  // namespace

void SetStateCounters(std::span<uint8_t> counters) { state_counters = counters; }

bool CountsState() { return !state_counters.empty(); }

void CountState(const Model& model, const Call& call) {
  if (state_counters.empty()) return;
  Mark(call.op, call.mode, call.target.kind(), call.value.kind());
  if (model.frames.size() > 1) {
    const Frame& cause = model.frames.end()[-2];
    Mark(call.op, model.frames.back().call.op, cause.call.op, cause.call.target == call.target);
  }
  for (const Ref ref : {call.target, call.value}) {
    const Object* object = FindObject(model, ref);
    if (object) MarkObject(model, call, ref, *object);
    MarkClass(model, call, object ? object->cls : ref);
  }
}

}  // namespace objcfuzz
