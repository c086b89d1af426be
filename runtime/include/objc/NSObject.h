// The root class, without the parts that need Foundation.
#ifndef OBJC_NSOBJECT_H_
#define OBJC_NSOBJECT_H_

#include <objc/objc.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;
// Zones are ignored.
typedef struct _NSZone NSZone;

#ifdef __OBJC__

@class Protocol;

@protocol NSObject
@property(readonly) NSUInteger hash;
@property(readonly) Class superclass;
- (Class)class;
- (instancetype)self;
- (BOOL)isEqual:(id)other;
- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol*)protocol;
- (BOOL)respondsToSelector:(SEL)selector;
- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)argument;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;
- (instancetype)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
@end

@protocol NSCopying
- (id)copyWithZone:(NSZone*)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone*)zone;
@end

OBJC_ROOT_CLASS __attribute__((visibility("default")))
@interface NSObject<NSObject> {
 @private
  Class isa;
}
+ (void)load;
+ (void)initialize;
+ (instancetype)new;
+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone*)zone;
- (instancetype)init;
- (void)dealloc;
- (id)copy;
- (id)mutableCopy;
+ (id)copyWithZone:(NSZone*)zone;
+ (id)mutableCopyWithZone:(NSZone*)zone;
+ (Class)class;
+ (Class)superclass;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol*)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;
+ (BOOL)resolveInstanceMethod:(SEL)selector;
+ (BOOL)resolveClassMethod:(SEL)selector;
- (void)doesNotRecognizeSelector:(SEL)selector;
- (BOOL)allowsWeakReference OBJC_ARC_UNAVAILABLE;
- (BOOL)retainWeakReference OBJC_ARC_UNAVAILABLE;
@end

#endif  // __OBJC__

#endif  // OBJC_NSOBJECT_H_
