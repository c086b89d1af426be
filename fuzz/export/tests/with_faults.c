// objcref with the one fault that the environment variable FAULT names, or with none. A program
// built against it can so be run on both a faulty runtime and a correct one.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <objc/message.h>
#include <objc/objcref.h>
#include <objc/runtime.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

id objc_retain(id object);
void objc_release(id object);

static bool Has(const char* fault) {
  const char* chosen = getenv("FAULT");
  return chosen && strcmp(chosen, fault) == 0;
}

static void Send(void* receiver, const char* name) {
  ((void (*)(id, SEL))(void (*)(void))objc_msgSend)(receiver, sel_registerName(name));
}

void objc_setAssociatedObject(id owner, const void* key, id value, objc_AssociationPolicy policy) {
  if (Has("set leaks")) objc_retain(value);
  if (Has("set releases first") && value) REAL(objc_setAssociatedObject)(owner, key, nil, policy);
  REAL(objc_setAssociatedObject)(owner, key, value, policy);
  if (Has("set copies twice")) REAL(objc_setAssociatedObject)(owner, key, value, policy);
}

id objc_getAssociatedObject(id owner, const void* key) {
  id value = REAL(objc_getAssociatedObject)(owner, key);
  if (Has("get releases")) objc_release(value);
  return Has("get gives nil") ? nil : value;
}

void objc_removeAssociatedObjects(id owner) {
  if (Has("remove_all crashes")) abort();
  while (Has("remove_all hangs")) pause();
  REAL(objc_removeAssociatedObjects)(owner);
}

id objc_storeWeak(id* variable, id value);
id objc_storeWeak(id* variable, id value) {
  if (Has("weak ignores nil") && !value) return nil;
  return REAL(objc_storeWeak)(variable, value);
}

void objc_destroyWeak(id* variable);
void objc_destroyWeak(id* variable) {
  static id* previous;
  if (Has("weak writes late") && previous && previous != variable) *previous = nil;
  previous = variable;
  REAL(objc_destroyWeak)(variable);
}

id class_createInstance(Class cls, size_t extra_bytes) {
  id object = REAL(class_createInstance)(cls, extra_bytes);
  if (Has("new initializes")) Send(cls, "self");
  const SEL construct = sel_registerName(".cxx_construct");
  if (Has("new constructs twice") && class_getInstanceMethod(cls, construct)) {
    ((id(*)(id, SEL))(void (*)(void))class_getMethodImplementation(cls, construct))(object,
                                                                                    construct);
  }
  return object;
}

Method* class_copyMethodList(Class cls, unsigned* count) {
  Method* methods = REAL(class_copyMethodList)(cls, count);
  if (Has("list is short") && *count > 1) methods[--*count] = NULL;
  if (Has("list has no end") && methods) methods[*count] = methods[0];
  return methods;
}

ptrdiff_t ivar_getOffset(Ivar ivar) { return REAL(ivar_getOffset)(ivar) + Has("ivar is off"); }

void objcref_inspectClass(Class cls, struct objcref_class_info* info) {
  REAL(objcref_inspectClass)(cls, info);
  info->has_rwe ^= Has("rwe is wrong");
}

static void Reverse(struct objcref_section section) {
  for (; section.end - section.begin > 1; ++section.begin) {
    void* last = *--section.end;
    *section.end = *section.begin;
    *section.begin = last;
  }
}

void objcref_loadImage(const struct objcref_image* image) {
  struct objcref_section* loads = (struct objcref_section*)&image->nonlazy_categories;
  if (Has("loads run backwards")) Reverse(*loads);
  if (Has("a load is missed") && loads->begin != loads->end) --loads->end;
  if (Has("first category wins")) Reverse(image->categories);
  REAL(objcref_loadImage)(image);
}
