#include <array>
#include <stdexcept>

#include "fixture.h"

@interface Untouched : NSObject
@end
@implementation Untouched
@end

@interface Extended : NSObject
@end
@interface Extended () {
  int hiddenIvar;
}
@property int hiddenProperty;
- (void)hiddenMethod;
@end
@implementation Extended
- (void)hiddenMethod {
}
@end

@interface Throwing : NSObject
@end
@implementation Throwing
+ (void)initialize {
  Record("throwing");
  throw std::runtime_error("from +initialize");
}
@end

@interface SentInitialize : NSObject
@end
@implementation SentInitialize
+ (void)initialize {
  Record("initialize");
}
@end

OBJC_ROOT_CLASS
@interface BareRoot {
  Class isa;
}
@end
@implementation BareRoot
@end

struct Large {
  long words[5];
};

@interface Returner : NSObject
@end
@implementation Returner
- (Large)large:(long)word {
  return {{word, 0, 0, 0, word + 1}};
}
- (long double)extended {
  return 1.5L;
}
- (_Complex long double)complex {
  return 2.5L;
}
- (double)sum:(int)a:(int)b:(int)c:(int)d:(int)e:(double)x:(double)y {
  return a + 10 * b + 100 * c + 1000 * d + 10000 * e + x - y;
}
@end

@interface ReturnerChild : Returner
@end
@implementation ReturnerChild
- (Large)large:(long)word {
  return [super large:2 * word];
}
@end

@interface Returner (Unimplemented)
- (Large)missingLarge;
- (int)missing;
@end

namespace {

using Classes = Runtime;

// A category in clang's layout, whose method entries may be longer than usual.
template <size_t kMethods, size_t kEntryWords = 3>
struct CategoryImage {
  explicit CategoryImage(Class target) : cls(target) {}
  ~CategoryImage() { objcref_unloadImage(&image); }

  void Set(size_t index, const char* selector, IMP imp) {
    list.entries[index] = {selector, "i@:", reinterpret_cast<void*>(imp)};
  }
  void Load() { objcref_loadImage(&image); }

  const char* name = "Added";
  Class cls;
  void* lists[5] = {&list};
  struct {
    uint32_t entry_size = kEntryWords * sizeof(void*);
    uint32_t count = kMethods;
    std::array<const void*, kEntryWords> entries[kMethods];
  } list;
  void* record = this;
  objcref_image image{.categories = {&record, &record + 1}};
};

template <size_t kMethods, size_t kEntryWords>
void ExpectEarlierDuplicatesToWin(Class cls) {
  const char* const names[] = {"gamma", "alpha", "beta"};
  CategoryImage<kMethods, kEntryWords> category(cls);
  for (size_t i = 0; i < kMethods; ++i) {
    category.Set(i, names[i % 3], i < 3 ? Returning<1>() : Returning<2>());
  }
  category.Load();
  for (const char* name : names) {
    EXPECT_EQ(class_getMethodImplementation(cls, sel_registerName(name)), Returning<1>())
        << name << " among " << kMethods;
  }
}

TEST_F(Classes, Cat11EarlierDuplicateWinsInSortedAndUnsortableLists) {
  Class cls = NewClass(Nil);
  ExpectEarlierDuplicatesToWin<7, 3>(cls);
  ExpectEarlierDuplicatesToWin<100, 3>(cls);
  ExpectEarlierDuplicatesToWin<7, 4>(cls);

  // With this many lists, an index answers in place of the search.
  for (int i = 0; i < 40; ++i) {
    class_addMethod(cls, sel_registerName(std::to_string(i).c_str()), Returning<0>(), "i@:");
  }
  class_addMethod(cls, @selector(alpha), Returning<3>(), "i@:");
  ExpectEarlierDuplicatesToWin<7, 3>(cls);
  EXPECT_EQ(class_getMethodImplementation(cls, @selector(alpha)), Returning<3>());
}

TEST_F(Classes, Cat09CachesFollowLoadingAndUnloading) {
  Class base = NewClass([NSObject class]);
  id object = [[NewClass(base) new] autorelease];
  class_addMethod(base, @selector(answer), Returning<1>(), "i@:");
  EXPECT_EQ(SendForInt(object, @selector(answer)), 1);
  {
    CategoryImage<1> category(base);
    category.Set(0, "answer", Returning<2>());
    category.Load();
    EXPECT_EQ(SendForInt(object, @selector(answer)), 2);
    EXPECT_TRUE(InspectClass(base).method_lists_are_array);
  }
  EXPECT_EQ(SendForInt(object, @selector(answer)), 1);
  EXPECT_FALSE(InspectClass(base).method_lists_are_array);
}

TEST_F(Classes, Cat10SendsFindEverySelectorAsTheCacheGrows) {
  Class cls = NewClass([NSObject class]);
  std::vector<SEL> selectors(300);
  for (size_t i = 0; i < selectors.size(); ++i) {
    selectors[i] = sel_registerName(("m" + std::to_string(i)).c_str());
    class_addMethod(cls, selectors[i], i % 3 ? Returning<0>() : Returning<1>(), "i@:");
  }
  id object = class_createInstance(cls, 0);
  for (size_t i = 0; i < 2 * selectors.size(); ++i) {
    ASSERT_EQ(SendForInt(object, selectors[i % selectors.size()]), i % 3 == 0);
  }
  EXPECT_EQ(InspectClass(cls).cached_selector_count, selectors.size());
  [object release];
}

TEST_F(Classes, Cat18ExtensionIsPartOfTheBaseData) {
  Class cls = objc_getClass("Extended");
  EXPECT_NE(class_getInstanceVariable(cls, "hiddenIvar"), nullptr);
  EXPECT_NE(class_getInstanceVariable(cls, "_hiddenProperty"), nullptr);
  EXPECT_NE(class_getProperty(cls, "hiddenProperty"), nullptr);
  EXPECT_NE(class_getInstanceMethod(cls, @selector(hiddenMethod)), nullptr);
  EXPECT_EQ(InspectClass(cls).method_list_count, 1u);
  EXPECT_FALSE(InspectClass(cls).has_rwe);
}

extern "C" void* untouched_record[5] __asm__("OBJC_CLASS_$_Untouched");

TEST_F(Classes, Class03DataWordPointsAtRoThenAtRw) {
  auto data = [] { return reinterpret_cast<void**>(uintptr_t(untouched_record[4]) & ~7); };
  Class cls = reinterpret_cast<Class>(untouched_record);
  void** const ro = data();
  EXPECT_STREQ(static_cast<char*>(ro[3]), "Untouched");
  EXPECT_FALSE(InspectClass(cls).realized);

  objc_getClass("Untouched");
  void** const rw = data();
  EXPECT_TRUE(InspectClass(cls).realized);
  EXPECT_EQ(rw[0], ro);
  EXPECT_EQ(rw[1], nullptr);

  class_addMethod(cls, @selector(answer), Returning<1>(), "i@:");
  EXPECT_NE(rw[1], nullptr) << "the rwe";
  EXPECT_EQ(ro[4], nullptr) << "the base method list";
}

TEST_F(Classes, Class05SelectorIsTheAddressOfItsUniqueName) {
  std::string name = "retain";
  SEL selector = sel_registerName(name.c_str());
  name = "retain:";
  EXPECT_EQ(selector, @selector(retain));
  EXPECT_TRUE(sel_isEqual(sel_getUid(name.c_str()), @selector(retain:)));
  EXPECT_FALSE(sel_isEqual(selector, @selector(retain:)));
  EXPECT_STREQ(sel_getName(selector), "retain");
  EXPECT_EQ(static_cast<const void*>(sel_getName(selector)), reinterpret_cast<void*>(selector));
}

TEST_F(Classes, Class33NameOfNil) { EXPECT_STREQ(class_getName(Nil), "nil"); }

TEST_F(Classes, Class01ReparentingUnderAnotherRootMovesTheMetaclasses) {
  Class root = NewClass(Nil);
  Class moved = NewClass([NSObject class]);
  Class below = NewClass(moved);
  EXPECT_EQ(class_setSuperclass(moved, root), [NSObject class]);
  EXPECT_EQ(object_getClass(object_getClass(below)), object_getClass(root));
  EXPECT_DEATH(class_setSuperclass(moved, below), "^objcref: class_setSuperclass");
}

TEST_F(Classes, Class29DuplicateSharesPropertiesThatOutliveIt) {
  Class cls = NewClass(Nil);
  const objc_property_attribute_t attributes[] = {{"T", "i"}, {"long", "x"}};
  class_addProperty(cls, "p", attributes, 1);
  Class duplicate = objc_duplicateClass(cls, "Duplicate", 0);
  class_replaceProperty(duplicate, "p", attributes, 2);
  objc_disposeClassPair(duplicate);
  objc_property_t property = class_getProperty(cls, "p");
  EXPECT_STREQ(property_getAttributes(property), "Ti,\"long\"x");
  EXPECT_EQ(TakeText(property_copyAttributeValue(property, "long")), "x");
}

TEST_F(Classes, Class32ProtocolsCompiledAndMadeDescribeTheirMembers) {
  Protocol* protocol = objc_allocateProtocol("Described");
  const objc_property_attribute_t attribute{"T", "i"};
  protocol_addProtocol(protocol, @protocol(NSObject));
  protocol_addMethodDescription(protocol, @selector(answer), "i@:", NO, YES);
  protocol_addProperty(protocol, "p", &attribute, 1, YES, YES);
  EXPECT_EQ(objc_getProtocol("Described"), nil);
  objc_registerProtocol(protocol);
  EXPECT_EQ(objc_getProtocol("Described"), protocol);
  EXPECT_EQ(objc_getProtocol("NSObject"), @protocol(NSObject));
  EXPECT_TRUE(protocol_conformsToProtocol(protocol, @protocol(NSObject)));
  EXPECT_STREQ(protocol_getMethodDescription(protocol, @selector(answer), NO, YES).types, "i@:");
  EXPECT_EQ(protocol_getMethodDescription(protocol, @selector(answer), YES, YES).name, nullptr);
  EXPECT_STREQ(protocol_getMethodDescription(protocol, @selector(self), YES, YES).types, "@16@0:8");
  EXPECT_STREQ(property_getAttributes(protocol_getProperty(protocol, "p", YES, YES)), "Ti");
  EXPECT_NE(protocol_getProperty(protocol, "hash", YES, YES), nullptr);
}

TEST_F(Classes, Load15ThrowingInitializeCountsAsDone) {
  EXPECT_THROW([Throwing self], std::runtime_error);
  EXPECT_TRUE(InspectClass([Throwing self]).initialized);
  EXPECT_EQ(TakeEvents(), "throwing");
}

TEST_F(Classes, Load15ExplicitFirstSendRunsInitializeTwice) {
  [SentInitialize initialize];
  EXPECT_EQ(TakeEvents(), "initialize initialize");
}

TEST_F(Classes, Load16OnlyACompiledRootGetsAnEmptyInitialize) {
  unsigned count = 0;
  Method* methods = class_copyMethodList(objc_getMetaClass("BareRoot"), &count);
  ASSERT_EQ(count, 1u);
  EXPECT_EQ(method_getName(methods[0]), @selector(initialize));
  std::free(methods);
  EXPECT_EQ(class_copyMethodList(object_getClass(NewClass(Nil)), &count), nullptr);
}

TEST_F(Classes, Class09EveryFormOfSendKeepsArgumentsAndResults) {
  ReturnerChild* object = [[ReturnerChild new] autorelease];
  for (const char* path : {"uncached", "cached"}) {
    EXPECT_EQ([object large:4].words[4], 9) << path;
    EXPECT_EQ([object extended], 1.5L) << path;
    EXPECT_EQ(__real__[object complex], 2.5L) << path;
    EXPECT_EQ([object sum:1:2:3:4:5:0.75:0.25], 54321.5) << path;
    objc_super super{object, [Returner class]};
    auto* send = reinterpret_cast<Large (*)(objc_super*, SEL, long)>(objc_msgSendSuper_stret);
    EXPECT_EQ(send(&super, @selector(large:), 4).words[0], 4) << path;
  }
  Method method = class_getInstanceMethod([Returner class], @selector(large:));
  auto* invoke = reinterpret_cast<Large (*)(id, Method, long)>(method_invoke_stret);
  EXPECT_EQ(invoke(object, method, 4).words[0], 4);
  object = nil;
  EXPECT_EQ([object large:4].words[4], 0);
  EXPECT_EQ([object extended], 0);
  EXPECT_EQ(__real__[object complex], 0);
  EXPECT_EQ([object sum:1:2:3:4:5:0.75:0.25], 0);
}

TEST_F(Classes, Class10MissesGoToTheForwardHandlers) {
  Returner* object = [[Returner new] autorelease];
  auto* large = +[](id, SEL selector) { return Large{{selector == @selector(missingLarge)}}; };
  objc_setForwardHandler(reinterpret_cast<void*>(Returning<3>()), reinterpret_cast<void*>(large));
  for (const char* path : {"uncached", "cached"}) {
    EXPECT_EQ([object missing], 3) << path;
    EXPECT_EQ([object missingLarge].words[0], 1) << path;
  }
  objc_setForwardHandler(nullptr, nullptr);
  EXPECT_DEATH([object missing], "^objcref: -.Returner missing.: unrecognized selector");
  EXPECT_DEATH([object missingLarge], "^objcref: -.Returner missingLarge.: unrecognized");
}

}  // namespace
