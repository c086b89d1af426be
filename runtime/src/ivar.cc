#include "ivar.h"

#include <objc/objc-abi.h>

#include "object.h"

namespace objcref {
namespace {

constexpr uint32_t kLargestAlignmentLog2 = 30;

size_t Alignment(const objc_ivar& ivar) {
  // Old compilers wrote all ones for a pointer's alignment.
  if (ivar.alignment_log2 > kLargestAlignmentLog2) return alignof(void*);
  return size_t{1} << ivar.alignment_log2;
}

// Each byte of a layout gives a number of words to skip, then a number to visit.
template <typename Visit>
void ForEachOffset(const ClassRo& ro, const uint8_t* layout, Visit visit) {
  auto offset = static_cast<ptrdiff_t>(RoundUp(ro.instance_start, sizeof(void*)));
  for (; layout && *layout; ++layout) {
    offset += (*layout >> 4) * ptrdiff_t{sizeof(void*)};
    for (int words = *layout & 0xf; words > 0; --words, offset += sizeof(void*)) visit(offset);
  }
}

// Without ARC the compiler lists object ivars that the class may not own.
const uint8_t* OwnedLayout(const ClassRo& ro) {
  return ro.flags & ClassRo::kArc ? ro.strong_layout : nullptr;
}

enum class Ownership { kUnretained, kStrong, kWeak };

Ownership OwnershipAt(Class cls, ptrdiff_t wanted) {
  Ownership ownership = Ownership::kUnretained;
  for (; cls; cls = AtomicLoad(cls->superclass)) {
    const ClassRo& ro = cls->ro();
    ForEachOffset(ro, OwnedLayout(ro), [&](ptrdiff_t offset) {
      if (offset == wanted) ownership = Ownership::kStrong;
    });
    ForEachOffset(ro, ro.weak_layout, [&](ptrdiff_t offset) {
      if (offset == wanted) ownership = Ownership::kWeak;
    });
  }
  return ownership;
}

}  // namespace

void SlideIvarsLocked(ClassRo& ro, uint32_t superclass_size) {
  if (superclass_size <= ro.instance_start) return;
  size_t alignment = 1;
  ForEachEntry(ro.ivars, [&](const objc_ivar& ivar) {
    if (ivar.offset && Alignment(ivar) > alignment) alignment = Alignment(ivar);
  });
  const auto slide = static_cast<int32_t>(RoundUp(superclass_size - ro.instance_start, alignment));
  ForEachEntry(ro.ivars, [&](const objc_ivar& ivar) {
    if (ivar.offset) *ivar.offset += slide;
  });
  ro.instance_start += slide;
  ro.instance_size += slide;
}

void AdoptCopiedIvars(Class cls, id copy, id original) {
  for (; cls; cls = AtomicLoad(cls->superclass)) {
    const ClassRo& ro = cls->ro();
    ForEachOffset(ro, OwnedLayout(ro), [&](ptrdiff_t at) { objc_retain(*SlotAt(copy, at)); });
    ForEachOffset(ro, ro.weak_layout,
                  [&](ptrdiff_t at) { objc_copyWeak(SlotAt(copy, at), SlotAt(original, at)); });
  }
}

}  // namespace objcref

using namespace objcref;

BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t alignment_log2,
                   const char* type) {
  if (!cls || size > INT32_MAX || alignment_log2 > kLargestAlignmentLog2) return NO;
  if (name && !*name) name = nullptr;
  const RuntimeGuard guard;
  if (!cls->Has(kUnderConstruction)) return NO;
  ClassRo& ro = cls->ro();
  const size_t offset = RoundUp(ro.instance_size, size_t{1} << alignment_log2);
  if (offset + size > INT32_MAX || (name && FindNamed(ro.ivars, name))) return NO;

  Arena& arena = cls->rw().arena;
  const objc_ivar ivar{arena.New<int32_t>(), name ? arena.Copy(name) : nullptr,
                       arena.Copy(type ? type : ""), alignment_log2, static_cast<uint32_t>(size)};
  *ivar.offset = static_cast<int32_t>(offset);
  Append(arena, ro.ivars, ivar);
  ro.instance_size = static_cast<uint32_t>(offset + size);
  return YES;
}

Ivar class_getInstanceVariable(Class cls, const char* name) {
  if (!cls || !name) return nullptr;
  const RuntimeGuard guard;
  RealizeLocked(cls);
  for (; cls; cls = cls->superclass) {
    if (Ivar ivar = FindNamed(cls->ro().ivars, name)) return ivar;
  }
  return nullptr;
}

Ivar class_getClassVariable(Class cls, const char* name) {
  return cls ? class_getInstanceVariable(cls->metaclass(), name) : nullptr;
}

Ivar* class_copyIvarList(Class cls, unsigned* count) {
  const RuntimeGuard guard;
  return CopyList<Ivar>(count, [&](auto add) {
    if (!cls) return;
    RealizeLocked(cls);
    ForEachEntry(cls->ro().ivars, [&](objc_ivar& ivar) {
      if (ivar.offset) add(&ivar);  // An unnamed bit-field has no offset.
    });
  });
}

const uint8_t* class_getIvarLayout(Class cls) { return cls ? cls->ro().strong_layout : nullptr; }

const uint8_t* class_getWeakIvarLayout(Class cls) { return cls ? cls->ro().weak_layout : nullptr; }

const char* ivar_getName(Ivar ivar) { return ivar ? ivar->name : nullptr; }

const char* ivar_getTypeEncoding(Ivar ivar) { return ivar ? ivar->type : nullptr; }

ptrdiff_t ivar_getOffset(Ivar ivar) { return ivar ? *ivar->offset : 0; }

id object_getIvar(id object, Ivar ivar) {
  if (!IsPointer(object) || !ivar) return nil;
  id* const slot = SlotAt(object, *ivar->offset);
  const bool weak = OwnershipAt(ClassOf(object), *ivar->offset) == Ownership::kWeak;
  return weak ? objc_loadWeak(slot) : *slot;
}

void object_setIvar(id object, Ivar ivar, id value) {
  if (!IsPointer(object) || !ivar) return;
  id* const slot = SlotAt(object, *ivar->offset);
  switch (OwnershipAt(ClassOf(object), *ivar->offset)) {
    case Ownership::kUnretained:
      *slot = value;
      break;
    case Ownership::kStrong:
      objc_storeStrong(slot, value);
      break;
    case Ownership::kWeak:
      objc_storeWeak(slot, value);
      break;
  }
}

Ivar object_getInstanceVariable(id object, const char* name, void** value) {
  Ivar ivar = IsPointer(object) ? class_getInstanceVariable(ClassOf(object), name) : nullptr;
  if (value) *value = object_getIvar(object, ivar);
  return ivar;
}

Ivar object_setInstanceVariable(id object, const char* name, void* value) {
  Ivar ivar = IsPointer(object) ? class_getInstanceVariable(ClassOf(object), name) : nullptr;
  object_setIvar(object, ivar, static_cast<id>(value));
  return ivar;
}
