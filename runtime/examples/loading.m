// Who has +load decides when a class is realized. Either way the last category wins.
#include "example.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

#define LOAD(text)       \
  +(void)load {          \
    puts("+load " text); \
  }
#define ORIGIN(text)     \
  +(const char*)origin { \
    return text;         \
  }

// clang-format off
@interface Both : NSObject @end
@implementation Both LOAD("Both") ORIGIN("class") @end
@implementation Both (A) LOAD("Both (A)") ORIGIN("A") @end
@implementation Both (B) LOAD("Both (B)") ORIGIN("B") @end

@interface ClassOnly : NSObject @end
@implementation ClassOnly LOAD("ClassOnly") ORIGIN("class") @end
@implementation ClassOnly (A) ORIGIN("A") @end

@interface CategoryOnly : NSObject @end
@implementation CategoryOnly ORIGIN("class") @end
@implementation CategoryOnly (A) LOAD("CategoryOnly (A)") ORIGIN("A") @end

@interface Neither : NSObject @end
@implementation Neither ORIGIN("class") @end
@implementation Neither (A) ORIGIN("A") @end
@implementation Neither (B) ORIGIN("B") @end
// clang-format on

//> +load Both
//> +load ClassOnly
//> +load Both (A)
//> +load Both (B)
//> +load CategoryOnly (A)

static void Report(Class cls) {
  struct objcref_class_info before;
  struct objcref_class_info after;
  objcref_inspectClass(object_getClass(cls), &before);
  const char* origin = [cls origin];
  objcref_inspectClass(object_getClass(cls), &after);
  printf("%s: realized %d, parked %u; then %u lists, and %s wins\n", class_getName(cls),
         before.realized, before.parked_category_count, after.method_list_count, origin);
}

// A message, or a lookup by name, would realize the class.
#define RECORD(name)                                          \
  ({                                                          \
    extern char name##_record __asm__("OBJC_CLASS_$_" #name); \
    (__bridge Class)(void*) & name##_record;                  \
  })

int main(void) {
  Report(RECORD(Both));
  //> Both: realized 1, parked 0; then 3 lists, and B wins
  Report(RECORD(ClassOnly));
  //> ClassOnly: realized 1, parked 0; then 2 lists, and A wins
  Report(RECORD(CategoryOnly));
  //> CategoryOnly: realized 1, parked 0; then 2 lists, and A wins
  Report(RECORD(Neither));
  //> Neither: realized 0, parked 2; then 3 lists, and B wins
}
