// Sending messages. Cast a function without a prototype to the method's type before calling it.
#ifndef OBJC_MESSAGE_H_
#define OBJC_MESSAGE_H_

#include <objc/runtime.h>

struct objc_super {
  OBJC_UNRETAINED id receiver;
  OBJC_UNRETAINED Class super_class;
};

// clang knows these with variadic prototypes, which would pass some arguments wrongly.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif
OBJC_EXPORT void objc_msgSend(void);
OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSend_fp2ret(void);
// The search starts at `super_class`.
OBJC_EXPORT void objc_msgSendSuper(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);
#ifdef __clang__
#pragma clang diagnostic pop
#endif
// The search starts at the superclass of `super_class`. The compiler calls these.
OBJC_EXPORT void objc_msgSendSuper2(void);
OBJC_EXPORT void objc_msgSendSuper2_stret(void);
// Takes a Method in place of the selector.
OBJC_EXPORT void method_invoke(void);
OBJC_EXPORT void method_invoke_stret(void);
// The implementation of every selector that has no method.
OBJC_EXPORT void _objc_msgForward(void);
OBJC_EXPORT void _objc_msgForward_stret(void);

// The GNU runtimes' way to send: look up, then call.
OBJC_EXPORT IMP objc_msg_lookup(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msg_lookup_super(struct objc_super* super, SEL selector);

#endif  // OBJC_MESSAGE_H_
