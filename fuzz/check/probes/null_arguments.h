// Each call that takes a null, with one null at a time.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

static void probe_null_class(int n) {
  SEL selector = sel_registerName("probe");
  Class cls =
      n % 2 ? define_class(base_class(), "ProbeA") : objc_allocateClassPair(Nil, "ProbeA", 0);
  const struct attribute_pair type = {"T", "i"};
  unsigned count = 1;
  HOLDS(!objc_lookUpClass(0) && !objc_getClass(0) && !objc_getMetaClass(0));
  HOLDS(!objc_getMetaClass("ProbeMissing"));
  HOLDS(!class_isMetaClass(Nil) && !class_getSuperclass(Nil) && !class_getInstanceSize(Nil));
  HOLDS((class_setVersion(Nil, n), class_getVersion(Nil) == 0));
  HOLDS(!objc_allocateClassPair(base_class(), 0, 0));
  HOLDS(!objc_duplicateClass(Nil, "ProbeB", 0) && !objc_duplicateClass(cls, 0, 0));
  HOLDS(!class_setSuperclass(Nil, cls) && !class_setSuperclass(cls, Nil));
  HOLDS(!warns(objc_registerClassPair(Nil)) && !warns(objc_disposeClassPair(Nil)));
  HOLDS(!class_addMethod(Nil, selector, (IMP)return_one, "") &&
        !class_addMethod(cls, 0, (IMP)return_one, ""));
  HOLDS(!class_replaceMethod(Nil, selector, (IMP)return_one, ""));
  HOLDS(!class_replaceMethod(cls, 0, (IMP)return_one, "") &&
        !is_listed(class_copyMethodList(cls, 0)));
  HOLDS(!class_getMethodImplementation(cls, 0) && !class_getInstanceMethod(cls, 0));
  HOLDS(!class_respondsToSelector(cls, 0) && !class_getClassMethod(Nil, selector));
  HOLDS(!class_addIvar(Nil, "i1", 4, 2, "i") && !class_getClassVariable(Nil, "i1"));
  HOLDS(!class_getInstanceVariable(Nil, "isa") && !class_getInstanceVariable(base_class(), 0));
  HOLDS(!class_copyIvarList(Nil, &count) && count == 0);
  HOLDS(!class_getIvarLayout(Nil) && !class_getWeakIvarLayout(Nil));
  HOLDS(!class_addProperty(Nil, "p1", &type, 1) && !class_addProperty(cls, 0, &type, 1));
  class_replaceProperty(Nil, "p1", &type, 1);
  class_replaceProperty(cls, 0, &type, 1);
  HOLDS(!is_listed(class_copyPropertyList(cls, 0)) && !class_copyPropertyList(Nil, 0));
  class_addProperty(cls, "p1", &type, 1);
  HOLDS(!class_getProperty(Nil, "p1") && !class_getProperty(cls, 0));
  HOLDS(objc_getClassList(0, n) == objc_getClassList(0, 0) && is_listed(objc_copyClassList(0)));
  HOLDS(!class_info(Nil).realized);
  objc_disposeClassPair(cls);
}

static void probe_null_object(int n) {
  Class cls = base_class();
  id object = class_createInstance(cls, 0);
  // A tagged pointer has no memory either.
  id none = n % 2 ? nil : (id)(void*)(uintptr_t)0x1b;
  void* const isa = class_getInstanceVariable(cls, "isa");
  id found = object;
  long memory[2] = {0, 0};
  HOLDS(!class_createInstance(Nil, 0) && !class_createInstance(cls, SIZE_MAX));
  HOLDS(!objc_constructInstance(Nil, memory) && !objc_constructInstance(cls, 0));
  HOLDS(object_copy(none, 0) == none && !object_copy(object, SIZE_MAX));
  HOLDS(object_copy((id)cls, 0) == (id)cls);
  HOLDS(objc_destructInstance(none) == (void*)none && !object_dispose(none));
  HOLDS(!object_getClass(nil) && !object_setClass(nil, cls) && !object_isClass(nil));
  HOLDS(same_text(object_getClassName(nil), "nil") && !object_getIndexedIvars(none));
  HOLDS(!object_getIvar(none, isa) && !object_getIvar(object, 0));
  object_setIvar(none, isa, object);
  object_setIvar(object, 0, object);
  HOLDS(!object_getInstanceVariable(none, "isa", &found) && !found);
  HOLDS(!object_getInstanceVariable(object, "none", 0) &&
        !object_setInstanceVariable(none, "isa", nil));
  HOLDS(_objc_rootRetain(none) == none && _objc_rootTryRetain(none) &&
        !_objc_rootIsDeallocating(none));
  HOLDS(_objc_rootRetainCount(nil) == 0 && (unsigned)_objc_rootRetainCount((id)cls) == ~0U);
  HOLDS(!_objc_rootReleaseWasZero(none) && _objc_rootAutorelease(none) == none);
  _objc_rootRelease(none);
  HOLDS(!objc_alloc_init(Nil) && !objc_allocWithZone(Nil) && message(nil, "hash") == 0);
  void* super_of_nil[] = {nil, (void*)cls};
  SEL hash = sel_registerName("hash");
  HOLDS(((long (*)(id, SEL))objc_msg_lookup_super((struct objc_super*)(void*)super_of_nil, hash))(
            nil, hash) == 0);
  HOLDS(!object_info(nil).has_assoc && object_info(none).inline_count == 0);
  HOLDS(object_info((id)cls).inline_count == 0 && !object_info((id)cls).weakly_referenced);
  objc_release(object);
}

static void probe_null_member(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  SEL selector = sel_registerName("hash");
  const IMP forward = class_getMethodImplementation(cls, sel_registerName("probe"));
  unsigned count = 1;
  HOLDS(!sel_registerName(0) && same_text(sel_getName(0), "<null selector>"));
  HOLDS(!method_getName(0) && !method_getTypeEncoding(0) && !method_getImplementation(0));
  HOLDS(!ivar_getName(0) && !ivar_getTypeEncoding(0) && ivar_getOffset(0) == 0);
  HOLDS(!property_getName(0) && !property_getAttributes(0) && !property_copyAttributeValue(0, "T"));
  HOLDS(!property_copyAttributeList(0, &count) && count == 0);
  HOLDS(objc_sizeof_type(0) == 0 && objc_alignof_type(0) == 0 && !objc_skip_typespec(0));
  // A method with no function hides the inherited one.
  HOLDS(n % 2 ? class_addMethod(cls, selector, 0, 0) : !class_replaceMethod(cls, selector, 0, 0));
  void* const method = class_getInstanceMethod(cls, selector);
  HOLDS(class_getMethodImplementation(cls, selector) == forward);
  HOLDS(same_text(method_getTypeEncoding(method), "") &&
        same_copy(method_copyReturnType(method), ""));
  HOLDS(method_getNumberOfArguments(method) == 0 && !method_copyArgumentType(method, 0));
  method_getReturnType(method, 0, n);
  HOLDS(!method_setImplementation(0, (IMP)return_one) && !method_setImplementation(method, 0));
  HOLDS(method_getImplementation(method) == forward);
  objc_disposeClassPair(cls);
}

static void probe_null_protocol(int n) {
  struct protocol_record record = {0, "ProbeP"};
  void* const protocol = &record;
  Class cls = define_class(base_class(), "ProbeA");
  SEL selector = sel_registerName("probe");
  const struct attribute_pair type = {"T", "i"};
  const BOOL instance = (BOOL)(n % 2);
  HOLDS(!objc_getProtocol(0) && !objc_allocateProtocol(0) && same_text(protocol_getName(0), "nil"));
  HOLDS(!class_addProtocol(Nil, protocol) && !class_addProtocol(cls, 0));
  HOLDS(!class_copyProtocolList(Nil, 0) && !is_listed(class_copyProtocolList(cls, 0)));
  HOLDS(class_addProtocol(cls, protocol) && is_listed(class_copyProtocolList(cls, 0)));
  HOLDS(!class_conformsToProtocol(Nil, protocol) && !class_conformsToProtocol(cls, 0));
  HOLDS(protocol_isEqual(0, 0) && !protocol_isEqual(protocol, 0) && !protocol_isEqual(0, protocol));
  HOLDS(!protocol_conformsToProtocol(0, protocol) && !protocol_conformsToProtocol(protocol, 0));
  HOLDS(!warns(objc_registerProtocol(0)) && !warns(protocol_addProtocol(0, protocol)));
  HOLDS(!warns(protocol_addProtocol(protocol, 0)));
  HOLDS(!warns(protocol_addMethodDescription(0, selector, "", 1, instance)));
  HOLDS(!warns(protocol_addProperty(0, "p1", &type, 1, 1, instance)));
  HOLDS(!warns(protocol_addProperty(protocol, 0, &type, 1, 1, instance)));
  HOLDS(!protocol_getMethodDescription(0, selector, 1, instance).name);
  HOLDS(!protocol_copyMethodDescriptionList(0, 1, instance, 0) && !protocol_copyProtocolList(0, 0));
  HOLDS(!protocol_getProperty(0, "p1", 1, instance) && !protocol_copyPropertyList(0, 0));
  objc_disposeClassPair(cls);
}

// NOLINTEND(modernize-use-nullptr)
