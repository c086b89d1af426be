// LOAD-07, CLASS-28, CAT-09 and CAT-21 across real shared libraries.
#include <dlfcn.h>
#include <objc/runtime.h>
#include <stdio.h>

#include "base.h"

//> library +load
//> library constructor
//> program +load
//> program constructor

@interface Derived : Base
@property char first;
@property double second;
@end
@implementation Derived
+ (void)load {
  puts("program +load");
}
@end

__attribute__((constructor)) static void Construct(void) { puts("program constructor"); }

// No library defines it, so its subclass and its category are left out.
__attribute__((weak_import))
@interface Absent : NSObject
@end
@interface Orphan : Absent
@end
@implementation Orphan
@end
@implementation Absent (Ignored)
+ (void)load {
  puts("a category of a missing class was loaded");
}
@end

int main(int argc, char** argv) {
  Derived* object = [Derived new];
  object.first = 1;
  object.second = 2;
  [object fill];
  Ivar first = class_getInstanceVariable([Derived class], "_first");
  printf("ivars hold %d and %g, from offset %td\n", object.first, object.second,
         ivar_getOffset(first));
  //> ivars hold 1 and 2, from offset 32

  printf("one protocol: %d\n", @protocol(Shared) == objc_getProtocol("Shared"));
  //> one protocol: 1
  printf("orphan is missing: %d\n", ![Orphan class] && !objc_getClass("Orphan"));
  //> orphan is missing: 1

  puts([object origin]);
  //> library
  void* plugin = dlopen(argv[argc - 1], RTLD_NOW);
  //> plugin +load
  if (!plugin || dlclose(plugin) != 0) return 1;
  puts([object origin]);
  //> plugin
}
