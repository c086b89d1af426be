#include "check/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "oracle/answers.h"

namespace objcfuzz {

std::unique_ptr<Journal> Journal::Open() {
  const char* path = std::getenv(kJournalVariable);
  const int descriptor = path ? open(path, O_WRONLY | O_TRUNC | O_CLOEXEC) : -1;
  return descriptor < 0 ? nullptr : std::make_unique<Journal>(descriptor);
}

Journal::~Journal() { close(descriptor_); }

void Journal::Add(const JournalEntry& entry) {
  if (entries_++ >= kMaxJournalEntries) return;
  if (write(descriptor_, &entry, sizeof entry) != sizeof entry) {
    throw std::system_error(errno, std::generic_category(), "cannot write the journal");
  }
}

void Journal::AddReply(const Reply& reply) {
  for (const Item& item : reply.items) Add({.kind = JournalEntry::kItem, .item = item});
  for (const Answer& answer :
       reply.answers ? std::span(*reply.answers) : std::span<const Answer>()) {
    JournalEntry entry{.kind = JournalEntry::kAnswer,
                       .number = static_cast<uintptr_t>(answer.value)};
    answer.question.copy(entry.question.data(), entry.question.size() - 1);
    Add(entry);
  }
  Add({.kind = JournalEntry::kReply,
       .ref = reply.ref,
       .number = reply.number,
       .well_formed = reply.well_formed,
       .object_facts = reply.object_facts ? *reply.object_facts : ObjectFacts{},
       .class_facts = reply.class_facts ? *reply.class_facts : ClassFacts{}});
}

}  // namespace objcfuzz
