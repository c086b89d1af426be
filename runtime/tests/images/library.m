#include <stdio.h>
#include <string.h>

#include "base.h"

@implementation Base {
  char _private[21];
}
+ (void)load {
  puts("library +load");
}
- (void)fill {
  memset(_private, 0xff, sizeof _private);
}
- (const char*)origin {
  return "library";
}
@end

__attribute__((constructor)) static void Construct(void) { puts("library constructor"); }
