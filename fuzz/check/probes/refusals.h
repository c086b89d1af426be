// Calls that are out of place or out of range, and must be refused without harm.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

static void probe_class_refusals(int n) {
  Class first = objc_allocateClassPair(base_class(), "ProbeA", 0);
  Class second = objc_allocateClassPair(base_class(), "ProbeA", 0);
  const size_t too_many = (size_t)UINT32_MAX + 1;
  HOLDS(!objc_allocateClassPair(first, "ProbeB", 0));
  HOLDS(!objc_allocateClassPair(meta_class(base_class()), "ProbeB", 0));
  HOLDS(!objc_allocateClassPair(base_class(), "ProbeB", too_many));
  HOLDS(!warns(objc_registerClassPair(first)) && warns(objc_registerClassPair(first)));
  HOLDS(!objc_duplicateClass(meta_class(first), "ProbeB", 0) &&
        !objc_duplicateClass(first, "ProbeB", too_many));
  HOLDS(second && !warns(objc_registerClassPair(second)) && objc_lookUpClass("ProbeA") == first);
  HOLDS(warns(objc_disposeClassPair(meta_class(first))) &&
        warns(objc_disposeClassPair(base_class())));
  objc_disposeClassPair(second);
  HOLDS(objc_lookUpClass("ProbeA") == first);
  // Its subclasses are left without a superclass.
  Class heirs[2] = {define_class(first, "ProbeB"), define_class(first, "ProbeC")};
  define_method(first, "probe", return_one);
  HOLDS(message((id)heirs[0], "hash") && has_method(heirs[0], "probe"));
  objc_disposeClassPair(first);
  HOLDS(!class_getSuperclass(heirs[n % 2]) && !class_getSuperclass(meta_class(heirs[n % 2])));
  HOLDS(!has_method(heirs[0], "probe") && !has_method(meta_class(heirs[0]), "hash"));
  objc_disposeClassPair(heirs[n % 2]);
  objc_disposeClassPair(heirs[1 - n % 2]);
}

static void probe_ivar_refusals(int n) {
  Class cls = objc_allocateClassPair(Nil, "ProbeA", 0);
  unsigned count = 0;
  HOLDS(!class_addIvar(cls, "i1", (size_t)INT32_MAX + 1, 0, "?") &&
        !class_addIvar(cls, "i1", SIZE_MAX, 0, "?"));
  HOLDS(!class_addIvar(cls, "i1", 1, 31, "c") && !class_addIvar(cls, "i1", INT32_MAX - 7, 0, "?"));
  for (int i = 0; i <= n % 8; i++) HOLDS(class_addIvar(cls, i % 2 ? "" : 0, 1, 0, "c"));
  HOLDS(class_addIvar(cls, "i1", 1, 30, 0) && class_addIvar(cls, "i2", (1 << 30) - 2, 0, "?"));
  void* const ivar = class_getInstanceVariable(cls, "i1");
  HOLDS(ivar_getOffset(ivar) == 1 << 30 && same_text(ivar_getTypeEncoding(ivar), ""));
  HOLDS(!class_getInstanceVariable(cls, ""));
  HOLDS(is_listed(class_copyIvarList(cls, &count)) && count == n % 8 + 3U);
  objc_disposeClassPair(cls);
}

// A protocol lasts as long as the process, so these two are made once.
static void* unfinished_protocol;

static void* finished_protocol;

static void make_probe_protocols(void) {
  const struct attribute_pair type = {"T", "i"};
  unfinished_protocol = objc_allocateProtocol("ProbeUnfinished");
  finished_protocol = objc_allocateProtocol("ProbeFinished");
  protocol_addMethodDescription(finished_protocol, sel_registerName("probe"), 0, 1, 1);
  protocol_addProperty(finished_protocol, "p1", &type, 1, 1, 0);
  protocol_addProperty(finished_protocol, "p2", &type, 1, 0, 1);
  objc_registerProtocol(finished_protocol);
}

static void probe_protocol_refusals(int n) {
  if (!finished_protocol) make_probe_protocols();
  void* const done = finished_protocol;
  struct protocol_record other = {0, "ProbeP"};
  const struct attribute_pair type = {"T", "i"};
  SEL late = sel_registerName("probeLate");
  const BOOL instance = (BOOL)(n % 2);
  HOLDS(!objc_getProtocol("ProbeUnfinished") && warns(objc_registerProtocol(done)));
  HOLDS(warns(protocol_addProtocol(unfinished_protocol, unfinished_protocol)));
  HOLDS(warns(protocol_addProtocol(done, &other)) && !protocol_conformsToProtocol(done, &other));
  HOLDS(!is_listed(protocol_copyProtocolList(unfinished_protocol, 0)));
  HOLDS(warns(protocol_addMethodDescription(done, late, "", 1, instance)));
  HOLDS(!protocol_getMethodDescription(done, late, 1, instance).name);
  HOLDS(same_text(protocol_getMethodDescription(done, sel_registerName("probe"), 1, 1).types, ""));
  HOLDS(warns(protocol_addProperty(done, "p3", &type, 1, 1, instance)));
  HOLDS(!protocol_getProperty(done, "p3", 1, instance) && !protocol_getProperty(done, "p2", 1, 1));
  HOLDS(protocol_getProperty(done, "p1", 1, 0) && !protocol_getProperty(done, "p1", 1, 1));
  HOLDS(!protocol_getProperty(done, "p1", 0, 0) && !protocol_getProperty(done, 0, 1, 0));
  HOLDS(is_listed(protocol_copyPropertyList2(done, 0, 1, 0)) &&
        !protocol_copyPropertyList2(done, 0, 0, 0));
}

static void probe_attribute_refusals(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  const struct attribute_pair odd[] = {{0, "x"}, {"", "x"}, {"G", 0}};
  const struct attribute_pair given[] = {odd[n % 3], {"T", "i"}, {"Tail", ""}, {"T", "c"}};
  unsigned count = 0;
  class_addProperty(cls, "p1", given, 4);
  class_addProperty(cls, "p2", odd, 3);
  void* const property = class_getProperty(cls, "p1");
  HOLDS(same_text(property_getAttributes(property), "Ti,\"Tail\",Tc"));
  HOLDS(!property_copyAttributeValue(property, 0) && !property_copyAttributeValue(property, "Ta"));
  HOLDS(same_copy(property_copyAttributeValue(property, "T"), "i"));
  HOLDS(same_copy(property_copyAttributeValue(property, "Tail"), ""));
  HOLDS(!property_copyAttributeList(class_getProperty(cls, "p2"), 0));
  struct attribute_pair* list =
      (struct attribute_pair*)property_copyAttributeList(property, &count);
  HOLDS(count == 3 && same_text(list[2].value, "c") && !list[3].name && !list[3].value);
  free(list);
  objc_disposeClassPair(cls);
}

static void probe_monitor_refusals(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  long memory[2] = {0, 0};
  id object = objc_constructInstance(cls, memory);
  HOLDS(objc_sync_exit(object) == -1);
  for (int i = 0; i <= n % 3; i++) objc_sync_enter(object);
  // The lock goes with its object.
  objc_destructInstance(object);
  HOLDS(objc_sync_exit(objc_constructInstance(cls, memory)) == -1);
  objc_destructInstance(object);
  objc_disposeClassPair(cls);
}

// NOLINTEND(modernize-use-nullptr)
