// The recursive lock behind @synchronized. A nil object locks nothing.
#ifndef OBJC_OBJC_SYNC_H_
#define OBJC_OBJC_SYNC_H_

#include <objc/objc.h>

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

OBJC_EXPORT int objc_sync_enter(id object);
OBJC_EXPORT int objc_sync_exit(id object);

#endif  // OBJC_OBJC_SYNC_H_
