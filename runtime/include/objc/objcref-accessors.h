// How clang chooses the code for a synthesized property's accessors on x86-64, and so which of the
// runtime's functions they call. Its cases for garbage collection are left out.
#ifndef OBJC_OBJCREF_ACCESSORS_H_
#define OBJC_OBJCREF_ACCESSORS_H_

#include <stdbool.h>
#include <stddef.h>

enum objcref_accessor_strategy {
  OBJCREF_GET_SET_PROPERTY,                 // objc_getProperty and objc_setProperty
  OBJCREF_SET_PROPERTY_AND_EXPRESSION_GET,  // objc_setProperty, and a plain load
  OBJCREF_EXPRESSION,                       // A plain load and assignment, with ARC's own calls
  OBJCREF_COPY_STRUCT,                      // objc_copyStruct
  OBJCREF_NATIVE                            // One atomic load or store
};

enum objcref_setter_kind { OBJCREF_ASSIGN, OBJCREF_RETAIN, OBJCREF_COPY, OBJCREF_WEAK };

struct objcref_property_traits {
  enum objcref_setter_kind setter;
  bool atomic;
  bool arc;
  // Of the ivar:
  bool has_ownership;  // __strong or __weak
  bool is_bit_field;
  size_t size;
  size_t alignment;
};

static inline enum objcref_accessor_strategy objcref_accessorStrategy(
    struct objcref_property_traits property) {
  if (property.setter == OBJCREF_COPY || property.setter == OBJCREF_RETAIN) {
    if (property.atomic) return OBJCREF_GET_SET_PROPERTY;
    if (property.setter == OBJCREF_RETAIN && property.arc && property.has_ownership) {
      return OBJCREF_EXPRESSION;
    }
    return OBJCREF_SET_PROPERTY_AND_EXPRESSION_GET;
  }
  if (!property.atomic || property.is_bit_field || property.has_ownership) {
    return OBJCREF_EXPRESSION;
  }
  const bool power_of_two = (property.size & (property.size - 1)) == 0;
  const bool fits = property.alignment >= property.size && property.size <= sizeof(void*);
  return power_of_two && fits ? OBJCREF_NATIVE : OBJCREF_COPY_STRUCT;
}

#endif  // OBJC_OBJCREF_ACCESSORS_H_
