// What the runtime's tests share. They are Objective-C++, so their classes are clang's own records.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objc-abi.h>
#include <objc/objc-sync.h>
#include <objc/objcref.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <utility>
#include <vector>

// What the classes under test have done since the last call of TakeEvents, separated by spaces.
void Record(const std::string& event);
std::string TakeEvents();

// Records its dealloc, and runs `onDealloc` first.
@interface Tracked : NSObject <NSCopying, NSMutableCopying> {
 @public
  std::string name;
  std::function<void()> onDealloc;
  id slot;
}
+ (instancetype)newNamed:(const char*)name;
@end

// Also records retain, release and autorelease.
@interface Traced : Tracked
@end

// Runs each test in a pool, and disposes of the classes that it makes.
class Runtime : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;
  Class NewClass(Class superclass);

 private:
  void* pool_ = nullptr;
  std::vector<Class> classes_;
};

objcref_class_info InspectClass(Class cls);
objcref_object_info InspectObject(id object);

template <int kValue>
IMP Returning() {
  return reinterpret_cast<IMP>(+[](id, SEL) { return kValue; });
}

inline int SendForInt(id receiver, SEL selector) {
  return reinterpret_cast<int (*)(id, SEL)>(objc_msgSend)(receiver, selector);
}

inline std::string TakeText(char* copied) {
  std::string text = copied ? copied : "(null)";
  std::free(copied);
  return text;
}
