// The probes: short fixed programs on what objcref promises beyond the model. check/probes/ has a
// function for each word. Stored in files: append only.
#pragma once

#include "script/operations.h"

// X(word, the rule that it checks)
#define OBJCFUZZ_PROBES(X)        \
  X(null_class, kEdge01)          \
  X(null_object, kEdge01)         \
  X(null_member, kEdge01)         \
  X(null_protocol, kEdge01)       \
  X(class_refusals, kEdge02)      \
  X(ivar_refusals, kEdge02)       \
  X(protocol_refusals, kEdge02)   \
  X(attribute_refusals, kEdge02)  \
  X(monitor_refusals, kEdge02)    \
  X(missing_classes, kEdge04)     \
  X(compiled_protocols, kEdge04)  \
  X(long_method_list, kEdge04)    \
  X(ivar_layouts, kEdge04)        \
  X(cancelled_loads, kEdge05)     \
  X(unloaded_categories, kEdge05) \
  X(departed_class, kEdge05)      \
  X(weak_overrides, kEdge06)      \
  X(counting_overrides, kEdge06)  \
  X(kind_overrides, kEdge06)      \
  X(first_message, kEdge06)       \
  X(duplicate_details, kEdge07)   \
  X(other_root, kEdge07)          \
  X(unusual_types, kEdge08)       \
  X(cut_off_types, kEdge08)       \
  X(deep_types, kEdge08)          \
  X(early_subclass, kEdge04)      \
  X(nested_initializers, kEdge05) \
  X(system_entry, kAssoc35)       \
  X(failing_in_place, kLife24)    \
  X(odd_attributes, kEdge04)

#define OBJCFUZZ_FORKED_PROBES(X) \
  X(object_errors, kEdge03)       \
  X(class_errors, kEdge03)        \
  X(pool_errors, kEdge03)         \
  X(swizzled_root, kEdge06)       \
  X(second_thread, kEdge09)

namespace objcfuzz::operand {

#define X(word, rule) {#word},
inline constexpr Word kProbeWords[] = {OBJCFUZZ_PROBES(X)};
inline constexpr Word kForkedProbeWords[] = {OBJCFUZZ_FORKED_PROBES(X)};
#undef X

}  // namespace objcfuzz::operand
