// Weak variables. One that is destroyed holds a marker, which shows any later write.
#include "check/calls.h"

namespace objcfuzz {
namespace {

using WeakState = World::WeakState;

const auto kMarker = reinterpret_cast<Id>(uintptr_t{0x0dead0dead00});

void CheckMarker(World& world, size_t name) {
  const bool destroyed = world.weak_states[name] == WeakState::kDestroyed;
  world.wrote_destroyed_weak |= destroyed && world.weak_variables[name] != kMarker;
}

Id* ForInitializing(World& world, uint16_t name) {
  CheckMarker(world, name);
  world.weak_states[name] = WeakState::kLive;
  world.weak_variables[name] = nullptr;
  return &world.weak_variables[name];
}

void Destroy(World& world, uint16_t name) {
  world.api.objc_destroyWeak(&world.weak_variables[name]);
  world.weak_variables[name] = kMarker;
  world.weak_states[name] = WeakState::kDestroyed;
}

Reply Store(const Invocation& it) {
  const bool or_nil = it.call.mode_as<WeakStore>() == WeakStore::kOrNil;
  const auto store = or_nil ? it.api.objc_storeWeakOrNil : it.api.objc_storeWeak;
  const auto initialize = or_nil ? it.api.objc_initWeakOrNil : it.api.objc_initWeak;
  Id* const variable = &it.world.weak_variables[it.call.name];
  Id stored = it.world.weak_states[it.call.name] == WeakState::kLive
                  ? store(variable, it.value)
                  : initialize(ForInitializing(it.world, it.call.name), it.value);
  Reply reply = it.Returned(stored);
  // Any other content is the runtime's own affair, but ARC's ABI has nil as a null word.
  reply.well_formed = stored != nullptr || *variable == nullptr;
  return reply;
}

Reply Load(const Invocation& it) {
  Id* variable = &it.world.weak_variables[it.call.name];
  if (it.call.mode_as<WeakLoad>() == WeakLoad::kAutoreleased)
    return it.Returned(it.api.objc_loadWeak(variable));
  Id loaded = it.api.objc_loadWeakRetained(variable);
  const Reply reply = it.Returned(loaded);
  // Releasing a wrong result could crash before the oracle has said what is wrong with it.
  const bool sound = reply.ref != kUnknownPointer &&
                     !(reply.ref.is_instance() && it.world.InstanceOf(reply.ref).dying);
  if (sound) it.api.objc_release(loaded);
  return reply;
}

Reply CopyOrMove(const Invocation& it) {
  const bool moves = it.call.op == Op::kWeakMove;
  (moves ? it.api.objc_moveWeak : it.api.objc_copyWeak)(
      ForInitializing(it.world, it.call.name), &it.world.weak_variables[it.call.other_name]);
  if (moves) Destroy(it.world, it.call.other_name);
  return {};
}

// The internal call ends a script, and checks the markers of its first `count` variables.
Reply DestroyOrCheck(const Invocation& it) {
  if (!it.call.internal) {
    Destroy(it.world, it.call.name);
    return {};
  }
  for (size_t name = 0; name <= it.call.count; ++name) {
    CheckMarker(it.world, name);
    it.world.weak_states[name] = WeakState::kUnused;
  }
  return {.well_formed = !it.world.wrote_destroyed_weak};
}

constexpr Caller kCallers[] = {
    {Op::kWeakStore, Store},
    {Op::kWeakLoad, Load},
    {Op::kWeakCopy, CopyOrMove},
    {Op::kWeakMove, CopyOrMove},
    {Op::kWeakDestroy, DestroyOrCheck},
};

}  // namespace

std::span<const Caller> WeakCallers() { return kCallers; }

}  // namespace objcfuzz
