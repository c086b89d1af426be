// What the ABIs that find a category's class by name, and never unload, have in common.
#pragma once

#include <set>
#include <span>
#include <string>

#include "subject/records/arena.h"
#include "subject/records/layout.h"

namespace objcfuzz {

using LoadFunction = void(void*);

template <typename Record>
class PermanentImage final : public Image {
 public:
  PermanentImage(std::span<ClassPair<Record>> pairs, LoadFunction* load, void* descriptor)
      : pairs_(pairs), load_(load), descriptor_(descriptor) {}

  Class class_at(size_t index) const override { return &pairs_[index].cls; }
  Class metaclass_at(size_t index) const override { return &pairs_[index].meta; }
  void Load() override { load_(descriptor_); }

 private:
  std::span<ClassPair<Record>> pairs_;
  LoadFunction* load_;
  void* descriptor_;
};

inline ChainedProtocols* BuildChainedProtocols(const std::vector<Protocol>& protocols) {
  return Arena::Permanent().NewList(ChainedProtocols{nullptr, protocols.size()}, protocols,
                                    [](Protocol protocol) { return protocol; });
}

// The classes that categories wait for. libobjc2 and GCC look for them only when an image loads, so
// registering such a class pair is followed by an empty image.
class AwaitedClasses {
 public:
  void Note(const ImageSpec& spec, const Api& api) {
    for (const CategorySpec& category : spec.categories) {
      if (!category.cls.index_in_image && api.objc_lookUpClass(category.cls.name) == nullptr) {
        names_.insert(category.cls.name);
      }
    }
  }
  bool Take(const char* name) { return names_.erase(name) != 0; }

 private:
  std::set<std::string> names_;
};

}  // namespace objcfuzz
