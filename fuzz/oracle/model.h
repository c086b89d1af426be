// What a correct runtime's state is, as plain maps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "oracle/containers.h"
#include "oracle/events.h"
#include "oracle/verdict.h"
#include "script/feature.h"
#include "script/modes.h"
#include "script/operands.h"

namespace objcfuzz {

enum class Life : uint8_t { kAlive, kDeallocating, kTearingDown, kDead };

struct Object {
  Ref cls;
  uintptr_t address = 0;
  // References of the script; of entries, slots, pools and running setters; and those that a pool
  // may or may not have.
  int held = 0;
  int owned = 0;
  int perhaps_pooled = 0;
  int locks = 0;
  std::array<Ref, kSlots> slots{};
  uint16_t place = 0;
  Life life = Life::kAlive;
  // The rule behind the latest change to its references, which a wrong count would break.
  Rule blame = Rule::kLife01;
  bool custom_counting = false;
  bool unsettled = false;
  bool disposed = false;
  bool changed_class = false;
  bool had_entry = false;
  bool has_late_entry = false;
  bool was_weak_target = false;
  bool was_locked = false;

  int references() const { return held + owned; }
  bool is_dying() const { return life == Life::kDeallocating || life == Life::kTearingDown; }
};

// A removed entry stays, as nil, so that the final sweep reads it.
struct Entry {
  Ref value;
  Policy policy = Policy::kAssign;
  bool present = false;
  // The rule that a wrong get would break.
  Rule blame = Rule::kAssoc02;
};

struct Pool {
  struct Reference {
    Ref object;
    bool certain;
  };
  Vector<Reference> references;
  bool draining = false;
};

enum class Source : uint8_t { kClass, kCategory, kAdded };

// A method or a property.
struct Definition {
  Body body;
  Source source;
  // The rule behind its latest change.
  Rule blame;
  // From a category that came before its class, and so may never have attached.
  bool doubtful = false;
  // Which category it is from, or 0.
  uint16_t list = 0;
};
// By selector or property name. Each name's winner is first.
using Definitions = Map<uint16_t, Vector<Definition>>;

struct IvarRecord {
  uint16_t name;
  uint16_t shape;
  // With the ivar whose name is one lower.
  bool shares_offset = false;
};

enum class Stage : uint8_t { kMissing, kAllocated, kRegistered, kDisposed };
enum class Origin : uint8_t { kCompiled, kDynamic, kDuplicate };
// An excused class missed its +initialize, which has been reported.
enum class Initialization : uint8_t { kNotStarted, kRunning, kDone, kExcused };

// A class or a metaclass.
struct ClassRecord {
  Stage stage = Stage::kMissing;
  Origin origin = Origin::kCompiled;
  Ref superclass;
  Ref isa;
  Ref root;
  Definitions methods;
  Definitions properties;
  Map<uint16_t, Source> protocols;
  Vector<IvarRecord> ivars;
  // The .cxx_construct of each class from the root down. Its .cxx_destruct is the next body.
  Vector<Body> constructors;
  // What lookups on this class last gave.
  Map<Selector, Body> seen;
  std::optional<int64_t> seen_size;
  // Kept by the metaclass, which a duplicate shares.
  Initialization initialization = Initialization::kNotStarted;
  int locks = 0;
  int version = 0;
  int method_lists = 0;
  int categories = 0;
  bool custom_counting = false;
  bool forbids_associations = false;
  bool has_doubtful_category = false;
  bool has_additions = false;
  bool reparented = false;
  bool duplicated = false;
  // A category, an entry, a slot, a weak variable or a subclass has pointed at it.
  bool referenced = false;
  // Without the first it is certainly not realized; with the second it certainly is.
  bool used = false;
  bool realized = false;
};

// Where a function was first defined, for messages.
struct BodyOrigin {
  Ref cls;
  Selector selector = 0;
  Source source = Source::kClass;
  // Tells apart the categories or additions of a script.
  int ordinal = 0;
};

struct PendingLoad {
  Ref cls;
  Body body;
  Source source;
  // In its image's list.
  uint16_t position;
  bool doubtful = false;
};

// A call that has begun and not yet returned.
struct Frame {
  Call call;
  // The value that a setter will store, or that a getter should return.
  Ref value;
  // What a get finds.
  Entry entry;
  // The call's change is in the model. Callbacks before that see the old state.
  bool committed = false;
  bool asked_resolver = false;
  // The class of `value` overrode retain, or release, when the call began.
  bool shows_retains = false;
  bool shows_releases = false;
  // Messages to `value` and .cxx methods, directly inside this call.
  uint16_t retains = 0;
  uint16_t releases = 0;
  uint16_t copies = 0;
  uint16_t cxx_calls = 0;
  // How many pools were open when it began, and how many of them its steps cannot use.
  uint16_t pools = 0;
  uint16_t hidden_pools = 0;
};

struct Model {
  Features features;
  Verdict verdict;
  Vector<Frame> frames;

  RememberingMap<Ref, Object> objects;
  RememberingMap<Ref, Map<uint16_t, Entry>> associations;
  Map<uint16_t, Ref> weak_variables;
  Map<uint16_t, Ref> places;
  Vector<Pool> pools;
  // Objects whose count has to be compared once the outermost call returns.
  Vector<Ref> unsettled;

  RememberingMap<Ref, ClassRecord> classes;
  Map<Body, BodyOrigin> bodies;
  Vector<PendingLoad> pending_loads;
  int running_loads = 0;
  int category_ordinal = 0;
  int addition_ordinal = 0;
  bool has_nested_loads = false;
  bool has_script_classes = false;
};

}  // namespace objcfuzz
