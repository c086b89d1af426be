#include "load.h"

#include <objc/objc-abi.h>

#include "method.h"
#include "selector.h"
#include "vector.h"

namespace objcref {
namespace {

struct PendingLoad {
  Class cls;
  IMP imp;  // As it was when scheduled: an earlier +load cannot swizzle it away.
  const objcref_image* image;
};

class LoadQueue {
 public:
  void Schedule(Class cls, MethodList* class_methods, const objcref_image* image) {
    Method method = FindInMethodList(class_methods, Selector(kLoad));
    if (method) loads_.Push({cls, method->imp, image});
  }

  bool RunNext() {
    if (next_ == loads_.size()) {
      loads_.Clear();
      next_ = 0;
      return false;
    }
    const PendingLoad load = loads_[next_++];
    if (load.imp) reinterpret_cast<void (*)(Class, SEL)>(load.imp)(load.cls, Selector(kLoad));
    return true;
  }

  void Cancel(const objcref_image* image) {
    for (PendingLoad& load : loads_) {
      if (load.image == image) load.imp = nullptr;
    }
  }

 private:
  Vector<PendingLoad, 16> loads_;
  size_t next_;
};

LoadQueue class_loads;
LoadQueue category_loads;
bool running_loads;

}  // namespace

void ScheduleClassLoadLocked(Class cls, const objcref_image* image) {
  RealizeLocked(cls);
  Class meta = cls->metaclass();
  if (meta->Has(kLoadScheduled)) return;
  if (cls->superclass) ScheduleClassLoadLocked(cls->superclass, image);
  meta->SetLocked(kLoadScheduled);
  class_loads.Schedule(cls, meta->ro().methods, image);
}

void ScheduleCategoryLoadLocked(Category* category, const objcref_image* image) {
  RealizeLocked(category->cls);
  category_loads.Schedule(category->cls, category->class_methods, image);
}

void RunPendingLoads() {
  if (running_loads) return;
  running_loads = true;
  const AtScopeExit done([] { running_loads = false; });
  void* const pool = objc_autoreleasePoolPush();
  while (class_loads.RunNext() || category_loads.RunNext()) {
  }
  // A dealloc run by the pop may load an image, and must then run its loads itself.
  running_loads = false;
  objc_autoreleasePoolPop(pool);
}

void CancelPendingLoads(const objcref_image* image) {
  class_loads.Cancel(image);
  category_loads.Cancel(image);
}

}  // namespace objcref
