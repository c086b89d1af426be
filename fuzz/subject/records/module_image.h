// The modules that __objc_exec_class reads: as gcc emits them, or as clang does for
// -fobjc-runtime=objfw. Neither has a place for a category's properties, so all are left out.
#pragma once

#include <memory>

#include "subject/records/permanent_image.h"

namespace objcfuzz::module {

struct MethodRecord {
  const char* name;
  const char* types;
  Imp imp;
};

struct Loader {
  // __objc_exec_class.
  LoadFunction* load;
  // Where ivars do not slide, the compiler must know the superclass's size. Null where they do.
  size_t (*class_getInstanceSize)(Class);
};

std::unique_ptr<Image> BuildImage(const ImageSpec& spec, const Loader& loader);

// Loads a module that names the protocol in an @protocol expression.
Protocol LoadProtocol(const char* name, Protocol parent, const Loader& loader);

}  // namespace objcfuzz::module
