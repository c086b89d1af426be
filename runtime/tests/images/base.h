#include <objc/NSObject.h>

@protocol Shared
@end

// Its ivars are declared only in the library, so a subclass compiled elsewhere has to slide.
@interface Base : NSObject <Shared>
- (void)fill;
- (const char*)origin;
@end
