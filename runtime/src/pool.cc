#include "pool.h"

#include <objc/objc-abi.h>

#include <cstdlib>

#include "concurrency.h"
#include "vector.h"

namespace objcref {
namespace {

// A nil entry starts a pool, and the pool's token is that entry's position, counted from 1.
using PoolStack = Vector<id, 128>;

PoolStack* CurrentPoolStack() { return static_cast<PoolStack*>(*ThreadSlot()); }

void FreePoolStack() {
  std::free(CurrentPoolStack());
  *ThreadSlot() = nullptr;
}

// A dealloc may add to the stack meanwhile.
void ReleaseDownTo(PoolStack& stack, size_t size) {
  while (stack.size() > size) objc_release(stack.Pop());
}

void DrainAtThreadExit() {
  PoolStack* const stack = CurrentPoolStack();
  ReleaseDownTo(*stack, 0);
  stack->Clear();
  FreePoolStack();
}

[[gnu::noinline]] PoolStack* NewPoolStack() {
  *ThreadSlot() = Allocate<PoolStack>(1);
  AtThreadExit(DrainAtThreadExit);
  return CurrentPoolStack();
}

size_t PushEntry(id entry) {
  PoolStack* stack = CurrentPoolStack();
  if (!stack) stack = NewPoolStack();
  stack->Push(entry);
  return stack->size();
}

}  // namespace

void AddToPool(id object) { PushEntry(object); }

}  // namespace objcref

using namespace objcref;

void* objc_autoreleasePoolPush() { return reinterpret_cast<void*>(PushEntry(nil)); }

void objc_autoreleasePoolPop(void* pool) {
  const auto position = reinterpret_cast<size_t>(pool);
  PoolStack* const stack = CurrentPoolStack();
  if (!stack || position == 0 || position > stack->size() || (*stack)[position - 1] != nil) {
    Fatal("autorelease pool %p is not open on this thread", pool);
  }
  ReleaseDownTo(*stack, position);
  stack->Pop();
  if (!stack->empty()) return;
  stack->Clear();
  if (!ThreadExitIsReported()) FreePoolStack();
}
