// What objcref offers beyond Apple's API: loading and unloading images, read-only inspection, and
// a scheduler's hooks.
#ifndef OBJC_OBJCREF_H_
#define OBJC_OBJCREF_H_

#include <objc/objc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// An array of pointers. Both ends are null when it is absent.
struct objcref_section {
  void** begin;
  void** end;
};

// The sections that clang emits for -fobjc-runtime=macosx. The records must be writable.
struct objcref_image {
  struct objcref_section classes;
  struct objcref_section nonlazy_classes;
  struct objcref_section categories;
  struct objcref_section nonlazy_categories;
  struct objcref_section selector_refs;
  struct objcref_section class_refs;
  struct objcref_section super_refs;
  struct objcref_section protocols;
  struct objcref_section protocol_refs;
};

// Reads the classes, attaches or parks the categories, then runs the +load methods. The image and
// its records must stay in place until it is unloaded.
OBJC_EXPORT void objcref_loadImage(const struct objcref_image* image);

// Forgets the image's classes, categories and protocols. Its classes must have no instances and no
// subclasses elsewhere, and no other thread may be using the runtime.
OBJC_EXPORT void objcref_unloadImage(const struct objcref_image* image);

struct objcref_class_info {
  bool realized;
  bool initialized;
  bool has_rwe;
  bool method_lists_are_array;
  uint32_t method_list_count;  // 0 until realized
  uint32_t parked_category_count;
  uint32_t cached_selector_count;
  Class first_subclass;
  Class next_sibling;
};

struct objcref_object_info {
  bool has_assoc;
  bool weakly_referenced;
  bool has_side_table_count;
  bool has_association_table;
  uintptr_t inline_count;
  uintptr_t side_table_count;
  size_t association_count;
};

// Neither changes any state: an unrealized class stays unrealized.
OBJC_EXPORT void objcref_inspectClass(Class cls, struct objcref_class_info* info);
OBJC_EXPORT void objcref_inspectObject(id object, struct objcref_object_info* info);

// Only the build with switch points exports objcref_setScheduler.
struct objcref_scheduler {
  // Before each atomic access and each attempt to take a lock.
  void (*switch_point)(const void* address, const char* what);
  // The caller cannot go on until `released(lock)`; it tries again when this returns.
  void (*blocked)(const void* lock, const char* name);
  void (*acquired)(const void* lock);
  void (*released)(const void* lock);
  // A word, null at first, that belongs to the running logical thread.
  void** (*thread_slot)(void);
};

// Null restores free running.
OBJC_EXPORT void objcref_setScheduler(const struct objcref_scheduler* scheduler);

#ifdef __cplusplus
}
#endif

#endif  // OBJC_OBJCREF_H_
