// Images with the records that scripts do not make, and unloading in any order.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

static void probe_missing_classes(int n) {
  struct compiled_class present, orphan, heir, namesake;
  struct method_list loads[3] = {{0}, {0}, {0}};
  struct category_record addition = {"Probe", Nil, 0, with_method(&loads[2], "load", (IMP)tally)};
  struct small_image image = EMPTY_IMAGE, again = EMPTY_IMAGE;
  Class cls = declare_class(&present, "ProbeA", n % 2 ? base_class() : Nil);
  Class missing = declare_class(&orphan, "ProbeB", base_class());
  Class below = declare_class(&heir, "ProbeC", missing);
  // What a weakly linked superclass leaves behind.
  orphan.cls.superclass = orphan.meta.superclass = 0;
  present.meta_data.methods = with_method(&loads[0], "load", (IMP)tally);
  heir.meta_data.methods = with_method(&loads[1], "load", (IMP)tally);
  addition.cls = n & 2 ? below : Nil;
  add_record(&image, CLASSES, (void*)cls), add_record(&image, LOADED_CLASSES, (void*)cls);
  add_record(&image, CLASSES, (void*)below), add_record(&image, LOADED_CLASSES, (void*)below);
  add_record(&image, CLASSES, (void*)missing);
  add_record(&image, CATEGORIES, &addition), add_record(&image, LOADED_CATEGORIES, &addition);
  char name[] = "probe";
  void** const selector = add_record(&image, SELECTOR_REFS, name);
  void** const references = add_record(&image, CLASS_REFS, (void*)cls);
  add_record(&image, CLASS_REFS, (void*)below), add_record(&image, CLASS_REFS, 0);
  tallied = 0;
  objcref_loadImage(&image);
  HOLDS(tallied == 1 && objc_lookUpClass("ProbeA") == cls &&
        has_method(meta_class(cls), "initialize"));
  HOLDS(!objc_lookUpClass("ProbeB") && !objc_lookUpClass("ProbeC"));
  HOLDS(class_info(meta_class(below)).parked_category_count == 0);
  HOLDS(references[0] == (void*)cls && !references[1] &&
        *selector == (void*)sel_registerName("probe"));
  add_record(&again, CLASSES, (void*)declare_class(&namesake, "ProbeA", base_class()));
  objcref_loadImage(&again);
  HOLDS(objc_lookUpClass("ProbeA") == cls);
  objcref_unloadImage(&again);
  HOLDS(objc_lookUpClass("ProbeA") == cls);
  objcref_unloadImage(&image);
}

static struct small_image* unloaded_by_load;

static void load_and_unload(void) {
  objcref_loadImage(unloaded_by_load);
  objcref_unloadImage(unloaded_by_load);
}

// An image that goes before its turn comes is not sent +load, and the others still are.
static void probe_cancelled_loads(int n) {
  struct compiled_class outer, later, inner;
  struct method_list loads[4] = {{0}, {0}, {0}, {0}};
  struct small_image image = EMPTY_IMAGE, cancelled = EMPTY_IMAGE;
  Class classes[] = {declare_class(&outer, "ProbeA", base_class()),
                     declare_class(&later, "ProbeB", base_class()),
                     declare_class(&inner, "ProbeC", base_class())};
  struct category_record addition = {"Probe", classes[n % 3], 0,
                                     with_method(&loads[3], "load", (IMP)tally)};
  outer.meta_data.methods = with_method(&loads[0], "load", (IMP)load_and_unload);
  later.meta_data.methods = with_method(&loads[1], "load", (IMP)tally);
  inner.meta_data.methods = with_method(&loads[2], "load", (IMP)tally);
  for (int i = 0; i < 3; i++) {
    add_record(i < 2 ? &image : &cancelled, CLASSES, (void*)classes[i]);
    add_record(i < 2 ? &image : &cancelled, LOADED_CLASSES, (void*)classes[i]);
  }
  add_record(&cancelled, CATEGORIES, &addition),
      add_record(&cancelled, LOADED_CATEGORIES, &addition);
  unloaded_by_load = &cancelled;
  tallied = 0;
  objcref_loadImage(&image);
  HOLDS(tallied == 1);
  objcref_unloadImage(&image);
}

// The bits of `n` say whether the class is realized first, which of two goes, and whether the
// class has so many lists that it may keep an index of them.
static void probe_unloaded_categories(int n) {
  struct compiled_class record;
  struct protocol_record protocols[2] = {{0, "ProbeP"}, {0, "ProbeQ"}};
  struct method_list methods[2] = {{0}, {0}};
  struct property_list properties[2] = {{16, 1, {{"p1", "Ti"}}}, {16, 1, {{"p2", "Ti"}}}};
  struct protocol_list adopted[2] = {{1, {&protocols[0]}}, {1, {&protocols[1]}}};
  struct category_record categories[2];
  struct small_image images[3] = {EMPTY_IMAGE, EMPTY_IMAGE, EMPTY_IMAGE};
  Class cls = declare_class(&record, "ProbeA", base_class());
  add_record(&images[2], CLASSES, (void*)cls);
  objcref_loadImage(&images[2]);
  for (int i = 0; i < 2; i++) {
    const struct category_record addition = {"Probe", cls,         &methods[i],
                                             0,       &adopted[i], &properties[i]};
    categories[i] = addition;
    with_method(&methods[i], "probe", i ? (IMP)return_two : (IMP)return_one);
    add_record(&images[i], CATEGORIES, &categories[i]);
    objcref_loadImage(&images[i]);
  }
  for (char name[] = "probe0"; n & 4 && name[5] < '0' + 40; name[5]++)
    define_method(cls, name, tally);
  if (n & 1)
    HOLDS(class_getMethodImplementation(cls, sel_registerName("probe")) == (IMP)return_two);
  const int gone = n >> 1 & 1, kept = 1 - gone;
  objcref_unloadImage(&images[gone]);
  HOLDS(class_getMethodImplementation(cls, sel_registerName("probe")) ==
        methods[kept].entries[0].function);
  HOLDS(!class_getProperty(cls, gone ? "p2" : "p1") && class_getProperty(cls, kept ? "p2" : "p1"));
  HOLDS(!class_conformsToProtocol(cls, &protocols[gone]) &&
        class_conformsToProtocol(cls, &protocols[kept]));
  objcref_unloadImage(&images[kept]);
  HOLDS(!has_method(cls, "probe"));
  objcref_unloadImage(&images[2]);
}

static Class cared_for;

static id parting_gift;

static void associate_in_dealloc(id self) {
  objc_setAssociatedObject((id)meta_class(cared_for), &cared_for, parting_gift, 1);
  objc_setAssociatedObject((id)cared_for, &cared_for, parting_gift, 1);
  object_dispose(self);
}

// Nothing that points at a class outlasts it, and an image can be loaded again.
static void probe_departed_class(int n) {
  struct compiled_class record;
  struct small_image image = EMPTY_IMAGE;
  Class giver = define_class(base_class(), "ProbeB");
  define_method(giver, "dealloc", associate_in_dealloc);
  parting_gift = class_createInstance(base_class(), 0);
  add_record(&image, CLASSES, (void*)declare_class(&record, "ProbeA", base_class()));
  for (int round = 0; round < 2; round++) {
    if (n & 1) objcref_loadImage(&image);
    cared_for = n & 1 ? objc_lookUpClass("ProbeA") : define_class(base_class(), "ProbeA");
    HOLDS(cared_for && !class_info(cared_for).initialized && !has_method(cared_for, "probe"));
    id side = n & 2 ? (id)meta_class(cared_for) : (id)cared_for;
    id value = class_createInstance(giver, 0), variable = nil;
    define_method(cared_for, "probe", return_one);
    HOLDS(message((id)cared_for, "hash") && has_method(cared_for, "probe"));
    objc_setAssociatedObject(side, &side, value, 1);
    objc_release(value);
    objc_initWeak(&variable, side);
    objc_sync_enter(side);
    _objc_registerTaggedPointerClass(5, cared_for);
    n & 1 ? objcref_unloadImage(&image) : objc_disposeClassPair(cared_for);
    HOLDS(!objc_lookUpClass("ProbeA") && _objc_rootRetainCount(parting_gift) == 1 && !variable);
    HOLDS(!object_getClass((id)(void*)(uintptr_t)0x1b));
    if (n & 1) HOLDS(objc_sync_exit(side) == -1);
    objc_destroyWeak(&variable);
  }
  objc_release(parting_gift);
  objc_disposeClassPair(giver);
}

// Each image has its own copy of a protocol, and the first one loaded stands for all.
static void probe_compiled_protocols(int n) {
  char name[] = "probe";
  struct method_list methods = {0};
  struct protocol_record first = {0, "ProbeP"}, copy = {0, "ProbeP"}, heir = {0, "ProbeQ"};
  struct protocol_list inherited = {1, {&copy}};
  struct compiled_class record;
  struct small_image images[2] = {EMPTY_IMAGE, EMPTY_IMAGE};
  Class cls = declare_class(&record, "ProbeA", base_class());
  const BOOL required = (BOOL)(n % 4 < 2), instance = (BOOL)(n % 2 == 0);
  first.methods[n % 4] = with_method(&methods, name, 0);
  heir.protocols = record.data.protocols = &inherited;
  add_record(&images[0], PROTOCOLS, &first);
  add_record(&images[1], PROTOCOLS, &copy), add_record(&images[1], PROTOCOLS, &heir);
  add_record(&images[1], CLASSES, (void*)cls);
  void** const reference = add_record(&images[1], PROTOCOL_REFS, &copy);
  objcref_loadImage(&images[0]), objcref_loadImage(&images[1]);
  HOLDS(objc_getProtocol("ProbeP") == &first && *reference == &first &&
        protocol_isEqual(&first, &copy));
  HOLDS(same_text(object_getClassName((id)(void*)&first), "Protocol"));
  HOLDS(protocol_getMethodDescription(&heir, sel_registerName("probe"), required, instance).name);
  void** const lists[] = {protocol_copyProtocolList(&heir, 0), class_copyProtocolList(cls, 0)};
  HOLDS(lists[0][0] == &first && lists[1][0] == &first);
  free((void*)lists[0]), free((void*)lists[1]);
  objcref_unloadImage(&images[1]);
  HOLDS(objc_getProtocol("ProbeP") == &first && !objc_getProtocol("ProbeQ"));
  objcref_unloadImage(&images[0]);
  HOLDS(!objc_getProtocol("ProbeP"));
}

// `n` methods and then the first again, in entries that a later compiler may have made wider.
static void probe_long_method_list(int n) {
  const int count = n % 64 + 1, words = n & 64 ? 4 : 3;
  char names[64][8];
  struct {
    uint32_t entry_size, count;
    const void* words[65 * 4];
  } list = {(uint32_t)(8 * words), (uint32_t)count + 1, {0}};
  struct compiled_class record;
  struct small_image image = EMPTY_IMAGE;
  Class cls = declare_class(&record, "ProbeA", base_class());
  const void** entry = list.words;
  for (int i = 0; i <= count; i++, entry += words) {
    const int spot = i % count;
    snprintf(names[spot], sizeof names[0], "p%d", (spot * 37 + n) % 64);
    entry[0] = names[spot];
    entry[2] = i < count ? (void*)return_one : (void*)return_two;
  }
  record.data.methods = (struct method_list*)(void*)&list;
  add_record(&image, CLASSES, (void*)cls);
  objcref_loadImage(&image);
  for (int i = 0; i < count; i++) {
    void* const method = class_getInstanceMethod(cls, sel_registerName(names[i]));
    HOLDS(method_getImplementation(method) == (IMP)return_one &&
          same_text(method_getTypeEncoding(method), ""));
  }
  objcref_unloadImage(&image);
}

// The subclass slides past its superclass. Each has two __strong words and a __weak one, or says so
// without ARC, which does not make it their owner.
static void probe_ivar_layouts(int n) {
  const bool owns = n & 1;
  long offsets[2][3] = {{8, 16, 24}, {8, 16, 24}};
  struct ivar_list ivars[2];
  struct compiled_class records[2];
  struct small_image image = EMPTY_IMAGE;
  Class cls = base_class();
  unsigned count = 0;
  for (int i = 0; i < 2; i++) {
    // The last is an unnamed bit-field. An alignment of all ones is a pointer's.
    const struct ivar_list list = {sizeof(struct ivar_record),
                                   4,
                                   {{&offsets[i][0], "a", "@", ~0U, 8},
                                    {&offsets[i][1], "b", "@", ~0U, 8},
                                    {&offsets[i][2], "c", "@", ~0U, 8},
                                    {0, 0, "b1", 6, 0}}};
    cls = declare_class(&records[i], i ? "ProbeB" : "ProbeA", cls);
    ivars[i] = list;
    records[i].data.flags |= owns ? 1 << 7 : 0;
    records[i].data.instance_size = i ? 32 : 33;
    records[i].data.ivars = &ivars[i];
    records[i].data.ivar_layout = "\x02", records[i].data.weak_ivar_layout = "\x21";
    add_record(&image, CLASSES, (void*)cls);
  }
  objcref_loadImage(&image);
  HOLDS(is_listed(class_copyIvarList(cls, &count)) && count == 3 && offsets[1][0] == 40);
  struct ivar_record* const chosen = &ivars[n >> 1 & 1].entries[n / 4 % 3];
  const bool is_weak = n / 4 % 3 == 2, is_strong = owns && !is_weak;
  id holder = class_createInstance(cls, 0), value = class_createInstance(base_class(), 0);
  object_setIvar(holder, chosen, value);
  id copy = object_copy(holder, 0);
  void* const pool = objc_autoreleasePoolPush();
  HOLDS(_objc_rootRetainCount(value) == (is_strong ? 3 : 1) &&
        object_info(value).weakly_referenced == is_weak);
  HOLDS(object_getIvar(copy, chosen) == value &&
        _objc_rootRetainCount(value) == (is_strong ? 3U : 1U + is_weak));
  objc_autoreleasePoolPop(pool);
  object_setIvar(holder, chosen, nil), object_setIvar(copy, chosen, nil);
  objc_release(holder), objc_release(copy), objc_release(value);
  objcref_unloadImage(&image);
}

// A library may use a class of the program, which loads after it.
static void probe_early_subclass(int n) {
  struct compiled_class record;
  struct small_image image = EMPTY_IMAGE;
  Class early = declare_class(&record, "ProbeA", base_class());
  Class heir = define_class(early, "ProbeB");
  define_method(early, "probe", return_one);
  if (n & 1) HOLDS(message((id)early, "hash") && has_method(early, "probe"));
  const uint32_t cached = class_info(early).cached_selector_count;
  add_record(&image, CLASSES, (void*)early);
  objcref_loadImage(&image);
  HOLDS(objc_lookUpClass("ProbeA") == early && has_method(heir, "probe"));
  HOLDS(class_info(early).cached_selector_count >= cached && (cached > 0) == (n & 1));
  objc_disposeClassPair(heir);
  objcref_unloadImage(&image);
}

static void probe_odd_attributes(int n) {
  static const char* const texts[] = {",,Ti,", "\"Open,Ti", "Ti,\"", 0};
  struct property_list properties = {16, 1, {{"p1", texts[n % 4]}}};
  struct compiled_class record;
  struct small_image image = EMPTY_IMAGE;
  Class cls = declare_class(&record, "ProbeA", base_class());
  unsigned count = 0;
  record.data.properties = &properties;
  add_record(&image, CLASSES, (void*)cls);
  objcref_loadImage(&image);
  HOLDS(same_text(class_getName(meta_class(cls)), "ProbeA") && !class_info(cls).realized);
  free(property_copyAttributeList(class_getProperty(cls, "p1"), &count));
  HOLDS(count == (texts[n % 4] ? 1U : 0U));
  objcref_unloadImage(&image);
}

// NOLINTEND(modernize-use-nullptr)
