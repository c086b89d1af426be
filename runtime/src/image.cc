// Loading and unloading the records of one executable or library.
#include "associations.h"
#include "category.h"
#include "load.h"
#include "monitor.h"
#include "object.h"
#include "protocol.h"
#include "selector.h"

namespace objcref {
namespace {

// Held across +load, so that no thread sees an image that another has half loaded.
class LoaderGuard {
 public:
  LoaderGuard() { EnterMonitor(&kMonitor, "loader"); }
  LoaderGuard(const LoaderGuard&) = delete;
  ~LoaderGuard() { ExitMonitor(&kMonitor); }

 private:
  static constexpr char kMonitor = 0;
};

template <typename Pointer>
struct Section {
  explicit Section(objcref_section section)
      : first(reinterpret_cast<Pointer*>(section.begin)),
        last(reinterpret_cast<Pointer*>(section.end)) {}
  Pointer* begin() const { return first; }
  Pointer* end() const { return last; }

  Pointer* first;
  Pointer* last;
};

void ReadClassesLocked(const objcref_image& image) {
  for (Class cls : Section<Class>(image.classes)) {
    if (!IsMissingLocked(cls)) ReadClassLocked(cls);
  }
  for (Class& reference : Section<Class>(image.class_refs)) {
    if (reference && IsMissingLocked(reference)) reference = nullptr;
  }
}

void ReadProtocolsLocked(const objcref_image& image) {
  for (Protocol* protocol : Section<Protocol*>(image.protocols)) ReadProtocolLocked(protocol);
  for (Protocol*& reference : Section<Protocol*>(image.protocol_refs)) {
    reference = CanonicalProtocolLocked(reference);
  }
}

void ReadImage(const objcref_image& image) {
  for (SEL& reference : Section<SEL>(image.selector_refs)) RegisterInPlace(reference);
  const RuntimeGuard guard;
  ReadClassesLocked(image);
  ReadProtocolsLocked(image);
  for (Category* category : Section<Category*>(image.categories)) {
    if (!IsMissingLocked(category->cls)) AddCategoryLocked(category);
  }
  for (Class cls : Section<Class>(image.nonlazy_classes)) {
    if (!IsMissingLocked(cls)) ScheduleClassLoadLocked(cls, &image);
  }
  for (Category* category : Section<Category*>(image.nonlazy_categories)) {
    if (!IsMissingLocked(category->cls)) ScheduleCategoryLoadLocked(category, &image);
  }
}

template <typename Visit>
void ForEachSide(const objcref_image& image, Visit visit) {
  for (Class cls : Section<Class>(image.classes)) {
    visit(cls->metaclass());
    visit(cls);
  }
}

void ForgetClassObjects(const objcref_image& image) {
  // A released value's dealloc may associate with a class that is already done.
  for (bool found = true; found;) {
    found = false;
    ForEachSide(image, [&](Class side) { found |= DestroyAssociations(side); });
  }
  ForEachSide(image, ForgetClassObject);
}

void ForgetRecords(const objcref_image& image) {
  const RuntimeGuard guard;
  const Section<Category*> categories(image.categories);
  // Newest first, so that each is at the front of its class's lists.
  for (Category** category = categories.end(); category != categories.begin();) {
    --category;
    if (!IsMissingLocked((*category)->cls)) RemoveCategoryLocked(*category);
  }
  for (Protocol* protocol : Section<Protocol*>(image.protocols)) ForgetProtocolLocked(protocol);
  ForEachSide(image, UnlinkFromSuperclassLocked);
  ForEachSide(image, DestroyClassLocked);
}

}  // namespace
}  // namespace objcref

using namespace objcref;

void objcref_loadImage(const objcref_image* image) {
  const LoaderGuard guard;
  ReadImage(*image);
  RunPendingLoads();
}

void objcref_unloadImage(const objcref_image* image) {
  const LoaderGuard guard;
  CancelPendingLoads(image);
  ForgetClassObjects(*image);
  ForgetRecords(*image);
}
