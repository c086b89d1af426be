// Instances, pools, associations and accessors.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "check/questions.h"
#include "script/addresses.h"

namespace objcfuzz {
namespace {

template <typename Create>
Reply NewInstance(const Invocation& it, Ref cls, Create create) {
  Instance& instance = it.world.InstanceOf(it.call.target);
  instance.cls = cls;
  instance.count.store(1, std::memory_order_relaxed);
  instance.deallocs.store(0, std::memory_order_relaxed);
  instance.copy_result = CopyResult::kNew;
  instance.custom_counting = it.world.custom_counting[cls.index()];
  instance.in_place = it.call.op == Op::kConstruct;
  instance.dying = false;
  it.world.under_construction = it.call.target;
  const auto* words = static_cast<uintptr_t*>(create());
  it.world.under_construction = {};
  if (!words) return {};
  it.world.Bind(it.call.target, const_cast<uintptr_t*>(words));
  const size_t size = it.call.op == Op::kNew ? it.api.class_getInstanceSize(it.value) : 0;
  return {.ref = it.call.target,
          .number = reinterpret_cast<uintptr_t>(words),
          .well_formed = std::all_of(words + 1, words + (size + kExtraBytes) / sizeof *words,
                                     std::logical_not())};
}

Reply Construct(const Invocation& it) {
  void* place = std::memset(it.world.PlaceOf(it.call.name), 0, kPlaceBytes);
  Reply reply = NewInstance(it, it.call.value,
                            [&] { return it.api.objc_constructInstance(it.value, place); });
  reply.well_formed &= reply.number == reinterpret_cast<uintptr_t>(place);
  return reply;
}

Reply Dispose(const Invocation& it) {
  if (!it.target) {
    it.api.object_dispose(nullptr);
    return {.well_formed = !it.api.objc_destructInstance || !it.api.objc_destructInstance(nullptr)};
  }
  Instance& instance = it.world.InstanceOf(it.call.target);
  instance.dying = true;
  if (instance.in_place)
    return {.well_formed = it.api.objc_destructInstance(it.target) == it.target};
  if (it.call.internal && !instance.custom_counting) {
    it.api._objc_rootDealloc(it.target);
  } else {
    it.api.object_dispose(it.target);
  }
  return {};
}

Reply PopPools(const Invocation& it) {
  std::vector<void*>& pools = it.world.pools;
  void* const token = pools[pools.size() - it.call.count];
  pools.resize(pools.size() - it.call.count);
  it.api.objc_autoreleasePoolPop(token);
  return {};
}

Reply SetClass(const Invocation& it) {
  it.world.InstanceOf(it.call.target).cls = it.call.value;
  if (it.call.mode_as<ClassChange>() == ClassChange::kDirect) {
    return it.Returned(it.api.object_setClass(it.target, it.value));
  }
  it.api.objc_setProperty(it.target, it.world.SelectorOf(1), 0, it.value, 1, 1);
  return it.Returned(it.api.objc_getProperty(it.target, it.world.SelectorOf(1), 0, 1));
}

Reply InspectObject(const Invocation& it) {
  ObjectInfo info{};
  it.api.objcref_inspectObject(it.target, &info);
  it.storage.object_facts = {info.has_assoc, info.has_association_table, info.association_count,
                             info.inline_count, info.side_table_count};
  return {.object_facts = &it.storage.object_facts};
}

const void* KeyOf(const Invocation& it) {
  return reinterpret_cast<const void*>(KeyAddress(it.call.name));
}

Reply Set(const Invocation& it) {
  it.api.objc_setAssociatedObject(it.target, KeyOf(it), it.value,
                                  PolicyBits(it.call.mode_as<Policy>()));
  return {};
}

// The child changes none of the memory that it shares, unless the runtime is at fault.
Reply SetAborts(const Invocation& it) {
  return {.well_formed = Aborts(it.world, [&] { Set(it); })};
}

Reply SetProperty(const Invocation& it) {
  const auto setter = it.call.mode_as<Setter>();
  const ptrdiff_t offset = SlotOffset(it.call.name);
  Sel selector = it.world.SelectorOf(1);
  if (IsSpecialised(setter)) {
    const std::array setters = {it.api.objc_setProperty_atomic, it.api.objc_setProperty_nonatomic,
                                it.api.objc_setProperty_atomic_copy,
                                it.api.objc_setProperty_nonatomic_copy};
    setters[it.call.mode - static_cast<int>(Setter::kSpecialisedRetain)](it.target, selector,
                                                                         it.value, offset);
  } else {
    it.api.objc_setProperty(it.target, selector, offset, it.value,
                            static_cast<Bool>(IsAtomic(setter)),
                            static_cast<signed char>(ShouldCopy(setter)));
  }
  return {};
}

Bool IsAtomicCall(const Invocation& it) {
  return static_cast<Bool>(it.call.mode_as<Atomicity>() == Atomicity::kAtomic);
}

// The internal call is dealloc letting go of a slot, which every runtime must be able to do.
Reply StoreStrong(const Invocation& it) {
  Id* slot = static_cast<Id*>(it.target) + it.call.name;
  if (it.call.internal) {
    it.api.objc_release(std::exchange(*slot, nullptr));
  } else {
    it.api.objc_storeStrong(slot, it.value);
  }
  return {};
}

Reply CopyStruct(const Invocation& it) {
  constexpr int kGuard = 8;
  std::array<uint8_t, kMaxStructBytes + 2 * kGuard> source{};
  std::iota(source.begin(), source.end(), 1);
  decltype(source) destination{};
  decltype(source) expected{};
  std::copy_n(source.begin() + kGuard, it.call.count, expected.begin() + kGuard);
  it.api.objc_copyStruct(&destination[kGuard], &source[kGuard], it.call.count, IsAtomicCall(it), 0);
  return {.well_formed = destination == expected};
}

// For a call that takes the target and whose result does not matter.
template <auto kFunction>
Reply OnTarget(const Invocation& it) {
  (it.api.*kFunction)(it.target);
  return {};
}

template <auto kFunction>
Reply StatusOf(const Invocation& it) {
  return {.number = static_cast<uintptr_t>((it.api.*kFunction)(it.target))};
}

constexpr Caller kCallers[] = {
    {Op::kNew,
     [](const Invocation& it) {
       return NewInstance(it, it.call.value,
                          [&] { return it.api.class_createInstance(it.value, kExtraBytes); });
     }},
    {Op::kConstruct, Construct},
    {Op::kClone,
     [](const Invocation& it) {
       return NewInstance(it, it.world.InstanceOf(it.call.value).cls,
                          [&] { return it.api.object_copy(it.value, kExtraBytes); });
     }},
    {Op::kRetain, [](const Invocation& it) { return it.Returned(it.api.objc_retain(it.target)); }},
    {Op::kRelease, OnTarget<&Api::objc_release>},
    {Op::kRetainRelease,
     [](const Invocation& it) {
       const Reply reply = it.Returned(it.api.objc_retain(it.target));
       it.api.objc_release(it.target);
       return reply;
     }},
    {Op::kAutorelease, OnTarget<&Api::objc_autorelease>},
    {Op::kDispose, Dispose},
    {Op::kPoolPush,
     [](const Invocation& it) {
       it.world.pools.push_back(it.api.objc_autoreleasePoolPush());
       return Reply{};
     }},
    {Op::kPoolPop, PopPools},
    {Op::kSetClass, SetClass},
    {Op::kSyncEnter, StatusOf<&Api::objc_sync_enter>},
    {Op::kSyncExit, StatusOf<&Api::objc_sync_exit>},
    {Op::kInspectObject, InspectObject},
    {Op::kSet, Set},
    {Op::kGet,
     [](const Invocation& it) {
       return it.Returned(it.api.objc_getAssociatedObject(it.target, KeyOf(it)));
     }},
    {Op::kRemoveAll, OnTarget<&Api::objc_removeAssociatedObjects>},
    {Op::kSetAborts, SetAborts},
    {Op::kCopyReturns,
     [](const Invocation& it) {
       it.world.InstanceOf(it.call.target).copy_result = it.call.mode_as<CopyResult>();
       return Reply{};
     }},
    {Op::kSetProperty, SetProperty},
    {Op::kGetProperty,
     [](const Invocation& it) {
       return it.Returned(it.api.objc_getProperty(it.target, it.world.SelectorOf(1),
                                                  SlotOffset(it.call.name), IsAtomicCall(it)));
     }},
    {Op::kStoreStrong, StoreStrong},
    {Op::kCopyStruct, CopyStruct},
};

}  // namespace

std::span<const Caller> ObjectCallers() { return kCallers; }

}  // namespace objcfuzz
