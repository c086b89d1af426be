// The real pointers behind a script's names.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "check/address_book.h"
#include "oracle/events.h"
#include "script/modes.h"
#include "script/operands.h"
#include "subject/subject.h"

namespace objcfuzz {

inline constexpr uint32_t kMaxUnnamedObjects = 200'000;
inline constexpr uint16_t kWeakVariables = 1 + kNamedWeakVariables + kMaxBulk;

// Whoever is running the script. The harness's methods report to it.
class Host {
 public:
  virtual ~Host() = default;
  virtual void Observe(const Callback& callback) = 0;
  // Runs the hooks that wait for this, and says whether there were any.
  virtual bool Fire(Op hook, Ref target) = 0;
  // Makes a call on the harness's own behalf.
  virtual void Make(const Call& call) = 0;
  // An object for the running copy method to return in place of a new one.
  virtual Ref PreparedCopy() { return {}; }
  // Whether a lookup in `cls` should now succeed. A resolver must not claim that falsely.
  virtual bool Implements(Ref /*cls*/, Selector /*selector*/) { return false; }
};

struct Instance {
  Id pointer;
  Ref cls;
  // Used only with custom counting.
  std::atomic<int> count;
  // Counted only while threads run.
  std::atomic<int> deallocs;
  CopyResult copy_result;
  bool custom_counting;
  bool in_place;
  bool dying;
};

// What has to be undone, newest first, for a runtime to forget a script's classes.
struct Creation {
  std::unique_ptr<Image> image;
  Class cls = nullptr;
  // With this set, `cls` was not created but given another superclass.
  Class former_superclass = nullptr;
};

class World {
 public:
  World(Subject& runtime, Host& first_host);
  ~World();

  // Forgets the script's objects and, where the runtime can, has it forget the script's classes.
  void EndScript();
  // What is bound so far belongs to the built-in classes, and stays.
  void KeepBuiltIns();

  Id PointerOf(Ref ref) const {
    if (ref.is_instance()) return InstanceOf(ref).pointer;
    if (ref.kind() == Ref::kTagged) return tagged_[ref.index()];
    return ref ? classes_[ref.index()][ref.kind() == Ref::kMetaclass] : nullptr;
  }
  // The latest thing at this address, dead or alive, or kUnknownPointer.
  Ref Identify(const void* pointer) const { return pointer ? addresses_.Find(pointer) : Ref(); }
  Instance& InstanceOf(Ref ref) const {
    return instances_[ref.index() + (ref.kind() == Ref::kUnnamed ? kMaxObjects : 0)];
  }
  void Bind(Ref ref, void* pointer);
  // Nil once there are too many.
  Ref NewUnnamedObject() {
    return unnamed_ < kMaxUnnamedObjects ? Ref(Ref::kUnnamed, unnamed_++) : Ref();
  }

  Sel SelectorOf(Selector number);
  const char* NameOf(Selector number) const { return selector_names_[number].c_str(); }
  // 0 unless it is m1, m2 or the like.
  Selector NumberOf(Sel selector) const;
  // Unique in the process, unless the runtime can forget classes.
  const char* NameOf(Ref cls);
  // The text stays for as long as the runtime may use it.
  const char* Keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }
  // The ivar that tells apart the properties of that body.
  const char* IvarNameOf(Body body);
  void* PlaceOf(uint16_t place) const;

  Subject& subject;
  const Api api;
  Host* host;
  // A new object has no address yet when its .cxx_construct runs.
  Ref under_construction;
  std::array<bool, kMaxClasses> custom_counting{};
  std::array<Protocol, kProtocolCount + 1> protocols{};
  std::vector<void*> pools;
  std::vector<Creation> creations;
  // Classes and categories that the runtime cannot forget.
  size_t records_left_behind = 0;

  enum class WeakState : uint8_t { kUnused, kLive, kDestroyed };
  std::array<Id, kWeakVariables> weak_variables{};
  std::array<WeakState, kWeakVariables> weak_states{};
  bool wrote_destroyed_weak = false;

 private:
  AddressBook addresses_;
  Instance* instances_;
  char* places_;
  uint32_t unnamed_ = 0;
  uint64_t script_number_ = 0;
  std::array<std::array<Class, 2>, kMaxClasses> classes_{};
  std::array<Id, kTaggedPointers> tagged_{};
  std::array<std::pair<uint64_t, const char*>, kMaxClasses> class_names_{};
  std::array<Sel, selector::kEnd> selectors_{};
  std::array<std::string, selector::kEnd> selector_names_;
  std::deque<std::string> ivar_names_;
  std::deque<std::string> texts_;
  size_t built_in_texts_ = 0;
  std::vector<Creation> built_in_creations_;
};

}  // namespace objcfuzz
