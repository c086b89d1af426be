#include "fixture.h"

// Counts for itself, so that it can live on the stack with a raw isa.
@interface Noted : NSObject
@end
@implementation Noted
- (oneway void)release {
}
- (void)_noteAssociatedObjects {
  // Reading the entry shows that it is in place and that the lock is free.
  Record(objc_getAssociatedObject(self, nullptr) ? "noted" : "empty");
}
@end

namespace {

using Associations = Runtime;

constexpr uintptr_t kSystemPolicy = 0x10000 | OBJC_ASSOCIATION_RETAIN_NONATOMIC;
char keys[1000];

// Leaves the entry as the value's only owner.
Tracked* Give(id owner, const void* key, const char* name,
              uintptr_t policy = OBJC_ASSOCIATION_RETAIN_NONATOMIC) {
  Tracked* value = [Tracked newNamed:name];
  objc_setAssociatedObject(owner, key, value, policy);
  [value release];
  return value;
}

TEST_F(Associations, Assoc05PolicyValues) {
  EXPECT_EQ(OBJC_ASSOCIATION_ASSIGN, 0);
  EXPECT_EQ(OBJC_ASSOCIATION_RETAIN_NONATOMIC, 1);
  EXPECT_EQ(OBJC_ASSOCIATION_COPY_NONATOMIC, 3);
  EXPECT_EQ(OBJC_ASSOCIATION_RETAIN, 01401);
  EXPECT_EQ(OBJC_ASSOCIATION_COPY, 01403);
}

TEST_F(Associations, Assoc06EachPolicyBitActsAlone) {
  const std::pair<uintptr_t, const char*> cases[] = {
      {0, "get drop"},
      {1, "retain get drop release"},
      {3, "get drop ~v-copy"},
      {5, "get drop release"},
      {0x100, "get retain drop"},
      {0x200, "get autorelease drop"},
      {0x301, "retain get retain autorelease drop release"}};
  id owner = [[NSObject new] autorelease];
  for (const auto& [policy, expected] : cases) {
    id value = [[Traced newNamed:"v"] retain];  // Some of these policies are unbalanced.
    @autoreleasepool {
      TakeEvents();
      objc_setAssociatedObject(owner, keys, value, policy);
      Record("get");
      objc_getAssociatedObject(owner, keys);
      Record("drop");
      objc_setAssociatedObject(owner, keys, nil, 0);
      EXPECT_EQ(TakeEvents(), expected) << "policy " << policy;
    }
    object_dispose(value);
  }
}

template <char kName>
struct Hook {
  static void Run(id owner, const void* key, id value, objc_AssociationPolicy policy) {
    Record({kName});
    previous(owner, key, value, policy);
  }
  static inline objc_hook_setAssociatedObject previous;
};

TEST_F(Associations, Assoc24HooksChainNewestFirst) {
  id owner = [[NSObject new] autorelease];
  objc_setHook_setAssociatedObject(Hook<'a'>::Run, &Hook<'a'>::previous);
  objc_setHook_setAssociatedObject(Hook<'b'>::Run, &Hook<'b'>::previous);
  objc_setAssociatedObject(owner, keys, owner, OBJC_ASSOCIATION_ASSIGN);
  EXPECT_EQ(objc_getAssociatedObject(owner, keys), owner);
  objc_setAssociatedObject(owner, keys, nil, OBJC_ASSOCIATION_ASSIGN);
  EXPECT_EQ(TakeEvents(), "b a b a");
  objc_hook_setAssociatedObject removed = nullptr;
  objc_setHook_setAssociatedObject(Hook<'a'>::previous, &removed);
  EXPECT_EQ(removed, &Hook<'b'>::Run);
}

TEST_F(Associations, Assoc25RawIsaOwnerIsToldOfEachFirstEntry) {
  Class storage = [Noted class];
  id raw = reinterpret_cast<id>(&storage);
  for (int round = 0; round < 2; ++round) {
    objc_setAssociatedObject(raw, nullptr, raw, OBJC_ASSOCIATION_ASSIGN);
    objc_setAssociatedObject(raw, keys, raw, OBJC_ASSOCIATION_ASSIGN);
    EXPECT_EQ(TakeEvents(), "noted");
    objc_removeAssociatedObjects(raw);
  }
  id packed = [Noted new];
  objc_setAssociatedObject(packed, nullptr, packed, OBJC_ASSOCIATION_ASSIGN);
  EXPECT_EQ(TakeEvents(), "");
  object_dispose(packed);
}

TEST_F(Associations, Assoc37InnerTableGoesWithItsLastEntry) {
  id owner = [[NSObject new] autorelease];
  EXPECT_FALSE(InspectObject(owner).has_association_table);
  for (char& key : keys) objc_setAssociatedObject(owner, &key, owner, OBJC_ASSOCIATION_ASSIGN);
  EXPECT_EQ(InspectObject(owner).association_count, sizeof keys);
  for (char& key : keys) {
    ASSERT_TRUE(InspectObject(owner).has_association_table);
    ASSERT_EQ(objc_getAssociatedObject(owner, &key), owner);
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
  }
  EXPECT_FALSE(InspectObject(owner).has_association_table);
  EXPECT_TRUE(InspectObject(owner).has_assoc);
}

TEST_F(Associations, Assoc02OwnersThatShareAStripeStayApart) {
  std::vector<id> owners(20'000);
  for (id& owner : owners) {
    owner = [NSObject new];
    objc_setAssociatedObject(owner, keys, owner, OBJC_ASSOCIATION_ASSIGN);
  }
  for (id owner : owners) {
    ASSERT_EQ(objc_getAssociatedObject(owner, keys), owner);
    [owner release];
  }
}

TEST_F(Associations, Assoc34Assoc35LateEntriesGoBeforeSystemOnes) {
  id owner = [NSObject new];
  Give(owner, keys, "system", kSystemPolicy);
  Give(owner, keys + 1, "removed");
  objc_removeAssociatedObjects(owner);
  EXPECT_EQ(TakeEvents(), "~removed");
  Give(owner, keys + 1, "early")->onDealloc = [=] {
    EXPECT_EQ(objc_getAssociatedObject(owner, keys), nil);
    Give(owner, keys + 2, "late");
  };
  [owner release];
  EXPECT_EQ(TakeEvents(), "~early ~late ~system");
}

TEST_F(Associations, Assoc36DisposingOfAClassClearsEveryTable) {
  Class cls = objc_allocateClassPair([NSObject class], "Doomed", 0);
  objc_registerClassPair(cls);
  Give(cls, keys, "class");
  Give(object_getClass(cls), keys, "meta");
  id weak = nil;
  objc_initWeak(&weak, cls);
  objc_sync_enter(cls);

  objc_disposeClassPair(objc_duplicateClass(cls, "DoomedCopy", 0));
  EXPECT_EQ(TakeEvents(), "");
  objc_disposeClassPair(cls);
  EXPECT_EQ(TakeEvents(), "~class ~meta");
  EXPECT_EQ(weak, nil);
  EXPECT_EQ(objc_sync_exit(cls), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

}  // namespace
