// Classes that take over a part of the runtime's work, or that stand in an unusual place.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

static long refuse(void) { return (tally(), 0); }

static void probe_weak_overrides(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  id object = class_createInstance(cls, 0), variable = nil;
  objc_initWeak(&variable, object);
  define_method(cls, n % 2 ? "_tryRetain" : "retainWeakReference", refuse);
  HOLDS((tallied = 0, !objc_loadWeakRetained(&variable)) && tallied == 1);
  n % 2 ? define_method(cls, "_isDeallocating", tally)
        : define_method(cls, "allowsWeakReference", refuse);
  HOLDS((tallied = 0, !objc_storeWeakOrNil(&variable, object)) && tallied == 1 && !variable);
  objc_destroyWeak(&variable);
  objc_release(object);
  objc_disposeClassPair(cls);
}

static id tally_retain(id self) { return (tally(), self); }

static void probe_counting_overrides(int n) {
  // A root that knows nothing of retainWeakReference, and keeps its own count.
  Class root = define_class(Nil, "ProbeA");
  define_method(root, "retain", tally_retain);
  id object = class_createInstance(root, 0), variable = nil;
  objc_initWeak(&variable, object);
  HOLDS((tallied = 0, objc_loadWeakRetained(&variable) == object) && tallied == 1 &&
        _objc_rootRetainCount(object) == 1);
  objc_destroyWeak(&variable);
  for (int i = 0; i < n; i++) _objc_rootRetain(object);
  HOLDS(object_info(object).has_side_table_count == (n >= 255) &&
        !_objc_rootIsDeallocating(object));
  objc_destructInstance(object);
  HOLDS(_objc_rootIsDeallocating(object) && !_objc_rootTryRetain(object) &&
        !_objc_rootReleaseWasZero(object));
  HOLDS(_objc_rootRetainCount(object) == 0 && object_info(object).side_table_count == 0);
  free((void*)object);
  // Zeroed memory becomes an instance.
  long memory[2] = {0, 0};
  object = (id)(void*)memory;
  HOLDS(!object_setClass(object, root) && object_info(object).inline_count == 1);
  objc_destructInstance(object);
  // With a bare class pointer, the whole count is kept elsewhere.
  memory[0] = (long)(void*)root;
  objc_setAssociatedObject(object, &n, (id)root, 0);
  HOLDS(!_objc_rootIsDeallocating(object) && _objc_rootReleaseWasZero(object));
  HOLDS(_objc_rootIsDeallocating(object) && !_objc_rootTryRetain(object) &&
        !_objc_rootReleaseWasZero(object));
  HOLDS(_objc_rootRetainCount(object) == 0);
  objc_destructInstance(object);
  objc_disposeClassPair(root);
}

static void probe_kind_overrides(int n) {
  Class cls = define_class(base_class(), "ProbeA"), root = define_class(Nil, "ProbeB");
  id object = class_createInstance(cls, 0), bare = class_createInstance(root, 0);
  if (n & 1) HOLDS(objc_opt_isKindOfClass(object, cls) && class_info(cls).initialized);
  define_method(cls, "isKindOfClass:", refuse);
  HOLDS((tallied = 0, !objc_opt_isKindOfClass(object, cls)) && tallied == 1);
  HOLDS(objc_opt_isKindOfClass(bare, root) && !objc_opt_isKindOfClass(bare, cls));
  object_dispose(object), object_dispose(bare);
  objc_disposeClassPair(cls), objc_disposeClassPair(root);
}

static id holder_of_stranger;

static id weak_stranger;

// Each of these takes the lock that the call which caused +initialize would be holding.
static void use_holder(void) {
  objc_getAssociatedObject(holder_of_stranger, 0);
  objc_getProperty(holder_of_stranger, 0, 8, 1);
  objc_loadWeak(&weak_stranger);
}

// A getter may be the first to send its value a message.
static void probe_first_message(int n) {
  Class cls = define_class(base_class(), "ProbeA"), later = define_class(base_class(), "ProbeB");
  id value = class_createInstance(cls, 0);
  holder_of_stranger = class_createInstance(base_class(), 8);
  ((id*)(void*)holder_of_stranger)[1] = value;
  objc_initWeak(&weak_stranger, value);
  objc_setAssociatedObject(holder_of_stranger, 0, value, 0x301);
  define_method(later, "retain", _objc_rootRetain);
  define_method(meta_class(later), "initialize", use_holder);
  // object_setClass would initialize it.
  *(uintptr_t*)(void*)value ^= (uintptr_t)(void*)cls ^ (uintptr_t)(void*)later;
  void* const pool = objc_autoreleasePoolPush();
  if (n % 3 == 0) HOLDS(objc_getAssociatedObject(holder_of_stranger, 0) == value);
  if (n % 3 == 1) HOLDS(objc_getProperty(holder_of_stranger, 0, 8, 1) == value);
  if (n % 3 == 2) HOLDS(objc_loadWeak(&weak_stranger) == value);
  objc_autoreleasePoolPop(pool);
  HOLDS(class_info(later).initialized && _objc_rootRetainCount(value) == 2);
  objc_destroyWeak(&weak_stranger);
  objc_release(holder_of_stranger), objc_release(value);
  objc_disposeClassPair(cls), objc_disposeClassPair(later);
}

static id initialized_class;

static void note_initialized(id self) { initialized_class = self; }

static void probe_duplicate_details(int n) {
  struct protocol_record protocol = {0, "ProbeP"};
  struct protocol_list adopted = {1, {&protocol}};
  struct property_list properties = {16, 1, {{"p1", "Ti"}}};
  struct compiled_class record;
  struct small_image image = EMPTY_IMAGE;
  Class original = declare_class(&record, "ProbeA", base_class());
  unsigned protocol_count = 0, property_count = 0;
  record.data.protocols = &adopted, record.data.properties = &properties;
  add_record(&image, CLASSES, (void*)original);
  objcref_loadImage(&image);
  if (n & 1) class_setVersion(original, n);
  Class duplicate = objc_duplicateClass(original, "ProbeB", n);
  memset((char*)(void*)duplicate + sizeof record.cls, 0xff, n);
  free((void*)class_copyProtocolList(duplicate, &protocol_count)),
      free((void*)class_copyPropertyList(duplicate, &property_count));
  HOLDS(class_getVersion(duplicate) == (n & 1 ? n : 0) && protocol_count == 1 &&
        property_count == 1);
  HOLDS(class_info(duplicate).has_rwe == (n & 1));
  define_method(meta_class(original), "initialize", note_initialized);
  id receiver = n & 2 ? (id)duplicate : (id)original;
  HOLDS(message(receiver, "hash") && initialized_class == receiver);
  objc_disposeClassPair(duplicate);
  objcref_unloadImage(&image);
}

static void probe_other_root(int n) {
  Class root = define_class(Nil, "ProbeA"), cls = define_class(base_class(), "ProbeB");
  Class heir = define_class(cls, "ProbeC");
  define_method(root, "probe", return_one);
  if (n & 1) HOLDS(!has_method(meta_class(heir), "probe"));
  HOLDS(class_setSuperclass(cls, root) == base_class() && message((id)heir, "probe") == 1);
  HOLDS(meta_class(meta_class(cls)) == meta_class(root) &&
        meta_class(meta_class(heir)) == meta_class(root));
  objc_disposeClassPair(heir), objc_disposeClassPair(cls), objc_disposeClassPair(root);
}

static Class nested_heirs[20];

static int nested_count;

// The subclasses open only when their superclass does, and the last is gone by then.
static void initialize_heirs(Class self) {
  if (self != objc_lookUpClass("ProbeA")) return;
  for (int i = 0; i <= nested_count; i++) {
    const char name[] = {'P', 'r', 'o', 'b', 'e', (char)('a' + i), 0};
    message((id)(nested_heirs[i] = define_class(self, name)), "hash");
    HOLDS(!class_info(nested_heirs[i]).initialized);
  }
  objc_disposeClassPair(nested_heirs[nested_count]);
}

static void probe_nested_initializers(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  nested_count = n % 20;
  define_method(meta_class(cls), "initialize", initialize_heirs);
  message((id)cls, "hash");
  for (int i = 0; i < nested_count; i++) {
    HOLDS(class_info(nested_heirs[i]).initialized);
    objc_disposeClassPair(nested_heirs[i]);
  }
  objc_disposeClassPair(cls);
}

static id last_to_die;

static void note_death(id self) { object_dispose(last_to_die = self); }

// A system entry is released after the others, whatever its key.
static void probe_system_entry(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  id owner = class_createInstance(base_class(), 0), values[4];
  define_method(cls, "dealloc", note_death);
  for (int i = 0; i < 4; i++) {
    values[i] = class_createInstance(cls, 0);
    objc_setAssociatedObject(owner, &values[i], values[i], i == n % 4 ? 0x10001 : 1);
    objc_release(values[i]);
  }
  objc_release(owner);
  HOLDS(last_to_die == values[n % 4]);
  objc_disposeClassPair(cls);
}

static void probe_failing_in_place(int n) {
  Class cls = define_class(base_class(), "ProbeA");
  long memory[2] = {0, 0};
  define_method(cls, ".cxx_construct", refuse);
  if (n & 1) HOLDS(!objc_constructInstance(cls, memory));
  // A class object has no count.
  memory[0] = 0;
  HOLDS(!object_setClass((id)(void*)memory, meta_class(cls)) &&
        memory[0] == (long)(void*)meta_class(cls));
  objc_disposeClassPair(cls);
}

// NOLINTEND(modernize-use-nullptr)
