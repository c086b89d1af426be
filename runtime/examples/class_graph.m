// Where isa and superclass lead, which side holds a method, and what is a kind of what.
#include "example.h"

@interface Person : NSObject
@end
@implementation Person
- (void)hello {
}
+ (void)goodbye {
}
@end

static void PrintChain(const char* title, Class cls, Class (*next)(Class)) {
  printf("%s:", title);
  for (Class last = Nil; cls && cls != last; last = cls, cls = next(cls)) {
    printf(" %s%s", class_getName(cls), class_isMetaClass(cls) ? "(meta)" : "");
  }
  puts("");
}

static Class Isa(Class cls) { return object_getClass(cls); }

static void PrintLookups(const char* title, Class cls, SEL selector) {
  printf("%s %s: instance method %d, class method %d, forwards %d\n", title, sel_getName(selector),
         class_getInstanceMethod(cls, selector) != NULL,
         class_getClassMethod(cls, selector) != NULL,
         class_getMethodImplementation(cls, selector) == _objc_msgForward);
}

static void PrintKind(const char* title, id object, Class cls) {
  printf("%s: kind %d, member %d\n", title, [object isKindOfClass:cls],
         [object isMemberOfClass:cls]);
}

int main(void) {
  Class cls = [Person class];
  Class meta = object_getClass(cls);
  PrintChain("isa", cls, Isa);
  //> isa: Person Person(meta) NSObject(meta)
  PrintChain("superclass", meta, class_getSuperclass);
  //> superclass: Person(meta) NSObject(meta) NSObject

  PrintLookups("class", cls, @selector(hello));
  //> class hello: instance method 1, class method 0, forwards 0
  PrintLookups("meta", meta, @selector(hello));
  //> meta hello: instance method 0, class method 0, forwards 1
  PrintLookups("class", cls, @selector(goodbye));
  //> class goodbye: instance method 0, class method 1, forwards 1
  PrintLookups("meta", meta, @selector(goodbye));
  //> meta goodbye: instance method 1, class method 1, forwards 0

  PrintKind("NSObject of NSObject", [NSObject class], [NSObject class]);
  //> NSObject of NSObject: kind 1, member 0
  PrintKind("Person of Person", cls, cls);
  //> Person of Person: kind 0, member 0
  Person* person = [Person new];
  PrintKind("a person of Person", person, cls);
  //> a person of Person: kind 1, member 1
  RELEASE(person);
}
