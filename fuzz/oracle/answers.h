// Replies made of several answers, each under the words of its question.
#pragma once

#include <optional>
#include <string_view>

#include "oracle/model.h"

namespace objcfuzz {

struct Answer {
  std::string_view question;
  // A number, a truth value, a body, or the bits of a reference.
  int64_t value;
};

// The one question of a probe that finds nothing wrong.
inline constexpr const char* kEveryClaimHolds = "every claim holds";

// A question that was not asked, because the runtime lacks the call, passes. An answer that no rule
// looks at is a fault of the harness, and ends the process.
class AnswerSheet {
 public:
  AnswerSheet(Model& model, const Reply& reply);
  AnswerSheet(const AnswerSheet&) = delete;
  ~AnswerSheet();

  std::optional<int64_t> Take(std::string_view question);

  template <typename T>
  void Expect(Rule rule, std::string_view question, T expected) {
    const std::optional<int64_t> actual = Take(question);
    if (!actual) return;
    if constexpr (std::is_same_v<T, Ref>) {
      verdict_.Expect(rule, kRecoverable, question, expected, Ref::FromBits(*actual));
    } else if constexpr (std::is_same_v<T, bool>) {
      verdict_.Expect(rule, kRecoverable, question, expected, *actual != 0);
    } else {
      verdict_.Expect<int64_t>(rule, kRecoverable, question, expected, *actual);
    }
  }

 private:
  Verdict& verdict_;
  Vector<Answer> unread_;
};

}  // namespace objcfuzz
