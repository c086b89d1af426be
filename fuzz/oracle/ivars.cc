// Instance variables and instance sizes.
#include <algorithm>

#include "oracle/class_graph.h"

namespace objcfuzz {
namespace {

constexpr int64_t kPointerSize = 8;

int64_t RoundUp(int64_t size, int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}
int64_t AlignmentOf(const IvarRecord& ivar) { return 1 << kIvarShapes[ivar.shape].alignment_log2; }
int64_t SizeOf(const IvarRecord& ivar) { return kIvarShapes[ivar.shape].size; }

const IvarRecord* OwnIvar(const Model& model, Ref cls, uint32_t name) {
  const Vector<IvarRecord>& ivars = model.classes.at(cls).ivars;
  const auto found = std::ranges::find(ivars, name, &IvarRecord::name);
  return found == ivars.end() ? nullptr : &*found;
}

// The nearest class with an ivar of this name, or nil.
Ref IvarOwner(const Model& model, Ref cls, uint16_t name) {
  while (cls && !OwnIvar(model, cls, name)) cls = model.classes.at(cls).superclass;
  return cls;
}

// Apple refuses the call after registration, where others forbid making it.
Refusal RefuseAdd(const Model& model, const Call& call) {
  if (const Refusal refusal = RefuseUnlessDefined(model, call.target)) return refusal;
  return Unless(model.classes.at(call.target).stage == Stage::kAllocated ||
                    model.features.Has(Feature::kAppleProfile),
                "the class is already registered");
}

void FinishAdd(Model& model, Frame& frame, const Reply& reply) {
  const Call& call = frame.call;
  ClassRecord& record = model.classes.at(call.target);
  const bool added = reply.number != 0;
  if (call.target.kind() == Ref::kMetaclass || record.stage != Stage::kAllocated) {
    return model.verdict.Expect(Rule::kClass26, kFatal, "ivar added to a finished class", false,
                                added);
  }
  const Ref owner = IvarOwner(model, call.target, call.name);
  if (owner && owner != call.target) {
    model.verdict.Expect(Rule::kClass26, kRecoverable, "superclass's name refused", true, added);
  } else {
    model.verdict.Expect(Rule::kClass25, kFatal, owner ? "ivar added twice" : "ivar refused",
                         !owner, added);
  }
  if (added) record.ivars.push_back({call.name, call.mode});
}

// The reply names the class whose list has the ivar.
void FinishFind(Model& model, Frame& frame, const Reply& reply) {
  const Ref owner = IvarOwner(model, frame.call.target, frame.call.name);
  const bool shadows =
      owner && IvarOwner(model, model.classes.at(owner).superclass, frame.call.name);
  // A duplicate shares its original's ivars.
  const Ref actual =
      reply.ref && owner && IsaOf(model, reply.ref) == IsaOf(model, owner) ? owner : reply.ref;
  model.verdict.Expect(shadows ? Rule::kClass26 : Rule::kClass25, kRecoverable,
                       "ivar of the wrong class", owner, actual);
}

// Whether each class of the chain lists just its own ivars.
bool ListsMatch(const Model& model, Ref cls, std::span<const Item> items) {
  size_t expected = 0;
  for (; cls; cls = model.classes.at(cls).superclass)
    expected += model.classes.at(cls).ivars.size();
  return items.size() == expected && std::ranges::all_of(items, [&](const Item& item) {
           const auto is_same = [&](const Item& it) {
             return it.cls == item.cls && it.name == item.name;
           };
           return OwnIvar(model, item.cls, item.name) && std::ranges::count_if(items, is_same) == 1;
         });
}

int64_t OffsetOf(std::span<const Item> items, Ref cls, uint32_t name) {
  const auto is_it = [&](const Item& item) { return item.cls == cls && item.name == name; };
  return std::ranges::find_if(items, is_it)->value;
}

bool IsSoundLayout(const Model& model, std::span<const Item> items, int64_t size) {
  Vector<Item> by_offset(items.begin(), items.end());
  std::ranges::sort(by_offset, {}, &Item::value);
  int64_t end = 0;
  for (const Item& item : by_offset) {
    const IvarRecord& ivar = *OwnIvar(model, item.cls, item.name);
    if (ivar.shares_offset) {
      if (item.value != OffsetOf(items, item.cls, ivar.name - 1)) return false;
      continue;
    }
    if (item.value < end || item.value % AlignmentOf(ivar) != 0) return false;
    end = item.value + SizeOf(ivar);
  }
  return end <= size;
}

// Checks the exact offsets of the class and its ancestors, and returns where its ivars end.
int64_t CheckOffsets(Model& model, Ref cls, std::span<const Item> items) {
  if (!cls || cls.is_built_in()) return kPointerSize;
  const ClassRecord& record = model.classes.at(cls);
  int64_t end = CheckOffsets(model, record.superclass, items);
  int64_t slide = 0;
  const bool compiled = model.classes.at(record.isa).origin == Origin::kCompiled;
  if (compiled && !record.ivars.empty()) {
    const int64_t widest = AlignmentOf(*std::ranges::max_element(record.ivars, {}, AlignmentOf));
    slide = RoundUp(std::exchange(end, kPointerSize) - kPointerSize, widest);
  }
  for (const IvarRecord& ivar : record.ivars) {
    if (ivar.shares_offset) continue;
    const int64_t offset = OffsetOf(items, cls, ivar.name);
    end = RoundUp(end, AlignmentOf(ivar));
    // The rule leaves open how far compiled ivars slide.
    if (compiled && &ivar == record.ivars.data()) slide = std::max(slide, offset - end);
    model.verdict.Expect<int64_t>(compiled ? Rule::kClass28 : Rule::kClass27, kRecoverable,
                                  "wrong offset", end + slide, offset);
    end += SizeOf(ivar);
  }
  return end + slide;
}

// The reply has the ivars of the whole chain, and the instance size.
void FinishList(Model& model, Frame& frame, const Reply& reply) {
  Verdict& verdict = model.verdict;
  const Ref cls = frame.call.target;
  const auto size = static_cast<int64_t>(reply.number);
  verdict.Require(Rule::kClass32, kRecoverable, reply.well_formed, "malformed list",
                  "a null-terminated array, or null for none");
  const bool matches = ListsMatch(model, cls, reply.items);
  verdict.Require(Rule::kClass32, kRecoverable, matches, "wrong ivars", "each class's own ivars");
  if (!matches) return;
  verdict.Require(
      Rule::kClass25, kRecoverable, IsSoundLayout(model, reply.items, size), "unsound layout",
      "aligned ivars inside the instance, which overlap only where the compiler had them do so");
  const size_t known = verdict.violations.size();
  const int64_t end = CheckOffsets(model, cls, reply.items);
  if (verdict.violations.size() == known) {
    verdict.Expect(Rule::kClass27, kRecoverable, "wrong instance size", RoundUp(end, kPointerSize),
                   size);
  }
  std::optional<int64_t>& seen = model.classes.at(cls).seen_size;
  if (seen) verdict.Expect(Rule::kCat17, kRecoverable, "instance size changed", *seen, size);
  seen = size;
}

constexpr auto kRefuseUnregistered = [](const Model& model, const Call& call) {
  return RefuseUnlessRegistered(model, call.target);
};

constexpr Semantics kSemantics[] = {
    {Op::kAddIvar, RefuseAdd, nullptr, FinishAdd},
    {Op::kFindIvar, kRefuseUnregistered, nullptr, FinishFind},
    {Op::kListIvars, kRefuseUnregistered, nullptr, FinishList},
};

}  // namespace

std::span<const Semantics> IvarSemantics() { return kSemantics; }

}  // namespace objcfuzz
