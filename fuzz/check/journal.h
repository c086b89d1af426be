// Everything that a run feeds the oracle, written as it happens. Another process can then replay
// it, even if the subject crashed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "oracle/events.h"

namespace objcfuzz {

// Names the file that a Runner writes its journal to. Workers inherit it.
inline constexpr const char* kJournalVariable = "OBJCFUZZ_JOURNAL";
// A journal stops at this length.
inline constexpr size_t kMaxJournalEntries = 100'000;

struct JournalEntry {
  enum Kind : uint8_t {
    kBuiltIn,
    kCall,
    kCallback,
    kItem,  // of the next reply, as are answers
    kAnswer,
    kReply,
    kCount,  // of the next object that the oracle asks about
    kScriptEnd,
  };
  Kind kind;
  Call call;
  uint32_t step = 0;
  Callback callback;
  Item item;
  Ref ref;
  uintptr_t number = 0;
  bool well_formed = true;
  ObjectFacts object_facts;
  ClassFacts class_facts;
  // Null-terminated. Its answer is `number`.
  std::array<char, 200> question{};
};

class Journal {
 public:
  // Null unless the variable names a file that exists, which is then emptied.
  static std::unique_ptr<Journal> Open();
  explicit Journal(int descriptor) : descriptor_(descriptor) {}
  Journal(const Journal&) = delete;
  ~Journal();

  void Add(const JournalEntry& entry);
  void AddReply(const Reply& reply);

 private:
  int descriptor_;
  size_t entries_ = 0;
};

}  // namespace objcfuzz
