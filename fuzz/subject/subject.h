// The runtime under test. An adapter does what its family documents as required, and never steers
// round a defect.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "script/feature.h"
#include "subject/api.h"
#include "subject/image.h"

namespace objcfuzz {

class Subject {
 public:
  virtual ~Subject() = default;

  // "objcref", "libobjc2", "objfw" or "gcc".
  virtual std::string_view family() const = 0;
  // Whatever a feature names is non-null here. So is everything that kCore needs: creation and
  // disposal, retain, release, autorelease, pools, _objc_rootAutorelease, _objc_rootDealloc, and
  // the class, selector and method calls other than those that a feature names.
  const Api& api() const { return api_; }
  Features features() const { return features_; }

  // Both run before any class is defined.
  // From now on a send that finds no method calls `forwarder`.
  virtual void SetForwarder(Imp forwarder) = 0;
  // Needed for kProtocols and kAddProtocol. `parent` may be null.
  virtual Protocol MakeProtocol(const char* name, Protocol parent) = 0;

  // Adds what this family wants of a root class, beyond the harness's own methods. Every root has
  // +initialize, dealloc and the three copy methods. One with custom counting also has retain,
  // release, autorelease, retainWeakReference and allowsWeakReference.
  virtual void AddRootMethods(bool custom_counting, MemberSpecs& root) = 0;
  // A class with custom counting calls this when the count reaches zero, before dealloc.
  virtual void WillDeallocCustomCounted(Id /*object*/) {}
  // Needed for kTaggedPointers. Every call passes the same class.
  virtual Id MakeTagged(Class /*cls*/, uintptr_t /*payload*/) { return nullptr; }

  virtual std::unique_ptr<Image> BuildImage(const ImageSpec& spec) = 0;

 protected:
  Api api_;
  Features features_;
};

// Each method that an adapter gives a root for weak references calls this first, if it is set.
inline thread_local void (*on_weak_message)() = nullptr;

class SubjectError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

std::vector<std::string> FamilyNames();

// Opens a shared library for good, or the running program if `library` is empty. An empty `family`
// is told from the library's symbols. Throws SubjectError, with the reason, if it does not load or
// is no Objective-C runtime.
std::unique_ptr<Subject> OpenSubject(const std::string& library, std::string_view family);

}  // namespace objcfuzz
