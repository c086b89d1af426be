// Linked into each executable and library that holds Objective-C code, since clang emits the
// records but nothing that hands them to the runtime.
#include <objc/objcref.h>

// Hidden, so that each image sees its own; weak, so that an absent section is null.
#define PER_IMAGE __attribute__((weak, visibility("hidden")))
#define DECLARE_SECTION(name) extern PER_IMAGE void *__start_##name[], *__stop_##name[]
#define SECTION(name) {__start_##name, __stop_##name}

DECLARE_SECTION(objc_classlist);
DECLARE_SECTION(objc_nlclslist);
DECLARE_SECTION(objc_catlist);
DECLARE_SECTION(objc_nlcatlist);
DECLARE_SECTION(objc_selrefs);
DECLARE_SECTION(objc_classrefs);
DECLARE_SECTION(objc_superrefs);
DECLARE_SECTION(objc_protolist);
DECLARE_SECTION(objc_protorefs);

static const struct objcref_image image = {
    .classes = SECTION(objc_classlist),
    .nonlazy_classes = SECTION(objc_nlclslist),
    .categories = SECTION(objc_catlist),
    .nonlazy_categories = SECTION(objc_nlcatlist),
    .selector_refs = SECTION(objc_selrefs),
    .class_refs = SECTION(objc_classrefs),
    .super_refs = SECTION(objc_superrefs),
    .protocols = SECTION(objc_protolist),
    .protocol_refs = SECTION(objc_protorefs),
};

// A build system may name this object twice on one link line.
PER_IMAGE bool objcref_image_is_loaded;

// The first priority open to programs, so that +load runs before the image's C initializers.
__attribute__((constructor(101))) static void LoadImage(void) {
  if (objcref_image_is_loaded) return;
  objcref_image_is_loaded = true;
  objcref_loadImage(&image);
}
