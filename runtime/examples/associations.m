// A category cannot add an ivar, so its property keeps its value in an association.
#include "example.h"

@interface Person : NSObject
@property const char* name;
@end
@implementation Person
- (void)dealloc {
  printf("dealloc %s\n", _name);
  SUPER_DEALLOC();
}
@end

@interface Person (Friendship)
@property(retain, nonatomic) Person* friend;
@end
@implementation Person (Friendship)
- (Person*)friend {
  return objc_getAssociatedObject(self, @selector(friend));
}
- (void)setFriend:(Person*)friend {
  objc_setAssociatedObject(self, @selector(friend), friend, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}
@end

static void Befriend(Person* person, const char* name) {
  Person* friend = [Person new];
  friend.name = name;
  person.friend = friend;
  RELEASE(friend);
}

static void Inspect(id object) {
  struct objcref_object_info info;
  objcref_inspectObject(object, &info);
  printf("has_assoc %d, entries %zu\n", info.has_assoc, info.association_count);
}

int main(void) {
  Person* owner = [Person new];
  owner.name = "owner";
  Inspect(owner);
  //> has_assoc 0, entries 0
  Befriend(owner, "first");
  @autoreleasepool {
    puts(owner.friend.name);
    //> first
  }
  Befriend(owner, "second");
  //> dealloc first
  owner.friend = nil;
  //> dealloc second
  Inspect(owner);
  //> has_assoc 1, entries 0
  Befriend(owner, "third");
  RELEASE(owner);
  //> dealloc owner
  //> dealloc third
}
