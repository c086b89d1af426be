// A property is an ivar and two methods, even in a class extension. A copy setter sends one copy.
#include "example.h"

@interface Text : NSObject <NSCopying>
@end
@implementation Text
- (id)copyWithZone:(NSZone*)__attribute__((unused)) zone {
  puts("copyWithZone:");
  return [Text new];
}
@end

@interface Person : NSObject {
  int age;
}
@property(copy) Text* name;
@end
@interface Person ()
@property(retain, nonatomic) Text* secret;
@end
@implementation Person
@end

int main(void) {
  Ivar* ivars = class_copyIvarList([Person class], NULL);
  for (Ivar* ivar = ivars; *ivar; ++ivar) {
    printf("%td %s %s\n", ivar_getOffset(*ivar), ivar_getName(*ivar), ivar_getTypeEncoding(*ivar));
  }
  free(ivars);
  //> 8 age i
  //> 16 _name @"Text"
  //> 24 _secret @"Text"
  puts(property_getAttributes(class_getProperty([Person class], "name")));
  //> T@"Text",C,V_name
  puts(method_getTypeEncoding(class_getInstanceMethod([Person class], @selector(setSecret:))));
  //> v24@0:8@16

  @autoreleasepool {
    Person* person = [Person new];
    Text* text = [Text new];
    person.secret = text;
    person.name = text;
    //> copyWithZone:
    printf("same object: retain %d, copy %d\n", person.secret == text, person.name == text);
    //> same object: retain 1, copy 0
    person.secret = person.name = nil;
    RELEASE(text);
    RELEASE(person);
  }
}
