// LIFE-22: the runtime honours the ownership that ARC records for ivars, and assumes none without.
#include <objc/NSObject.h>
#include <objc/runtime.h>
#include <stdio.h>

// Declared by hand, since ARC code may not call them.
void* Copy(void* object, size_t extra_bytes) __asm__("object_copy");
uintptr_t Count(void* object) __asm__("_objc_rootRetainCount");
#define RAW(object) ((__bridge void*)(object))

@interface Holder : NSObject {
 @public
  int before;
  id strong;
#if __has_feature(objc_arc)
  __weak
#endif
      id weak;
}
@end
@implementation Holder
@end

int main(void) {
  const uintptr_t owned = __has_feature(objc_arc);
  Holder* holder = [Holder new];
  id value = [NSObject new];
  Ivar weak = class_getInstanceVariable([Holder class], "weak");
  object_setIvar(holder, class_getInstanceVariable([Holder class], "strong"), value);
  object_setIvar(holder, weak, value);
  printf("set: %d\n", Count(RAW(value)) == 1 + owned);
  //> set: 1

  Holder* copy = (__bridge Holder*)Copy(RAW(holder), 0);
  printf("copied: %d\n", Count(RAW(value)) == 1 + 2 * owned && copy->weak == value);
  //> copied: 1

  value = holder->strong = copy->strong = nil;
  printf("zeroed: %d\n", (object_getIvar(copy, weak) == nil) == owned);
  //> zeroed: 1
}
