#include "fixture.h"

namespace {
std::string recorded_events;
}

void Record(const std::string& event) {
  recorded_events += (recorded_events.empty() ? "" : " ") + event;
}

std::string TakeEvents() { return std::exchange(recorded_events, {}); }

@implementation Tracked
+ (instancetype)newNamed:(const char*)name {
  Tracked* object = [self new];
  object->name = name;
  return object;
}
- (id)copyWithZone:(NSZone*)zone {
  return [Tracked newNamed:(name + "-copy").c_str()];
}
- (id)mutableCopyWithZone:(NSZone*)zone {
  return [Tracked newNamed:(name + "-mutable").c_str()];
}
- (void)dealloc {
  if (onDealloc) onDealloc();
  if (!name.empty()) Record("~" + name);
  [slot release];
  [super dealloc];
}
@end

@implementation Traced
- (instancetype)retain {
  Record("retain");
  return [super retain];
}
- (oneway void)release {
  Record("release");
  [super release];
}
- (instancetype)autorelease {
  Record("autorelease");
  return [super autorelease];
}
@end

void Runtime::SetUp() {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  TakeEvents();
  pool_ = objc_autoreleasePoolPush();
}

void Runtime::TearDown() {
  objc_autoreleasePoolPop(pool_);
  for (; !classes_.empty(); classes_.pop_back()) objc_disposeClassPair(classes_.back());
}

Class Runtime::NewClass(Class superclass) {
  const std::string name = "Made" + std::to_string(classes_.size());
  Class cls = objc_allocateClassPair(superclass, name.c_str(), 0);
  objc_registerClassPair(cls);
  return classes_.emplace_back(cls);
}

objcref_class_info InspectClass(Class cls) {
  objcref_class_info info;
  objcref_inspectClass(cls, &info);
  return info;
}

objcref_object_info InspectObject(id object) {
  objcref_object_info info;
  objcref_inspectObject(object, &info);
  return info;
}
