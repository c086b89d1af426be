// Records as clang emits them for -fobjc-runtime=macosx, and as objcref's inspection fills them in.
// NOLINTBEGIN(modernize-use-nullptr): it is C too.

struct method_record {
  const char *name, *types;
  IMP function;
};

struct method_list {
  uint32_t entry_size, count;
  struct method_record entries[MAX_METHODS];
};

struct ivar_record {
  long* offset;
  const char *name, *types;
  uint32_t alignment_log2, size;
};

struct ivar_list {
  uint32_t entry_size, count;
  struct ivar_record entries[4];
};

struct property_list {
  uint32_t entry_size, count;
  struct {
    const char *name, *text;
  } entries[MAX_METHODS];
};

struct protocol_list {
  uintptr_t count;
  void* entries[MAX_METHODS];
};

struct class_data {
  uint32_t flags, instance_start, instance_size;
  const char *ivar_layout, *name;
  struct method_list* methods;
  struct protocol_list* protocols;
  struct ivar_list* ivars;
  const char* weak_ivar_layout;
  struct property_list* properties;
};

struct class_record {
  void *isa, *superclass, *cache, *vtable;
  struct class_data* data;
};

struct category_record {
  const char* name;
  Class cls;
  struct method_list *methods, *class_methods;
  struct protocol_list* protocols;
  struct property_list *properties, *class_properties;
  uint32_t size;
};

struct protocol_record {
  void* isa;
  const char* name;
  struct protocol_list* protocols;
  struct method_list* methods[4];
  struct property_list* properties;
  uint32_t size, flags;
  void *extended_types, *demangled_name;
  struct property_list* class_properties;
};

struct compiled_class {
  struct class_record cls, meta;
  struct class_data data, meta_data;
};

static Class declare_class(struct compiled_class* record, const char* name, Class superclass) {
  const struct class_data data = {superclass ? 0U : 2U, superclass ? 8U : 0U, 8, 0, name};
  const struct class_data meta_data = {data.flags | 1, sizeof record->cls, sizeof record->cls, 0,
                                       name};
  void* const parent = superclass ? (void*)object_getClass((id)superclass) : (void*)&record->cls;
  void* const root = superclass ? (void*)object_getClass((id)parent) : (void*)&record->meta;
  const struct class_record cls = {&record->meta, (void*)superclass, EMPTY_CACHE, 0, &record->data};
  const struct class_record meta = {root, parent, EMPTY_CACHE, 0, &record->meta_data};
  const struct compiled_class whole = {cls, meta, data, meta_data};
  *record = whole;
  return (Class)(void*)record;
}

struct section {
  void **begin, **end;
};

enum section_name {
  CLASSES,
  LOADED_CLASSES,
  CATEGORIES,
  LOADED_CATEGORIES,
  SELECTOR_REFS,
  CLASS_REFS,
  SUPER_REFS,
  PROTOCOLS,
  PROTOCOL_REFS
};

enum { SECTIONS = 9 };

// An image with room for a few records of each sort.
struct small_image {
  struct section sections[SECTIONS];
  void* entries[SECTIONS][4];
};

#define EMPTY_IMAGE \
  {                 \
    {{0, 0}}, {{0}} \
  }

// Returns where the image keeps the pointer.
static void** add_record(struct small_image* image, enum section_name name, void* record) {
  struct section* section = &image->sections[name];
  if (!section->begin) section->begin = section->end = image->entries[name];
  *section->end = record;
  return section->end++;
}

static struct method_list* with_method(struct method_list* list, const char* name, IMP function) {
  const struct method_record method = {name, "q16@0:8", function};
  list->entry_size = sizeof method;
  list->entries[list->count++] = method;
  return list;
}

struct class_facts {
  bool realized, initialized, has_rwe, method_lists_are_array;
  uint32_t method_list_count, parked_category_count, cached_selector_count;
  Class first_subclass, next_sibling;
};

static struct class_facts class_info(Class cls) {
  struct class_facts facts;
  memset(&facts, 1, sizeof facts);
  objcref_inspectClass(cls, &facts);
  return facts;
}

struct object_facts {
  bool has_assoc, weakly_referenced, has_side_table_count, has_association_table;
  uintptr_t inline_count, side_table_count, association_count;
};

static struct object_facts object_info(id object) {
  struct object_facts facts;
  memset(&facts, 1, sizeof facts);
  objcref_inspectObject(object, &facts);
  return facts;
}

// NOLINTEND(modernize-use-nullptr)
