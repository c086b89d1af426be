// The C API of a runtime, as function pointers. One that the runtime lacks is null, unless its
// adapter fills in a stand-in that the runtime documents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace objcfuzz {

using Id = void*;
using Class = void*;
using Sel = void*;
using Imp = void (*)();
using Method = void*;
using Ivar = void*;
using Protocol = void*;
using Property = void*;
using Bool = signed char;

struct Super {
  Id receiver;
  Class superclass;
};
struct PropertyAttribute {
  const char* name;
  const char* value;
};
struct MethodDescription {
  Sel name;
  const char* types;
};
using SetHook = void (*)(Id, const void*, Id, uintptr_t);

// As objcref's <objc/objcref.h> lays them out.
struct ClassInfo {
  bool realized;
  bool initialized;
  bool has_rwe;
  bool method_lists_are_array;
  uint32_t method_list_count;
  uint32_t parked_category_count;
  uint32_t cached_selector_count;
  Class first_subclass;
  Class next_sibling;
};
struct ObjectInfo {
  bool has_assoc;
  bool weakly_referenced;
  bool has_side_table_count;
  bool has_association_table;
  uintptr_t inline_count;
  uintptr_t side_table_count;
  size_t association_count;
};
struct SchedulerHooks {
  void (*switch_point)(const void* address, const char* what);
  void (*blocked)(const void* lock, const char* name);
  void (*acquired)(const void* lock);
  void (*released)(const void* lock);
  void** (*thread_slot)();
};

// clang-format off
#define OBJCFUZZ_API(X)                                                                  \
  X(class_createInstance, Id(Class, size_t))                                             \
  X(objc_constructInstance, Id(Class, void*))                                            \
  X(objc_destructInstance, void*(Id))                                                    \
  X(object_copy, Id(Id, size_t))                                                         \
  X(object_dispose, Id(Id))                                                              \
  X(object_getClass, Class(Id))                                                          \
  X(object_setClass, Class(Id, Class))                                                   \
  X(objc_retain, Id(Id))                                                                 \
  X(objc_release, void(Id))                                                              \
  X(objc_autorelease, Id(Id))                                                            \
  X(objc_storeStrong, void(Id*, Id))                                                     \
  X(objc_autoreleasePoolPush, void*())                                                   \
  X(objc_autoreleasePoolPop, void(void*))                                                \
  X(_objc_rootRetain, Id(Id))                                                            \
  X(_objc_rootRelease, void(Id))                                                         \
  X(_objc_rootRetainCount, uintptr_t(Id))                                                \
  X(_objc_rootAutorelease, Id(Id))                                                       \
  X(_objc_rootDealloc, void(Id))                                                         \
  X(objc_sync_enter, int(Id))                                                            \
  X(objc_sync_exit, int(Id))                                                             \
  X(objc_setAssociatedObject, void(Id, const void*, Id, uintptr_t))                      \
  X(objc_getAssociatedObject, Id(Id, const void*))                                       \
  X(objc_removeAssociatedObjects, void(Id))                                              \
  X(objc_initWeak, Id(Id*, Id))                                                          \
  X(objc_initWeakOrNil, Id(Id*, Id))                                                     \
  X(objc_storeWeak, Id(Id*, Id))                                                         \
  X(objc_storeWeakOrNil, Id(Id*, Id))                                                    \
  X(objc_loadWeak, Id(Id*))                                                              \
  X(objc_loadWeakRetained, Id(Id*))                                                      \
  X(objc_copyWeak, void(Id*, Id*))                                                       \
  X(objc_moveWeak, void(Id*, Id*))                                                       \
  X(objc_destroyWeak, void(Id*))                                                         \
  X(objc_getProperty, Id(Id, Sel, ptrdiff_t, Bool))                                      \
  X(objc_setProperty, void(Id, Sel, ptrdiff_t, Id, Bool, signed char))                   \
  X(objc_setProperty_atomic, void(Id, Sel, Id, ptrdiff_t))                               \
  X(objc_setProperty_nonatomic, void(Id, Sel, Id, ptrdiff_t))                            \
  X(objc_setProperty_atomic_copy, void(Id, Sel, Id, ptrdiff_t))                          \
  X(objc_setProperty_nonatomic_copy, void(Id, Sel, Id, ptrdiff_t))                       \
  X(objc_copyStruct, void(void*, const void*, ptrdiff_t, Bool, Bool))                    \
  X(sel_registerName, Sel(const char*))                                                  \
  X(sel_getName, const char*(Sel))                                                       \
  X(objc_msg_lookup, Imp(Id, Sel))                                                       \
  X(objc_msg_lookup_super, Imp(Super*, Sel))                                             \
  X(objc_msgSend, uintptr_t(Id, Sel))                                                    \
  X(objc_msgSendSuper, uintptr_t(Super*, Sel))                                           \
  X(objc_allocateClassPair, Class(Class, const char*, size_t))                           \
  X(objc_registerClassPair, void(Class))                                                 \
  X(objc_disposeClassPair, void(Class))                                                  \
  X(objc_duplicateClass, Class(Class, const char*, size_t))                              \
  X(objc_lookUpClass, Class(const char*))                                                \
  X(objc_opt_isKindOfClass, Bool(Id, Class))                                             \
  X(class_getName, const char*(Class))                                                   \
  X(class_getSuperclass, Class(Class))                                                   \
  X(class_setSuperclass, Class(Class, Class))                                            \
  X(class_isMetaClass, Bool(Class))                                                      \
  X(class_getInstanceSize, size_t(Class))                                                \
  X(class_addMethod, Bool(Class, Sel, Imp, const char*))                                 \
  X(class_replaceMethod, Imp(Class, Sel, Imp, const char*))                              \
  X(class_getMethodImplementation, Imp(Class, Sel))                                      \
  X(class_respondsToSelector, Bool(Class, Sel))                                          \
  X(class_getInstanceMethod, Method(Class, Sel))                                         \
  X(class_getClassMethod, Method(Class, Sel))                                            \
  X(class_copyMethodList, Method*(Class, unsigned*))                                     \
  X(method_getName, Sel(Method))                                                         \
  X(method_getImplementation, Imp(Method))                                               \
  X(method_setImplementation, Imp(Method, Imp))                                          \
  X(method_exchangeImplementations, void(Method, Method))                                \
  X(method_getTypeEncoding, const char*(Method))                                         \
  X(method_getNumberOfArguments, unsigned(Method))                                       \
  X(method_copyReturnType, char*(Method))                                                \
  X(method_copyArgumentType, char*(Method, unsigned))                                    \
  X(method_getReturnType, void(Method, char*, size_t))                                   \
  X(method_getArgumentType, void(Method, unsigned, char*, size_t))                       \
  X(objc_sizeof_type, int(const char*))                                                  \
  X(objc_alignof_type, int(const char*))                                                 \
  X(objc_skip_typespec, const char*(const char*))                                        \
  X(class_addIvar, Bool(Class, const char*, size_t, uint8_t, const char*))               \
  X(class_getInstanceVariable, Ivar(Class, const char*))                                 \
  X(class_copyIvarList, Ivar*(Class, unsigned*))                                         \
  X(ivar_getName, const char*(Ivar))                                                     \
  X(ivar_getOffset, ptrdiff_t(Ivar))                                                     \
  X(class_addProtocol, Bool(Class, Protocol))                                            \
  X(class_conformsToProtocol, Bool(Class, Protocol))                                     \
  X(class_copyProtocolList, Protocol*(Class, unsigned*))                                 \
  X(protocol_getName, const char*(Protocol))                                             \
  X(class_addProperty, Bool(Class, const char*, const void*, unsigned))                  \
  X(class_replaceProperty, void(Class, const char*, const void*, unsigned))              \
  X(class_getProperty, Property(Class, const char*))                                     \
  X(class_copyPropertyList, Property*(Class, unsigned*))                                 \
  X(property_getName, const char*(Property))                                             \
  X(property_copyAttributeValue, char*(Property, const char*))                           \
  X(objcref_setScheduler, void(const SchedulerHooks*))                                   \
  X(property_getAttributes, const char*(Property))                                       \
  X(property_copyAttributeList, PropertyAttribute*(Property, unsigned*))                 \
  X(objc_alloc_init, Id(Class))                                                          \
  X(objc_allocWithZone, Id(Class))                                                       \
  X(_objc_rootInit, Id(Id))                                                              \
  X(_objc_rootReleaseWasZero, bool(Id))                                                  \
  X(objc_retainAutorelease, Id(Id))                                                      \
  X(objc_autoreleaseReturnValue, Id(Id))                                                 \
  X(objc_retainAutoreleaseReturnValue, Id(Id))                                           \
  X(objc_retainAutoreleasedReturnValue, Id(Id))                                          \
  X(objc_unsafeClaimAutoreleasedReturnValue, Id(Id))                                     \
  X(objc_copyCppObjectAtomic, void(void*, const void*, void (*)(void*, const void*)))    \
  X(objc_setHook_setAssociatedObject, void(SetHook, SetHook*))                           \
  X(objc_enumerationMutation, void(Id))                                                  \
  X(objc_getClass, Class(const char*))                                                   \
  X(objc_getMetaClass, Class(const char*))                                               \
  X(objc_getRequiredClass, Class(const char*))                                           \
  X(objc_getClassList, int(Class*, int))                                                 \
  X(objc_copyClassList, Class*(unsigned*))                                               \
  X(object_getClassName, const char*(Id))                                                \
  X(object_isClass, Bool(Id))                                                            \
  X(object_getIndexedIvars, void*(Id))                                                   \
  X(object_getIvar, Id(Id, Ivar))                                                        \
  X(object_setIvar, void(Id, Ivar, Id))                                                  \
  X(object_getInstanceVariable, Ivar(Id, const char*, Id*))                              \
  X(object_setInstanceVariable, Ivar(Id, const char*, Id))                               \
  X(class_getVersion, int(Class))                                                        \
  X(class_setVersion, void(Class, int))                                                  \
  X(class_getClassVariable, Ivar(Class, const char*))                                    \
  X(class_getIvarLayout, const char*(Class))                                             \
  X(class_getWeakIvarLayout, const char*(Class))                                         \
  X(class_getMethodImplementation_stret, Imp(Class, Sel))                                \
  X(ivar_getTypeEncoding, const char*(Ivar))                                             \
  X(method_getDescription, MethodDescription*(Method))                                   \
  X(sel_getUid, Sel(const char*))                                                        \
  X(sel_isEqual, Bool(Sel, Sel))                                                         \
  X(objc_getProtocol, Protocol(const char*))                                             \
  X(objc_copyProtocolList, Protocol*(unsigned*))                                         \
  X(objc_allocateProtocol, Protocol(const char*))                                        \
  X(objc_registerProtocol, void(Protocol))                                               \
  X(protocol_isEqual, Bool(Protocol, Protocol))                                          \
  X(protocol_conformsToProtocol, Bool(Protocol, Protocol))                               \
  X(protocol_addProtocol, void(Protocol, Protocol))                                      \
  X(protocol_copyProtocolList, Protocol*(Protocol, unsigned*))                           \
  X(protocol_addProperty,                                                                \
    void(Protocol, const char*, const void*, unsigned, Bool, Bool))                      \
  X(protocol_getProperty, Property(Protocol, const char*, Bool, Bool))                   \
  X(protocol_copyPropertyList, Property*(Protocol, unsigned*))                           \
  X(protocol_addMethodDescription, void(Protocol, Sel, const char*, Bool, Bool))         \
  X(protocol_getMethodDescription, MethodDescription(Protocol, Sel, Bool, Bool))         \
  X(protocol_copyMethodDescriptionList,                                                  \
    MethodDescription*(Protocol, Bool, Bool, unsigned*))                                 \
  X(protocol_copyPropertyList2, Property*(Protocol, unsigned*, Bool, Bool))              \
  X(_objc_rootTryRetain, bool(Id))                                                       \
  X(_objc_rootIsDeallocating, bool(Id))                                                  \
  X(_objc_registerTaggedPointerClass, void(uintptr_t, Class))                            \
  X(_objc_empty_cache, void())                                                           \
  X(objc_setForwardHandler, void(Imp, Imp))                                              \
  X(objcref_loadImage, void(const void*))                                                \
  X(objcref_unloadImage, void(const void*))                                              \
  X(objcref_inspectClass, void(Class, void*))                                       \
  X(objcref_inspectObject, void(Id, void*))
// clang-format on

struct Api {
#define X(name, type) std::add_pointer_t<type> name = nullptr;
  OBJCFUZZ_API(X)
#undef X
};

}  // namespace objcfuzz
