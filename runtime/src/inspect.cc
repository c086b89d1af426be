// A read-only view of the state that the public API hides.
#include "associations.h"
#include "cache.h"
#include "category.h"
#include "initialize.h"
#include "refcount.h"

using namespace objcref;

void objcref_inspectClass(Class cls, objcref_class_info* info) {
  *info = {};
  if (!cls) return;
  const RuntimeGuard guard;
  info->parked_category_count = CountParkedCategoriesLocked(cls);
  if (!cls->Has(kRealized)) return;
  const ClassRw& rw = cls->rw();
  const Lists<MethodList> lists = MethodListsLocked(cls);
  info->realized = true;
  info->initialized = IsInitialized(cls);
  info->has_rwe = rw.rwe != nullptr;
  info->method_lists_are_array = rw.rwe && rw.rwe->methods.is_array();
  info->method_list_count = static_cast<uint32_t>(lists.end() - lists.begin());
  info->cached_selector_count = cls->cache->count;
  info->first_subclass = rw.first_subclass;
  info->next_sibling = rw.next_sibling;
}

void objcref_inspectObject(id object, objcref_object_info* info) {
  *info = {};
  if (!object) return;
  info->has_assoc = HasIsaFlag(object, isa::kHasAssociations);
  info->association_count = CountAssociations(object);
  info->has_association_table = HasAssociationTable(object);
  if (!CountedClass(object)) return;
  info->weakly_referenced = HasIsaFlag(object, isa::kWeaklyReferenced);
  info->has_side_table_count = HasIsaFlag(object, isa::kHasSideCount);
  info->inline_count = isa::InlineCount(AtomicLoad(object->isa));
  info->side_table_count = SideCount(object);
}
