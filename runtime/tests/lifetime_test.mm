#include <thread>

#include "fixture.h"

namespace {
struct Member {
  ~Member() { Record("~member"); }
};
}  // namespace

@interface WithMember : NSObject {
  Member member;
}
@end
@implementation WithMember
@end

// Its +initialize uses the table whose lock is held while a value is retained.
@interface InitializedLate : Traced
@end
@implementation InitializedLate
static id late_owner;
+ (void)initialize {
  objc_setAssociatedObject(late_owner, &late_owner, self, OBJC_ASSOCIATION_ASSIGN);
}
@end

namespace {

using Lifetime = Runtime;

// Each object has only one reason for teardown, and would leave a trace if it were just freed.
TEST_F(Lifetime, Life08EachFlagAloneRulesOutTheFastPath) {
  id object = [NSObject new];
  objc_setAssociatedObject(object, nullptr, [NSObject class], OBJC_ASSOCIATION_RETAIN);
  _objc_rootDealloc(object);
  EXPECT_EQ(objc_getAssociatedObject(object, nullptr), nil);

  id weak = nil;
  _objc_rootDealloc(objc_initWeak(&weak, [NSObject new]));
  EXPECT_EQ(weak, nil);

  _objc_rootDealloc([WithMember new]);
  EXPECT_EQ(TakeEvents(), "~member");

  object = [NSObject new];
  objc_sync_enter(object);
  _objc_rootDealloc(object);
  EXPECT_EQ(objc_sync_exit(object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);

  // A stale side count would show in a later object at the same address.
  for (const bool raw : {false, true}) {
    for (int round = 0; round < 2; ++round) {
      object = [NSObject new];
      if (raw) *reinterpret_cast<Class*>(object) = [NSObject class];
      for (int i = 0; i < 300; ++i) objc_retain(object);
      EXPECT_EQ([object retainCount], 301u);
      _objc_rootDealloc(object);
    }
  }
}

TEST_F(Lifetime, Life05CountSpillsAndReturnsByHalves) {
  id object = [Tracked newNamed:"a"];
  auto counts = [&] {
    const objcref_object_info info = InspectObject(object);
    return std::to_string(info.inline_count) + "+" + std::to_string(info.side_table_count);
  };
  for (int i = 0; i < 254; ++i) objc_retain(object);
  EXPECT_EQ(counts(), "255+0");
  objc_retain(object);
  EXPECT_EQ(counts(), "128+128");
  for (int i = 0; i < 129; ++i) objc_release(object);
  EXPECT_EQ(counts(), "127+0");
  for (int i = 0; i < 127; ++i) objc_release(object);
  EXPECT_EQ(TakeEvents(), "~a");
}

TEST_F(Lifetime, Life02RawIsaInstanceDiesOnce) {
  Tracked* object = [Tracked newNamed:"raw"];
  *reinterpret_cast<Class*>(object) = [Tracked class];
  object->onDealloc = [=] { objc_release(objc_retain(object)); };
  objc_release(objc_retain(object));
  EXPECT_EQ(TakeEvents(), "");
  objc_release(object);
  EXPECT_EQ(TakeEvents(), "~raw");
}

id RecordingRetain(id self, SEL) {
  Record("retain");
  return _objc_rootRetain(self);
}

TEST_F(Lifetime, Life04OverridesAreNoticedHoweverTheyArrive) {
  Class plain = NewClass([NSObject class]);
  Class custom = NewClass([NSObject class]);
  Class cls = NewClass(plain);
  id object = [[cls new] autorelease];
  auto is_sent = [&] {
    objc_release(objc_retain(object));
    return TakeEvents() == "retain";
  };
  const auto recording = reinterpret_cast<IMP>(RecordingRetain);
  class_addMethod(custom, @selector(retain), recording, "@@:");
  EXPECT_FALSE(is_sent());
  class_setSuperclass(cls, custom);
  EXPECT_TRUE(is_sent());
  object_setClass(object, plain);
  EXPECT_FALSE(is_sent());

  Method own = class_getInstanceMethod([NSObject class], @selector(retain));
  const IMP original = method_setImplementation(own, recording);
  EXPECT_TRUE(is_sent());
  method_setImplementation(own, original);
  EXPECT_FALSE(is_sent());
  class_addMethod(plain, @selector(retain), recording, "@@:");
  EXPECT_TRUE(is_sent());
}

TEST_F(Lifetime, Life12RootWithItsOwnCountAndNoWeakMethodsIsSentRetain) {
  Class root = NewClass(Nil);
  auto* retain = +[](id self, SEL) { return Record("retain"), self; };
  class_addMethod(root, @selector(retain), reinterpret_cast<IMP>(retain), "@@:");
  id weak = nil;
  id object = objc_initWeak(&weak, class_createInstance(root, 0));
  EXPECT_EQ(objc_loadWeakRetained(&weak), object);
  EXPECT_EQ(TakeEvents(), "retain");
  EXPECT_EQ(_objc_rootRetainCount(object), 1u);
  object_dispose(object);
}

TEST_F(Lifetime, Life13Life16DyingObjectIsGoneForWeakReferences) {
  Tracked* object = [Tracked newNamed:"a"];
  id weak = nil;
  objc_initWeak(&weak, object);
  object->onDealloc = [&] {
    id late = nil;
    EXPECT_EQ(objc_loadWeakRetained(&weak), nil);
    EXPECT_EQ(objc_initWeakOrNil(&late, object), nil);
    EXPECT_DEATH(objc_initWeak(&late, object), "^objcref: cannot form a weak reference");
  };
  [object release];
  EXPECT_EQ(TakeEvents(), "~a");
}

TEST_F(Lifetime, Life17PopDrainsInnerPoolsAndLateEntries) {
  void* outer = objc_autoreleasePoolPush();
  [[Tracked newNamed:"a"] autorelease]->onDealloc = [] { [[Tracked newNamed:"late"] autorelease]; };
  void* inner = objc_autoreleasePoolPush();
  [[Tracked newNamed:"b"] autorelease];
  objc_autoreleasePoolPop(outer);
  EXPECT_EQ(TakeEvents(), "~b ~a ~late");
  EXPECT_DEATH(objc_autoreleasePoolPop(inner), "^objcref: autorelease pool .* is not open");
}

TEST_F(Lifetime, Thread15PoolIsDrainedAtThreadExit) {
  std::thread([] {
    objc_autoreleasePoolPush();
    [[Tracked newNamed:"a"] autorelease];
  }).join();
  EXPECT_EQ(TakeEvents(), "~a");
}

TEST_F(Lifetime, Assoc14InitializeDoesNotRunUnderTheLock) {
  late_owner = [[NSObject new] autorelease];
  id value = class_createInstance(objc_getClass("InitializedLate"), 0);
  objc_setAssociatedObject(late_owner, nullptr, value, 0x300);  // Retains only on get.
  @autoreleasepool {
    EXPECT_EQ(objc_getAssociatedObject(late_owner, nullptr), value);
  }
  EXPECT_EQ(objc_getAssociatedObject(late_owner, &late_owner), [value class]);
  [value release];
}

TEST_F(Lifetime, Life03TaggedPointersTakeMessagesAndAreNotCounted) {
  Class cls = NewClass([NSObject class]);
  class_addMethod(cls, @selector(answer), Returning<7>(), "i@:");
  _objc_registerTaggedPointerClass(5, cls);
  id tagged = reinterpret_cast<id>(0x1230 | 5 << 1 | 1);
  objc_release(objc_autorelease(tagged));
  EXPECT_EQ(object_getClass(tagged), cls);
  EXPECT_EQ(SendForInt(tagged, @selector(answer)), 7);
}

}  // namespace
