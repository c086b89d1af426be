#include "oracle/answers.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace objcfuzz {

AnswerSheet::AnswerSheet(Model& model, const Reply& reply)
    : verdict_(model.verdict), unread_(*reply.answers) {}

AnswerSheet::~AnswerSheet() {
  if (unread_.empty()) return;
  std::fprintf(stderr, "objcfuzz: no rule checks '%s'\n", std::string(unread_[0].question).c_str());
  std::abort();
}

std::optional<int64_t> AnswerSheet::Take(std::string_view question) {
  const auto answer = std::ranges::find(unread_, question, &Answer::question);
  if (answer == unread_.end()) return std::nullopt;
  const int64_t value = answer->value;
  unread_.erase(answer);
  return value;
}

}  // namespace objcfuzz
