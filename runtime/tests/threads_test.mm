// Real threads, mainly for the run under ThreadSanitizer.
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "fixture.h"

namespace {

using Threads = Runtime;
using namespace std::chrono_literals;

constexpr int kRounds = 2000;

// Calls `step(thread, round)` on three threads at once.
void Race(const std::function<void(int, int)>& step) {
  std::vector<std::thread> threads(3);
  for (int thread = 0; thread < 3; ++thread) {
    threads[thread] = std::thread([&, thread] {
      for (int round = 0; round < kRounds; ++round) {
        @autoreleasepool {
          step(thread, round);
        }
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(Threads, Thread01Thread06Thread07EveryValueDiesOnceAndIsNeverReadDead) {
  std::atomic<int> deaths = 0;
  Tracked* owner = [Tracked new];
  const ptrdiff_t offset = ivar_getOffset(class_getInstanceVariable([Tracked class], "slot"));
  id weak = nil;
  Race([&](int, int round) {
    Tracked* value = [Tracked new];
    value->onDealloc = [&] { ++deaths; };
    if (round % 3 == 0) objc_setAssociatedObject(owner, nullptr, value, OBJC_ASSOCIATION_RETAIN);
    if (round % 3 == 1) objc_setProperty_atomic(owner, nullptr, value, offset);
    objc_storeWeak(&weak, value);
    [value release];
    for (id read : {objc_getAssociatedObject(owner, nullptr), objc_loadWeak(&weak),
                    objc_getProperty(owner, nullptr, offset, YES)}) {
      EXPECT_FALSE(_objc_rootIsDeallocating(read));
    }
  });
  [owner release];
  EXPECT_EQ(deaths, 3 * kRounds);
  EXPECT_EQ(weak, nil);
}

TEST_F(Threads, Thread05CountStaysExactAcrossTheSideTable) {
  id object = [[NSObject new] autorelease];
  Race([&](int, int round) {
    if (round % 400 < 200) {
      objc_retain(object);
    } else {
      objc_release(object);
    }
  });
  EXPECT_EQ([object retainCount], 1u);
}

TEST_F(Threads, Thread10SendAfterAChangeSeesIt) {
  Class base = NewClass([NSObject class]);
  id object = [[NewClass(base) new] autorelease];
  Race([&](int thread, int round) {
    SEL selector = sel_registerName(("t" + std::to_string(round % 50 * 3 + thread)).c_str());
    const int value = round / 50 % 2;
    class_respondsToSelector(object_getClass(object), selector);
    class_replaceMethod(base, selector, value ? Returning<1>() : Returning<0>(), "i@:");
    EXPECT_EQ(SendForInt(object, selector), value);
  });
}

TEST_F(Threads, Thread13Thread14SubclassStaysClosedUntilItsSuperclassIsDone) {
  static Class subclass;
  static std::atomic<bool> done;
  Class base = NewClass([NSObject class]);
  subclass = NewClass(base);
  auto* initialize = +[](Class self, SEL) {
    if (self == subclass) return;
    [subclass self];
    std::this_thread::sleep_for(20ms);
    done = true;
  };
  class_addMethod(object_getClass(base), @selector(initialize), reinterpret_cast<IMP>(initialize),
                  "v@:");
  Race([](int, int) {
    [subclass self];
    EXPECT_TRUE(done);
  });
}

TEST_F(Threads, SynchronizedIsRecursiveAndExclusive) {
  id object = [[NSObject new] autorelease];
  int count = 0;
  Race([&](int, int) {
    @synchronized(object) {
      const int seen = count;
      @synchronized(object) {
        if (seen % 100 == 0) std::this_thread::yield();
      }
      count = seen + 1;
    }
    EXPECT_EQ(objc_sync_exit(object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
  });
  EXPECT_EQ(count, 3 * kRounds);
}

// Opposite directions would deadlock without the address order, a copy onto itself without the
// test for one stripe, and the inner calls if the three kinds shared their locks.
TEST_F(Threads, Prop11CopiesTakeTheirOwnStripesInOrderAndOnce) {
  struct alignas(64) Cell {
    id object;
    int copies;
  };
  static Cell cells[2];
  Race([](int thread, int) {
    objc_copyCppObjectAtomic(&cells[thread % 2], &cells[thread == 0], [](void* to, const void*) {
      auto* cell = static_cast<Cell*>(to);
      const int seen = cell->copies;
      objc_copyStruct(cell, cell, sizeof(id), YES, NO);
      objc_getProperty(reinterpret_cast<id>(uintptr_t(cell) - 8), nullptr, 8, YES);
      if (seen % 100 == 0) std::this_thread::yield();
      cell->copies = seen + 1;
    });
  });
  EXPECT_EQ(cells[0].copies + cells[1].copies, 3 * kRounds);
}

}  // namespace
