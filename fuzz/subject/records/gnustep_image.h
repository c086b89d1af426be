// Records as clang emits them for -fobjc-runtime=gnustep-2.0 on a 64-bit target.
#pragma once

#include <memory>

#include "subject/records/permanent_image.h"

namespace objcfuzz::gnustep {

// `load` is __objc_load.
std::unique_ptr<Image> BuildImage(const ImageSpec& spec, LoadFunction* load);

}  // namespace objcfuzz::gnustep
