#include <stdio.h>

#include "base.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Base (Plugin)
+ (void)load {
  puts("plugin +load");
}
- (const char*)origin {
  return "plugin";
}
@end
