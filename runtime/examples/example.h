// Lets each example build with or without -fobjc-arc. Comments that start "//>" show its output.
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objcref.h>
#include <stdio.h>
#include <stdlib.h>

#if __has_feature(objc_arc)
#define RELEASE(variable) (variable = nil)
#define SUPER_DEALLOC()
#else
#define RELEASE(variable) ([variable release], variable = nil)
#define SUPER_DEALLOC() [super dealloc]
#endif
