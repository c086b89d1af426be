// The basic types of Objective-C.
#ifndef OBJC_OBJC_H_
#define OBJC_OBJC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OBJC_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OBJC_EXPORT extern __attribute__((visibility("default")))
#endif

#define OBJC_ROOT_CLASS __attribute__((objc_root_class))

#if defined(__OBJC__) && __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("not available under ARC")))
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define OBJC_UNRETAINED __unsafe_unretained
#else
#define OBJC_ARC_UNAVAILABLE
#define OBJC_RETURNS_RETAINED
#define OBJC_UNRETAINED
#endif

typedef struct objc_class* Class;
typedef struct objc_object* id;
typedef struct objc_selector* SEL;
// Cast it to the method's real type before calling it.
typedef void (*IMP)(void);
typedef signed char BOOL;

// The isa word also holds a count and flags: read the class with object_getClass.
struct objc_object {
  uintptr_t isa;
};

#define YES ((BOOL)1)
#define NO ((BOOL)0)

#ifdef __cplusplus
#define nil nullptr
#define Nil nullptr
#else
#define nil ((void*)0)
#define Nil ((void*)0)
#endif

OBJC_EXPORT SEL sel_registerName(const char* name);
OBJC_EXPORT SEL sel_getUid(const char* name);
OBJC_EXPORT const char* sel_getName(SEL selector);
OBJC_EXPORT BOOL sel_isEqual(SEL first, SEL second);

#endif  // OBJC_OBJC_H_
