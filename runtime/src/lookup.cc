#include "lookup.h"

#include <objc/message.h>
#include <objc/objc-abi.h>

#include "initialize.h"
#include "traits.h"

namespace objcref {
namespace {

enum class OnMiss { kReturnNull, kRecord };

Method SearchAndCache(Class cls, SEL selector, OnMiss on_miss) {
  const RuntimeGuard guard;
  RealizeLocked(cls);
  Method method = FindMethodLocked(cls, selector);
  if (!method && on_miss == OnMiss::kRecord) method = MissLocked(selector);
  // A hit skips the +initialize check, so other threads must find nothing until it has finished.
  if (method && IsInitialized(cls)) FillCacheLocked(cls, method);
  return method;
}

void AskResolver(Class target, const char* resolver, SEL selector) {
  Class cls = target->metaclass();
  if (FindMethod(cls, Selector(resolver))) SendAs<BOOL>(cls, target, resolver, selector);
}

Method SearchAndResolve(Class cls, SEL selector, id receiver) {
  if (Method method = SearchAndCache(cls, selector, OnMiss::kReturnNull)) return method;
  if (cls->IsMeta()) {
    AskResolver(InstanceClass(cls, receiver), kResolveClassMethod, selector);
    if (Method method = SearchAndCache(cls, selector, OnMiss::kReturnNull)) return method;
  }
  AskResolver(cls, kResolveInstanceMethod, selector);
  return SearchAndCache(cls, selector, OnMiss::kRecord);
}

[[noreturn]] void UnrecognizedWithStructReturn(void*, id receiver, SEL selector) {
  UnrecognizedSelector(receiver, selector);
}

id ReturnNil(id, SEL) { return nil; }

}  // namespace

Method LookUpUncached(Class cls, SEL selector, id receiver) {
  if (!selector) Fatal("a null selector was sent to an object of class %s", cls->name());
  Initialize(cls, receiver);
  return SearchAndResolve(cls, selector, receiver);
}

IMP ImpUncached(Class cls, SEL selector, id receiver) {
  LookUpUncached(cls, selector, receiver);
  // Only under the lock do a method and its IMP surely belong to one moment.
  const RuntimeGuard guard;
  Method method = FindCached(cls, selector);
  if (!method) method = FindMethodLocked(cls, selector);
  return method ? method->imp : _objc_msgForward;
}

Method FindMethod(Class cls, SEL selector) {
  const RuntimeGuard guard;
  RealizeLocked(cls);
  return FindMethodLocked(cls, selector);
}

}  // namespace objcref

using namespace objcref;

// For msg_send.S.
extern "C" {
void* objcref_forward_handler = reinterpret_cast<void*>(UnrecognizedSelector);
void* objcref_forward_handler_stret = reinterpret_cast<void*>(UnrecognizedWithStructReturn);

// A null class stands for the receiver's.
IMP objcref_lookUpForSend(id receiver, SEL selector, Class cls) {
  return ImpFor(cls ? cls : ReceiverClass(receiver), selector, receiver);
}
}

void objc_setForwardHandler(void* handler, void* struct_return_handler) {
  AtomicStore(objcref_forward_handler,
              handler ? handler : reinterpret_cast<void*>(UnrecognizedSelector));
  AtomicStore(objcref_forward_handler_stret,
              struct_return_handler ? struct_return_handler
                                    : reinterpret_cast<void*>(UnrecognizedWithStructReturn));
}

IMP objc_msg_lookup(id receiver, SEL selector) {
  if (!receiver) return reinterpret_cast<IMP>(ReturnNil);
  return ImpFor(ReceiverClass(receiver), selector, receiver);
}

IMP objc_msg_lookup_super(objc_super* super, SEL selector) {
  if (!super->receiver) return reinterpret_cast<IMP>(ReturnNil);
  return ImpFor(super->super_class, selector, super->receiver);
}

IMP class_getMethodImplementation(Class cls, SEL selector) {
  if (!cls || !selector) return nullptr;
  return ImpFor(cls, selector, nil);
}

IMP class_getMethodImplementation_stret(Class cls, SEL selector) {
  const IMP imp = class_getMethodImplementation(cls, selector);
  return imp == _objc_msgForward ? _objc_msgForward_stret : imp;
}

Method class_getInstanceMethod(Class cls, SEL selector) {
  if (!cls || !selector) return nullptr;
  Method method = FindCached(cls, selector);
  if (!method || IsMiss(method)) method = SearchAndResolve(cls, selector, nil);
  return IsMiss(method) ? nullptr : method;
}

Method class_getClassMethod(Class cls, SEL selector) {
  return cls ? class_getInstanceMethod(MetaSide(cls), selector) : nullptr;
}

BOOL class_respondsToSelector(Class cls, SEL selector) {
  if (!cls || !selector) return NO;
  Method method = FindCached(cls, selector);
  return ToBool(!IsMiss(method ? method : SearchAndResolve(cls, selector, nil)));
}

BOOL objc_opt_isKindOfClass(id object, Class cls) {
  if (!object) return NO;
  Class start = ReceiverClass(object);
  const bool needs_message =
      (Traits(start) & (kOverridesClass | kOverridesIsKindOfClass)) || !IsInitialized(start);
  // A root class of the user's own may not have the method at all.
  if (needs_message && FindMethod(start, Selector(kIsKindOfClass))) {
    return SendAs<BOOL>(start, object, kIsKindOfClass, cls);
  }
  while (start && start != cls) start = AtomicLoad(start->superclass);
  return ToBool(start != nullptr);
}

id objc_alloc(Class cls) { return Send(cls, kAlloc); }

id objc_allocWithZone(Class cls) { return Send(cls, kAllocWithZone, static_cast<void*>(nullptr)); }

id objc_alloc_init(Class cls) { return Send(objc_alloc(cls), kInit); }

void objc_enumerationMutation(id collection) {
  Fatal("an instance of %s was changed while being enumerated", object_getClassName(collection));
}
