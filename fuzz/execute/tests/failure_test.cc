#include "execute/failure.h"

#include <gtest/gtest.h>

#include <csignal>
#include <memory>

#include "check/runner.h"

namespace objcfuzz {
namespace {

std::string DeathSignature(int status, std::string_view output) {
  const auto progress = std::make_unique<Progress>();
  progress->call = {.op = Op::kSet};
  return Signature(DeathAt(*progress, status, output));
}

TEST(FailureTest, ACrashHasOneSignatureInEveryBuild) {
  const std::string bare = DeathSignature(SIGSEGV, "");
  EXPECT_EQ(bare, "crash: SIGSEGV in set");
  EXPECT_EQ(DeathSignature(256, "SUMMARY: AddressSanitizer: SEGV (/a.so+0x1)"), bare);
  EXPECT_EQ(DeathSignature(256, "SUMMARY: UndefinedBehaviorSanitizer: stack-overflow (x)"), bare);
}

TEST(FailureTest, ASanitizerReportIsKnownByItsErrorType) {
  EXPECT_EQ(DeathSignature(256,
                           "ERROR: AddressSanitizer: attempting double-free\n"
                           "SUMMARY: AddressSanitizer: double-free (/a.so+0x1)\n"),
            "sanitizer: double-free in set");
  EXPECT_EQ(DeathSignature(256, "SUMMARY: ThreadSanitizer: data race a.cc:1"),
            "sanitizer: data race in set");
}

TEST(FailureTest, IdentityLeavesOutWhatShrinkingMayRemove) {
  const Failure plain{.rule = Rule::kAssoc10, .symptom = "died early", .call = {.op = Op::kSet}};
  Failure nested = plain;
  nested.hook = Op::kOnDealloc;
  nested.relies_on = Rule::kAssoc29;
  EXPECT_TRUE(SameIdentity(plain, nested));
  EXPECT_NE(Signature(plain), Signature(nested));
  nested.call.op = Op::kGet;
  EXPECT_FALSE(SameIdentity(plain, nested));
}

TEST(FailureTest, OnlyAMismatchCanBeADifference) {
  EXPECT_FALSE(IsDifference({.rule = Rule::kAssoc10}));
  EXPECT_TRUE(IsDifference({.rule = Rule::kAssoc12}));
  EXPECT_TRUE(IsDifference({.rule = Rule::kAssoc23}));
  const Failure reliant{.rule = Rule::kAssoc10, .relies_on = Rule::kAssoc29};
  EXPECT_TRUE(IsDifference(reliant));
  EXPECT_EQ(RuleLabel(reliant), "ASSOC-29");
  EXPECT_FALSE(IsDifference({.kind = FailureKind::kHang, .relies_on = Rule::kAssoc29}));
}

}  // namespace
}  // namespace objcfuzz
