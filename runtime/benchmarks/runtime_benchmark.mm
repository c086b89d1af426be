// The cost of objcref's everyday calls, and how the cost of its bulk work grows.
#include <benchmark/benchmark.h>
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objc-abi.h>
#include <objc/objcref.h>

#include <string>
#include <vector>

struct Rectangle {
  double x, y, width, height;
};

@interface Subject : NSObject
@property(retain) id atomicObject;
@property(retain, nonatomic) id plainObject;
@property Rectangle frame;
@end
@implementation Subject
- (void)nothing {
}
@end

@interface Overriding : NSObject
@end
@implementation Overriding
- (instancetype)retain {
  return [super retain];
}
- (oneway void)release {
  [super release];
}
@end

namespace {

// Runs `step(subject, value)` in a pool that is popped now and then.
template <typename Step>
void Call(benchmark::State& state, Step step) {
  constexpr int kBatch = 100;
  Subject* subject = [Subject new];
  id values[] = {[NSObject new], [NSObject new]};
  subject.atomicObject = values[0];
  while (state.KeepRunningBatch(kBatch)) {
    @autoreleasepool {
      for (int i = 0; i < kBatch; ++i) step(subject, values[i % 2]);
    }
  }
}

#define CALL(name, ...)                                                                            \
  BENCHMARK_CAPTURE(Call, name, []([[maybe_unused]] Subject* subject, [[maybe_unused]] id value) { \
    __VA_ARGS__;                                                                                   \
  })

CALL(Send, [subject nothing]);
CALL(RetainRelease, objc_release(objc_retain(value)));
CALL(RetainReleaseOverridden, static id object = [Overriding new];
     objc_release(objc_retain(object)));
CALL(RetainAutorelease, objc_retainAutorelease(value));
CALL(NewRelease, [[NSObject new] release]);
CALL(WeakStore, static id weak; objc_storeWeak(&weak, value));
CALL(WeakLoad, static id weak = objc_initWeak(&weak, value);
     objc_release(objc_loadWeakRetained(&weak)));
CALL(AtomicGet, benchmark::DoNotOptimize(subject.atomicObject));
CALL(AtomicSet, subject.atomicObject = value);
CALL(NonatomicSet, subject.plainObject = value);
CALL(StructGet, benchmark::DoNotOptimize(subject.frame));
CALL(Synchronized, @synchronized(subject){});

void Nothing(id, SEL) {}

std::vector<SEL> Selectors(int64_t count) {
  std::vector<SEL> selectors(count);
  for (int64_t i = 0; i < count; ++i) {
    selectors[i] = sel_registerName(("method" + std::to_string(i)).c_str());
  }
  return selectors;
}

// Times `work(cls, selectors)` on a new class each time.
template <typename Work>
void Bulk(benchmark::State& state, Work work) {
  const std::vector<SEL> selectors = Selectors(state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    Class cls = objc_allocateClassPair([NSObject class], "Bulk", 0);
    objc_registerClassPair(cls);
    work(cls, selectors);
    objc_disposeClassPair(cls);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
}

// A category with one method, in clang's layout.
struct CategoryRecord {
  const char* name = "Added";
  Class cls;
  void* lists[5];
  uint32_t entry_size = 3 * sizeof(void*);
  uint32_t count = 1;
  SEL selector;
  const char* types = "v@:";
  void (*imp)(id, SEL) = Nothing;
};

// Attaches one category for each selector, looks up the first `lookups` of them, and unloads.
void WithCategories(Class cls, const std::vector<SEL>& selectors, size_t lookups) {
  std::vector<CategoryRecord> records(selectors.size());
  std::vector<void*> section(selectors.size());
  for (size_t i = 0; i < selectors.size(); ++i) {
    records[i] = {.cls = cls, .lists = {&records[i].entry_size}, .selector = selectors[i]};
    section[i] = &records[i];
  }
  const objcref_image image{.categories = {section.data(), section.data() + section.size()}};
  objcref_loadImage(&image);
  for (size_t i = 0; i < lookups; ++i) class_getMethodImplementation(cls, selectors[i]);
  objcref_unloadImage(&image);
}

#define BULK(name, ...)                                                                            \
  BENCHMARK_CAPTURE(Bulk, name, [](Class cls, const std::vector<SEL>& selectors) { __VA_ARGS__; }) \
      ->RangeMultiplier(10)                                                                        \
      ->Range(10, 10'000)                                                                          \
      ->Complexity()

BULK(AttachCategories, WithCategories(cls, selectors, 1));
BULK(AttachCategoriesAndUseAll, WithCategories(cls, selectors, selectors.size()));
BULK(AddMethods,
     for (SEL selector : selectors) class_addMethod(cls, selector, IMP(Nothing), "v@:"));
BULK(Associate, for (SEL key : selectors) objc_setAssociatedObject(cls, key, cls, 0));

}  // namespace

BENCHMARK_MAIN();
