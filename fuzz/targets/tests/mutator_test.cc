#include "targets/mutator.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "script/binary.h"

namespace objcfuzz {
namespace {

// Otherwise a saved input would not be the script that failed.
TEST(MutatorTest, WhatRunsIsWhatTheBytesSay) {
  for (const Target& target : Targets()) {
    Mutator mutator(target, Features::All());
    for (const size_t room : {1, 5, 100, 8192}) {
      std::vector<uint8_t> buffer(room);
      std::span<const uint8_t> input;
      for (uint64_t seed = 0; seed < 300; ++seed) {
        const size_t size = seed % 4 == 3 ? mutator.CrossOver(input, input, buffer, seed)
                                          : mutator.Mutate(input, buffer, seed);
        ASSERT_TRUE(size >= 1 && size <= room);
        input = {buffer.data(), size};
        Script decoded;
        DecodeAnything(input, decoded);
        ASSERT_EQ(mutator.Decode(input), decoded) << target.name << ", seed " << seed;
      }
    }
  }
}

TEST(MutatorTest, ReturnsTheFirstScriptThatPassesTheScreen) {
  for (const Target& target : Targets()) {
    Mutator mutator(target, Features::All());
    std::vector<Script> screened;
    mutator.SetScreen([&](const Script& script) {
      screened.push_back(script);
      return screened.size() == 3;
    });
    std::vector<uint8_t> buffer(1 << 16);
    std::span<const uint8_t> input;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      screened.clear();
      input = {buffer.data(), mutator.Mutate(input, buffer, seed)};
      ASSERT_EQ(screened.size(), 3);
      Script decoded;
      DecodeAnything(input, decoded);
      ASSERT_EQ(decoded, screened.back()) << target.name << ", seed " << seed;
    }
  }
}

TEST(MutatorTest, ADeadlyOperationGetsRareButStays) {
  Mutator mutator(*FindTarget("associations"), Features::All());
  const auto count_removals = [&] {
    ptrdiff_t count = 0;
    std::vector<uint8_t> buffer(8192);
    for (uint64_t seed = 0; seed < 1000; ++seed) {
      const size_t size = mutator.Mutate({}, buffer, seed);
      count += std::ranges::count(mutator.Decode({buffer.data(), size}), Op::kRemoveAll, &Step::op);
    }
    return count;
  };
  const ptrdiff_t before = count_removals();
  mutator.SteerAwayFrom({.kind = FailureKind::kCrash}, {{.op = Op::kRemoveAll}}, {});
  const ptrdiff_t after = count_removals();
  EXPECT_GT(after, 0);
  EXPECT_LT(after, before / 5);
}

}  // namespace
}  // namespace objcfuzz
