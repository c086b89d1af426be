// Objects, classes and their members. A function named "copy" returns memory for free(); a copied
// list ends with a null entry, and is null when it would be empty.
#ifndef OBJC_RUNTIME_H_
#define OBJC_RUNTIME_H_

#include <objc/objc.h>

typedef struct objc_method* Method;
typedef struct objc_ivar* Ivar;
typedef struct objc_property* objc_property_t;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_protocol Protocol;
#endif

struct objc_method_description {
  SEL name;
  char* types;
};

typedef struct {
  const char* name;
  const char* value;
} objc_property_attribute_t;

// Objects

OBJC_EXPORT id class_createInstance(Class cls, size_t extra_bytes) OBJC_RETURNS_RETAINED;
OBJC_EXPORT id objc_constructInstance(Class cls, void* zeroed_bytes) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void* objc_destructInstance(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id object_copy(id object, size_t extra_bytes) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id object_dispose(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Class object_getClass(id object);
OBJC_EXPORT Class object_setClass(id object, Class cls);
OBJC_EXPORT const char* object_getClassName(id object);
OBJC_EXPORT BOOL object_isClass(id object);
OBJC_EXPORT void* object_getIndexedIvars(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_loadWeak(id* slot);
OBJC_EXPORT id objc_storeWeak(id* slot, id object);

// Associated objects

typedef uintptr_t objc_AssociationPolicy;
enum {
  OBJC_ASSOCIATION_ASSIGN = 0,
  OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
  OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
  OBJC_ASSOCIATION_RETAIN = 0x301,
  OBJC_ASSOCIATION_COPY = 0x303
};

OBJC_EXPORT void objc_setAssociatedObject(id owner, const void* key, id value,
                                          objc_AssociationPolicy policy);
OBJC_EXPORT id objc_getAssociatedObject(id owner, const void* key);
OBJC_EXPORT void objc_removeAssociatedObjects(id owner);

typedef void (*objc_hook_setAssociatedObject)(id owner, const void* key, id value,
                                              objc_AssociationPolicy policy);
// `*previous`, which the hook should call, is written before the hook can run.
OBJC_EXPORT void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject hook,
                                                  objc_hook_setAssociatedObject* previous);

// Classes

OBJC_EXPORT Class objc_getClass(const char* name);
OBJC_EXPORT Class objc_lookUpClass(const char* name);
OBJC_EXPORT Class objc_getRequiredClass(const char* name);
OBJC_EXPORT Class objc_getMetaClass(const char* name);
OBJC_EXPORT int objc_getClassList(Class* buffer, int capacity);
OBJC_EXPORT Class* objc_copyClassList(unsigned* count);
OBJC_EXPORT const char* class_getName(Class cls);
OBJC_EXPORT BOOL class_isMetaClass(Class cls);
OBJC_EXPORT Class class_getSuperclass(Class cls);
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);
OBJC_EXPORT int class_getVersion(Class cls);
OBJC_EXPORT void class_setVersion(Class cls, int version);
OBJC_EXPORT size_t class_getInstanceSize(Class cls);
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_bytes);
OBJC_EXPORT void objc_registerClassPair(Class cls);
OBJC_EXPORT void objc_disposeClassPair(Class cls);
OBJC_EXPORT Class objc_duplicateClass(Class original, const char* name, size_t extra_bytes);

// Methods

OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL selector);
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL selector);
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL selector);
OBJC_EXPORT IMP class_getMethodImplementation_stret(Class cls, SEL selector);
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL selector);
OBJC_EXPORT Method* class_copyMethodList(Class cls, unsigned* count);
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char* types);
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char* types);
OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);
OBJC_EXPORT struct objc_method_description* method_getDescription(Method method);
// The handlers are entered with the arguments of the send that found no method.
OBJC_EXPORT void objc_setForwardHandler(void* handler, void* struct_return_handler);

// Type encodings. No function reads past the NUL of a malformed one.

OBJC_EXPORT const char* method_getTypeEncoding(Method method);
OBJC_EXPORT unsigned method_getNumberOfArguments(Method method);
OBJC_EXPORT char* method_copyReturnType(Method method);
OBJC_EXPORT char* method_copyArgumentType(Method method, unsigned index);
OBJC_EXPORT void method_getReturnType(Method method, char* buffer, size_t size);
OBJC_EXPORT void method_getArgumentType(Method method, unsigned index, char* buffer, size_t size);
// Both give 0 for a type that is malformed, incomplete or larger than INT_MAX.
OBJC_EXPORT int objc_sizeof_type(const char* type);
OBJC_EXPORT int objc_alignof_type(const char* type);
OBJC_EXPORT const char* objc_skip_typespec(const char* type);

// Instance variables

OBJC_EXPORT BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t alignment_log2,
                               const char* type);
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char* name);
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char* name);
OBJC_EXPORT Ivar* class_copyIvarList(Class cls, unsigned* count);
OBJC_EXPORT const uint8_t* class_getIvarLayout(Class cls);
OBJC_EXPORT const uint8_t* class_getWeakIvarLayout(Class cls);
OBJC_EXPORT const char* ivar_getName(Ivar ivar);
OBJC_EXPORT const char* ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char* name,
                                            void** value) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char* name,
                                            void* value) OBJC_ARC_UNAVAILABLE;

// Properties

OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char* name);
OBJC_EXPORT objc_property_t* class_copyPropertyList(Class cls, unsigned* count);
OBJC_EXPORT BOOL class_addProperty(Class cls, const char* name,
                                   const objc_property_attribute_t* attributes, unsigned count);
OBJC_EXPORT void class_replaceProperty(Class cls, const char* name,
                                       const objc_property_attribute_t* attributes, unsigned count);
OBJC_EXPORT const char* property_getName(objc_property_t property);
OBJC_EXPORT const char* property_getAttributes(objc_property_t property);
OBJC_EXPORT objc_property_attribute_t* property_copyAttributeList(objc_property_t property,
                                                                  unsigned* count);
OBJC_EXPORT char* property_copyAttributeValue(objc_property_t property, const char* name);

// Protocols

OBJC_EXPORT Protocol* objc_getProtocol(const char* name);
OBJC_EXPORT Protocol* OBJC_UNRETAINED* objc_copyProtocolList(unsigned* count);
OBJC_EXPORT Protocol* objc_allocateProtocol(const char* name);
OBJC_EXPORT void objc_registerProtocol(Protocol* protocol);
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol* protocol);
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol* protocol);
OBJC_EXPORT Protocol* OBJC_UNRETAINED* class_copyProtocolList(Class cls, unsigned* count);
OBJC_EXPORT const char* protocol_getName(Protocol* protocol);
OBJC_EXPORT BOOL protocol_isEqual(Protocol* first, Protocol* second);
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other);
OBJC_EXPORT void protocol_addProtocol(Protocol* protocol, Protocol* inherited);
OBJC_EXPORT Protocol* OBJC_UNRETAINED* protocol_copyProtocolList(Protocol* protocol,
                                                                 unsigned* count);
OBJC_EXPORT void protocol_addMethodDescription(Protocol* protocol, SEL selector, const char* types,
                                               BOOL required, BOOL instance);
OBJC_EXPORT struct objc_method_description protocol_getMethodDescription(Protocol* protocol,
                                                                         SEL selector,
                                                                         BOOL required,
                                                                         BOOL instance);
OBJC_EXPORT struct objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol,
                                                                               BOOL required,
                                                                               BOOL instance,
                                                                               unsigned* count);
OBJC_EXPORT void protocol_addProperty(Protocol* protocol, const char* name,
                                      const objc_property_attribute_t* attributes, unsigned count,
                                      BOOL required, BOOL instance);
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol* protocol, const char* name,
                                                 BOOL required, BOOL instance);
OBJC_EXPORT objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned* count);
OBJC_EXPORT objc_property_t* protocol_copyPropertyList2(Protocol* protocol, unsigned* count,
                                                        BOOL required, BOOL instance);

#endif  // OBJC_RUNTIME_H_
