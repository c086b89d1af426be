// apple_image_test.cc describes the same image to the record builder.
@protocol P1
@end

__attribute__((objc_root_class))
@interface Base {
  Class isa;
}
@end

@interface Plain : Base
@end

@interface Full : Base <P1> {
  char i1;
  double i2;
  int i3;
}
@property(assign) int p1;
@end

struct Constructed {
  Constructed() {}
  ~Constructed() {}
};
@interface Cxx : Plain {
  Constructed member;
}
@end

struct Destructed {
  ~Destructed() {}
};
@interface DestructorOnly : Base {
  Destructed member;
}
@end

@implementation Base
+ (void)load {
}
@end

@implementation Plain
@end

@implementation Full
- (long)m1 {
  return 1;
}
+ (long)m2 {
  return 2;
}
@synthesize p1 = i3;
@end

@implementation Cxx
@end

@implementation DestructorOnly
@end

@interface Full (Lazy) <P1>
@end
@implementation Full (Lazy)
- (long)m1 {
  return 3;
}
@end

@implementation Plain (Eager)
+ (void)load {
}
@end
