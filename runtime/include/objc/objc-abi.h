// Entry points for compilers and for authors of root classes. Not for code compiled with ARC.
#ifndef OBJC_OBJC_ABI_H_
#define OBJC_OBJC_ABI_H_

#include <objc/runtime.h>

// Strong references and pools

OBJC_EXPORT id objc_retain(id object);
OBJC_EXPORT void objc_release(id object);
OBJC_EXPORT id objc_autorelease(id object);
OBJC_EXPORT id objc_retainAutorelease(id object);
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);
OBJC_EXPORT void objc_storeStrong(id* slot, id object);
OBJC_EXPORT void* objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void* pool);

// Weak references. Given a deallocating object, the OrNil forms store nil and the others abort.

OBJC_EXPORT id objc_initWeak(id* slot, id object);
OBJC_EXPORT id objc_initWeakOrNil(id* slot, id object);
OBJC_EXPORT id objc_storeWeakOrNil(id* slot, id object);
OBJC_EXPORT id objc_loadWeakRetained(id* slot);
OBJC_EXPORT void objc_copyWeak(id* to, id* from);
OBJC_EXPORT void objc_moveWeak(id* to, id* from);
OBJC_EXPORT void objc_destroyWeak(id* slot);

// What NSObject does for the messages of these names

OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, void* zone);
OBJC_EXPORT id _objc_rootInit(id object);

// The runtime's own count, whatever the class overrides

OBJC_EXPORT id _objc_rootRetain(id object);
OBJC_EXPORT bool _objc_rootTryRetain(id object);
OBJC_EXPORT void _objc_rootRelease(id object);
// Leaves it to the caller to send dealloc.
OBJC_EXPORT bool _objc_rootReleaseWasZero(id object);
OBJC_EXPORT id _objc_rootAutorelease(id object);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);
OBJC_EXPORT bool _objc_rootIsDeallocating(id object);
OBJC_EXPORT void _objc_rootDealloc(id object);

// Property accessors. `copy` is 0 to retain, 2 for a mutable copy, and otherwise a copy.

OBJC_EXPORT id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic);
OBJC_EXPORT void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                  signed char copy);
OBJC_EXPORT void objc_setProperty_atomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL atomic,
                                 BOOL has_strong);
OBJC_EXPORT void objc_copyCppObjectAtomic(void* to, const void* from,
                                          void (*copy)(void* to, const void* from));

// Calls that the compiler writes in place of common messages

OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id object, Class cls);
OBJC_EXPORT void objc_enumerationMutation(id collection);

// A pointer with bit 0 set is tagged: bits 1 to 3 are its tag and the rest is its payload.
OBJC_EXPORT void _objc_registerTaggedPointerClass(uint16_t tag, Class cls);

#endif  // OBJC_OBJC_ABI_H_
