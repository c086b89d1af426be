// What ends a process, or changes one for good, and so is tried in a child.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

static void store_dying_self(id self) {
  id variable = nil;
  objc_initWeak(&variable, self);
}

static void probe_object_errors(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  id object = class_createInstance(cls, 0);
  id tagged = (id)(void*)(uintptr_t)0x1b;
  switch (n % 4) {
    case 0:
      HOLDS(is_fatal(objc_setAssociatedObject(nil, &n, object, 0)));
      HOLDS(is_fatal(objc_setAssociatedObject(object, (void*)UINTPTR_MAX, object, 0)));
      break;
    case 1:
      HOLDS(is_fatal(object_setClass(object, Nil)) && is_fatal(object_setClass(tagged, cls)));
      break;
    case 2:
      HOLDS(is_fatal((define_method(cls, "dealloc", store_dying_self), objc_release(object))));
      HOLDS(is_fatal(objc_msg_lookup(object, 0)));
      break;
    default:
      _objc_registerTaggedPointerClass(5, cls), _objc_registerTaggedPointerClass(5, cls);
      HOLDS(is_fatal(_objc_registerTaggedPointerClass(5, base_class())));
      HOLDS(is_fatal(_objc_registerTaggedPointerClass(8, cls)));
      HOLDS((_objc_registerTaggedPointerClass(5, Nil), !object_getClass(tagged)));
  }
  objc_release(object);
  objc_disposeClassPair(cls);
}

static void probe_class_errors(int n) {
  Class cls = define_class(base_class(), "ProbeA"), heir = define_class(cls, "ProbeB");
  Class duplicate = objc_duplicateClass(cls, "ProbeC", 0);
  struct compiled_class unloaded;
  switch (n % 4) {
    case 0:
      HOLDS(is_fatal(class_setSuperclass(cls, heir)) &&
            is_fatal(class_setSuperclass(duplicate, heir)));
      break;
    case 1:
      HOLDS(is_fatal(class_setSuperclass(meta_class(heir), cls)) &&
            is_fatal(class_setSuperclass(heir, meta_class(cls))));
      break;
    case 2:
      HOLDS(is_fatal(class_getVersion(meta_class(declare_class(&unloaded, "ProbeD", cls)))));
      HOLDS(is_fatal(objc_getRequiredClass(0)));
      break;
    default:
      HOLDS(is_fatal((objc_setForwardHandler(0, 0), message((id)cls, "probe"))));
      HOLDS(is_fatal((objc_setForwardHandler(0, 0),
                      ((void (*)(void*, id, SEL))class_getMethodImplementation_stret(
                          cls, sel_registerName("probe")))(&n, (id)cls, 0))));
  }
  objc_disposeClassPair(duplicate), objc_disposeClassPair(heir), objc_disposeClassPair(cls);
}

static void probe_pool_errors(int n) {
  void* const outer = objc_autoreleasePoolPush();
  void* const closed = objc_autoreleasePoolPush();
  objc_autoreleasePoolPop(closed);
  if (n & 1) objc_autorelease(class_createInstance(base_class(), 0));
  HOLDS(is_fatal(objc_autoreleasePoolPop(n & 2 ? 0 : closed)));
  objc_autoreleasePoolPop(outer);
}

static bool swizzled_retain_runs(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  id object = objc_retain(class_createInstance(cls, 0));
  void* const method =
      class_getInstanceMethod(base_class(), sel_registerName(n & 1 ? "release" : "retain"));
  tallied = 0;
  method_setImplementation(method, (IMP)tally_retain);
  objc_retain(object), objc_release(object);
  return tallied == 1;
}

static void probe_swizzled_root(int n) { HOLDS(holds_in_child(swizzled_retain_runs(n))); }

static void* autorelease_and_end(void* object) {
  for (int i = 0; i < 200; i++) objc_autorelease(objc_retain((id)object));
  return 0;
}

static bool pool_drains_at_thread_exit(void) {
  id object = class_createInstance(base_class(), 0);
  pthread_t thread;
  if (pthread_create(&thread, 0, autorelease_and_end, (void*)object) != 0) abort();
  pthread_join(thread, 0);
  return _objc_rootRetainCount(object) == 1;
}

static int monitor_stage;

static void* contend_for_monitor(void* object) {
  const bool is_refused = objc_sync_exit((id)object) == -1;
  __atomic_store_n(&monitor_stage, 1, __ATOMIC_SEQ_CST);
  objc_sync_enter((id)object);
  const bool has_waited = __atomic_load_n(&monitor_stage, __ATOMIC_SEQ_CST) == 2;
  return is_refused && has_waited && objc_sync_exit((id)object) == 0 ? object : 0;
}

static bool monitor_keeps_others_out(void) {
  id object = class_createInstance(base_class(), 0);
  pthread_t thread;
  void* result = 0;
  objc_sync_enter(object);
  if (pthread_create(&thread, 0, contend_for_monitor, (void*)object) != 0) abort();
  do usleep(200);
  while (__atomic_load_n(&monitor_stage, __ATOMIC_SEQ_CST) == 0);
  __atomic_store_n(&monitor_stage, 2, __ATOMIC_SEQ_CST);
  objc_sync_exit(object);
  pthread_join(thread, &result);
  return result != 0;
}

static void probe_second_thread(int n) {
  if (n & 1) HOLDS(holds_in_child(pool_drains_at_thread_exit()));
  if (!(n & 1)) HOLDS(holds_in_child(monitor_keeps_others_out()));
}

// NOLINTEND(modernize-use-nullptr)
