#include "check/world.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "script/addresses.h"
#include "script/text.h"
#include "script/tokens.h"

namespace objcfuzz {
namespace {

constexpr size_t kInstanceBytes = sizeof(Instance) * (kMaxObjects + kMaxUnnamedObjects);

// Pages cost nothing until they are touched, in this process and in its forks.
void* MapZeros(uintptr_t hint, size_t bytes) {
  void* mapped = mmap(reinterpret_cast<void*>(hint), bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return mapped;
}

}  // namespace

World::World(Subject& runtime, Host& first_host)
    : subject(runtime),
      api(runtime.api()),
      host(&first_host),

      instances_(static_cast<Instance*>(MapZeros(0, kInstanceBytes))),
      places_(static_cast<char*>(MapZeros(kPlacesAddress, kPlacesBytes))) {
  for (Selector number = 1; number < selector::kEnd; ++number) {
    selector_names_[number] = SelectorName(number);
  }
  // The others are registered on first use, which makes some runtimes grow their tables.
  for (Selector number = 1; number <= kHotSelectors; ++number) SelectorOf(number);
}

World::~World() {
  while (!built_in_creations_.empty()) built_in_creations_.pop_back();
  munmap(instances_, kInstanceBytes);
  munmap(places_, kPlacesBytes);
}

void World::KeepBuiltIns() {
  addresses_.KeepAll();
  built_in_creations_.swap(creations);
  built_in_texts_ = texts_.size();
}

void World::EndScript() {
  const bool forgets = subject.features().Has(Feature::kUnload);
  for (; !creations.empty(); creations.pop_back()) {
    const Creation& creation = creations.back();
    if (!forgets || !creation.cls) continue;
    if (creation.former_superclass) {
      api.class_setSuperclass(creation.cls, creation.former_superclass);
    } else {
      api.objc_disposeClassPair(creation.cls);
    }
  }
  if (forgets) texts_.resize(built_in_texts_);
  addresses_.Clear();
  unnamed_ = 0;
  ++script_number_;
}

void World::Bind(Ref ref, void* pointer) {
  addresses_.Add(pointer, ref);
  if (ref.is_instance()) {
    InstanceOf(ref).pointer = pointer;
  } else if (ref.kind() == Ref::kTagged) {
    tagged_[ref.index()] = pointer;
  } else {
    classes_[ref.index()][ref.kind() == Ref::kMetaclass] = pointer;
  }
}

Sel World::SelectorOf(Selector number) {
  if (!selectors_[number]) selectors_[number] = api.sel_registerName(NameOf(number));
  return selectors_[number];
}

Selector World::NumberOf(Sel selector) const {
  const char* name = api.sel_getName(selector);
  const uint32_t number = NumberAfter("m", name ? name : "").value_or(0);
  return number <= kLastSelector ? static_cast<Selector>(number) : 0;
}

const char* World::NameOf(Ref cls) {
  auto& [script, name] = class_names_[cls.index()];
  if (!name || (script != script_number_ && !cls.is_built_in())) {
    script = script_number_;
    const bool shared = cls.is_built_in() || subject.features().Has(Feature::kUnload);
    name = Keep("Fuzz" + PrintRef(cls.as_class()) + (shared ? "" : "_" + std::to_string(script)));
  }
  return name;
}

const char* World::IvarNameOf(Body body) {
  while (ivar_names_.size() <= body)
    ivar_names_.push_back("v" + std::to_string(ivar_names_.size()));
  return ivar_names_[body].c_str();
}

void* World::PlaceOf(uint16_t place) const { return places_ + kPlaceOffsets[place - 1]; }

}  // namespace objcfuzz
