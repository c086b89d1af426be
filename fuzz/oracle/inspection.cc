// The rules that only objcref's inspection API can show.
#include <algorithm>

#include "oracle/class_graph.h"
#include "oracle/lifetimes.h"

namespace objcfuzz {
namespace {

constexpr uintptr_t kLargestInlineCount = 255;
constexpr int kCategoryBatch = 64;

Refusal RefuseInspectObject(const Model& model, const Call& call) {
  return FirstOf(Unless(model.frames.empty(), "its state is in flux inside a hook"),
                 RefuseUnlessAlive(model, call.target));
}

void FinishInspectObject(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const ObjectFacts& facts = *reply.object_facts;
  const Object& object = model.objects.at(frame.call.target);
  int64_t entries = 0;
  if (const auto* table = Find(model.associations, frame.call.target)) {
    entries = std::ranges::count_if(*table, [](const auto& keyed) { return keyed.second.present; });
  }
  verdict.Expect(Rule::kAssoc23, kRecoverable, "wrong has_assoc", object.had_entry,
                 facts.has_assoc);
  verdict.Expect(Rule::kAssoc37, kRecoverable, "wrong number of entries", entries,
                 static_cast<int64_t>(facts.entries));
  verdict.Expect(Rule::kAssoc37, kRecoverable, "wrong inner table", entries > 0,
                 facts.has_association_table);
  if (object.custom_counting || object.perhaps_pooled > 0) return;
  verdict.Require(Rule::kLife05, kRecoverable, facts.inline_count <= kLargestInlineCount,
                  "inline count too large", "at most 255");
  verdict.Expect<int64_t>(Rule::kLife05, kRecoverable, "wrong total count", object.references(),
                          static_cast<int64_t>(facts.inline_count + facts.side_table_count));
}

void CheckLists(Verdict& verdict, const ClassRecord& record, const ClassFacts& facts) {
  const int64_t parked = facts.realized ? 0 : record.categories;
  verdict.Expect<int64_t>(Rule::kCat07, kRecoverable, "wrong number of parked categories", parked,
                          facts.parked_categories);
  if (!facts.realized || record.origin != Origin::kCompiled) return;
  const bool only_protocols = record.categories > 0 && record.method_lists == 0;
  verdict.Expect(only_protocols ? Rule::kCat20 : Rule::kCat19, kRecoverable, "wrong rwe",
                 record.categories > 0 || record.has_additions, facts.has_rwe);
  if (record.has_additions) return;
  verdict.Expect<int64_t>(record.categories >= kCategoryBatch ? Rule::kCat06 : Rule::kCat05,
                          kRecoverable, "wrong number of method lists", record.method_lists,
                          facts.method_lists);
  verdict.Expect(Rule::kCat05, kRecoverable, "wrong form of method lists", record.method_lists > 1,
                 facts.method_lists_are_array);
}

// The items are the class's children in the tree, each with whether it is realized.
void CheckTree(Model& model, Ref cls, std::span<const Item> children) {
  bool sound = std::ranges::all_of(children, [&](const Item& child) {
    const ClassRecord* record = Find(model.classes, child.cls);
    return record && record->superclass == cls && child.value != 0 &&
           std::ranges::count(children, child.cls, &Item::cls) == 1;
  });
  for (const auto& [ref, record] : model.classes) {
    if (record.superclass != cls || !record.realized) continue;
    sound &= std::ranges::find(children, ref, &Item::cls) != children.end();
  }
  model.verdict.Require(Rule::kClass04, kRecoverable, sound, "wrong subclass tree",
                        "each realized subclass once");
}

void FinishInspectClass(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const ClassFacts& facts = *reply.class_facts;
  const Ref cls = frame.call.target;
  const ClassRecord& record = model.classes.at(cls);
  if (record.realized || !record.used) {
    verdict.Expect(record.categories > 0 ? Rule::kLoad02 : Rule::kLoad01, kRecoverable,
                   "wrong realization", record.realized, facts.realized);
  }
  const Initialization state =
      model.classes.at(cls.kind() == Ref::kClass ? record.isa : cls).initialization;
  if (state == Initialization::kNotStarted || state == Initialization::kRunning) {
    verdict.Expect<int64_t>(Rule::kCat10, kRecoverable, "cached before +initialize ended", 0,
                            facts.cached_selectors);
  }
  if (model.frames.size() == 1) {
    verdict.Expect(Rule::kLoad11, kRecoverable, "wrong initialized flag",
                   state == Initialization::kDone, facts.initialized);
  }
  if (!record.has_doubtful_category) CheckLists(verdict, record, facts);
  CheckTree(model, cls, reply.items);
}

constexpr Semantics kSemantics[] = {
    {Op::kInspectObject, RefuseInspectObject, nullptr, FinishInspectObject},
    {Op::kInspectClass,
     [](const Model& model, const Call& call) { return RefuseUnlessDefined(model, call.target); },
     nullptr, FinishInspectClass},
};

}  // namespace

std::span<const Semantics> InspectionSemantics() { return kSemantics; }

}  // namespace objcfuzz
