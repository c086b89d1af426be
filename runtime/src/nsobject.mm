// NSObject and Protocol. Class objects inherit the root's instance methods, so a class method is
// written out only where it differs.
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objc-abi.h>

#include "support.h"

using objcref::ToBool;

namespace {

BOOL Inherits(Class cls, Class ancestor) {
  while (cls && cls != ancestor) cls = class_getSuperclass(cls);
  return ToBool(cls != Nil);
}

BOOL Conforms(Class cls, Protocol* protocol) {
  while (cls && !class_conformsToProtocol(cls, protocol)) cls = class_getSuperclass(cls);
  return ToBool(cls != Nil);
}

template <typename... Arguments>
id Perform(id receiver, SEL selector, Arguments... arguments) {
  auto* method =
      reinterpret_cast<id (*)(id, SEL, Arguments...)>(objc_msg_lookup(receiver, selector));
  return method(receiver, selector, arguments...);
}

}  // namespace

@implementation NSObject

// Making and destroying

+ (void)load {
}
+ (void)initialize {
}
+ (instancetype)new {
  return [[self alloc] init];
}
+ (instancetype)alloc {
  return _objc_rootAlloc(self);
}
+ (instancetype)allocWithZone:(NSZone*)zone {
  return _objc_rootAllocWithZone(self, zone);
}
- (instancetype)init {
  return self;
}
- (void)dealloc {
  _objc_rootDealloc(self);
}
+ (void)dealloc {
}
- (id)copy {
  return [(id<NSCopying>)self copyWithZone:nullptr];
}
- (id)mutableCopy {
  return [(id<NSMutableCopying>)self mutableCopyWithZone:nullptr];
}
+ (id)copyWithZone:(NSZone*)zone {
  return self;
}
+ (id)mutableCopyWithZone:(NSZone*)zone {
  return self;
}

// Counting. The runtime skips these messages unless a class overrides them (traits.h).

- (instancetype)retain {
  return _objc_rootRetain(self);
}
- (oneway void)release {
  _objc_rootRelease(self);
}
- (instancetype)autorelease {
  return _objc_rootAutorelease(self);
}
- (NSUInteger)retainCount {
  return _objc_rootRetainCount(self);
}
- (BOOL)_tryRetain {
  return ToBool(_objc_rootTryRetain(self));
}
- (BOOL)_isDeallocating {
  return ToBool(_objc_rootIsDeallocating(self));
}
- (BOOL)retainWeakReference {
  return [self _tryRetain];
}
- (BOOL)allowsWeakReference {
  return ToBool(![self _isDeallocating]);
}

// Identity

- (instancetype)self {
  return self;
}
- (NSUInteger)hash {
  return reinterpret_cast<NSUInteger>(self);
}
- (BOOL)isEqual:(id)other {
  return ToBool(self == other);
}
- (BOOL)isProxy {
  return NO;
}

// The class graph. An instance answers by way of -class, and a class by way of its metaclass.

- (Class)class {
  return object_getClass(self);
}
+ (Class)class {
  return self;
}
- (Class)superclass {
  return class_getSuperclass([self class]);
}
+ (Class)superclass {
  return class_getSuperclass(self);
}
- (BOOL)isKindOfClass:(Class)cls {
  return Inherits([self class], cls);
}
+ (BOOL)isKindOfClass:(Class)cls {
  return Inherits(object_getClass(self), cls);
}
- (BOOL)isMemberOfClass:(Class)cls {
  return ToBool([self class] == cls);
}
+ (BOOL)isMemberOfClass:(Class)cls {
  return ToBool(object_getClass(self) == cls);
}
+ (BOOL)isSubclassOfClass:(Class)cls {
  return Inherits(self, cls);
}
- (BOOL)conformsToProtocol:(Protocol*)protocol {
  return Conforms([self class], protocol);
}
+ (BOOL)conformsToProtocol:(Protocol*)protocol {
  return Conforms(self, protocol);
}

// Methods

- (BOOL)respondsToSelector:(SEL)selector {
  return class_respondsToSelector([self class], selector);
}
+ (BOOL)respondsToSelector:(SEL)selector {
  return class_respondsToSelector(object_getClass(self), selector);
}
+ (BOOL)instancesRespondToSelector:(SEL)selector {
  return class_respondsToSelector(self, selector);
}
- (IMP)methodForSelector:(SEL)selector {
  return class_getMethodImplementation(object_getClass(self), selector);
}
+ (IMP)instanceMethodForSelector:(SEL)selector {
  return class_getMethodImplementation(self, selector);
}
- (id)performSelector:(SEL)selector {
  return Perform(self, selector);
}
- (id)performSelector:(SEL)selector withObject:(id)argument {
  return Perform(self, selector, argument);
}
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second {
  return Perform(self, selector, first, second);
}
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  return NO;
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  return NO;
}
- (void)doesNotRecognizeSelector:(SEL)selector {
  objcref::UnrecognizedSelector(self, selector);
}

@end

// The class of protocol records, which are never freed.
__attribute__((visibility("default")))
@interface Protocol : NSObject
@end

@implementation Protocol

- (instancetype)retain {
  return self;
}
- (oneway void)release {
}
- (instancetype)autorelease {
  return self;
}

@end
