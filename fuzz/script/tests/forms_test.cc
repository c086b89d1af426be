// The text and binary forms: round trips, error messages, limits, and the frozen versions.
#include <gmock/gmock.h>

#include <cstdio>
#include <fstream>

#include "script/binary.h"
#include "script/fuzzer_moves.h"
#include "script/members.h"

namespace objcfuzz {

void PrintTo(const Step& step, std::ostream* out) { *out << PrintStep(step); }

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Script Parse(std::string_view text) { return ParseText(text).script; }

std::span<const uint8_t> Bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

std::string ErrorOf(std::string_view content, std::string_view file = "a.ops") {
  try {
    ReadInput(file, Bytes(content));
  } catch (const ScriptError& error) {
    return std::to_string(error.line()) + ": " + error.what();
  }
  return "no error";
}

std::string Repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

constexpr std::string_view kExample =
    "version 1\n"
    "owner = new Root\n"
    "value = new Root\n"
    "on_dealloc value { get owner k1 }\n"
    "set owner k1 value retain\n"
    "release value\n"
    "set owner k1 nil\n";

TEST(Text, KeepsNamesAndLines) {
  const ParsedScript parsed = ParseText(kExample);
  EXPECT_EQ(PrintText(parsed.script, parsed.names), kExample);
  EXPECT_THAT(parsed.lines, ElementsAre(2, 3, 4, 4, 5, 6, 7));
  EXPECT_EQ(parsed.script[3],
            (Step{.op = Op::kGet, .depth = 1, .target = {Ref::kObject, 1}, .name = 1}));
}

TEST(Text, ReadsFilesAsPeopleSaveThem) {
  const auto with = [](char from, std::string_view to) {
    std::string text;
    for (const char c : kExample) text += c == from ? to : std::string_view(&c, 1);
    return text;
  };
  std::string upper(kExample);
  for (char& c : upper) c = static_cast<char>(std::toupper(c));
  for (const std::string& text :
       {with('\n', "\r\n"), with('\n', "\r"), with('\n', " \n\n\t"), with('\n', "; "),
        with('\n', " # caf\xc3\xa9 { ;\n"), with(' ', "\t"), with(' ', "\xc2\xa0"),
        with('{', "\n{\n"), upper, "\xef\xbb\xbf" + with('\n', "\r\n"),
        std::string(kExample.substr(0, kExample.size() - 1)),
        std::string(kExample.substr(kExample.find('\n')))}) {
    EXPECT_EQ(ReadInput("a.ops", Bytes(text)).script, Parse(kExample)) << text;
    EXPECT_EQ(ReadInput("crash-1", Bytes(text)).script, Parse(kExample)) << text;
  }
  EXPECT_EQ(Parse("Owner = new root; get OWNER K1"), Parse("o1 = new Root; get o1 k1"));
}

TEST(Text, NamesTheLineAndTheCause) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"\n\nrelaese o1", "3: unknown operation 'relaese'; did you mean 'release'?"},
      {"\r\n# x\r\nset o1 k1 o2 retian", "3: unknown policy 'retian'; did you mean 'retain'?"},
      {"A = class Root +laod", "1: unknown member '+laod'; did you mean '+load'?"},
      {"layout {\n scalar dubble }", "2: unknown type 'dubble'; did you mean 'double'?"},
      {"layout { scalar int cosnt }", "1: unknown trait 'cosnt'; did you mean 'const'?"},
      {"owner = new Root\nget ownr k1", "2: nothing is named 'ownr'; did you mean 'owner'?"},
      {"category A cxx", "1: this operation cannot declare 'cxx'"},
      {"get o1 m1", "1: 'm1' cannot be the KEY; use k0 to k1117"},
      {"pool_pop 99999999999", "1: '99999999999' cannot be the LEVELS; use 1 to 4"},
      {"get o1", "1: the KEY is missing; expected 'get OWNER KEY'"},
      {"get o1 k1 k2", "1: unexpected 'k2'; expected 'get OWNER KEY'"},
      {"get o1 k1 { }", "1: unexpected '{'; expected 'get OWNER KEY'"},
      {"on_dealloc o1", "1: unexpected end of line; expected 'on_dealloc OBJECT { ... }'"},
      {"new Root", "1: expected 'OBJECT = new CLASS'"},
      {"x = get o1 k1", "1: expected 'get OWNER KEY'"},
      {"x =", "1: expected an operation"},
      {"\non_load {\npool_push\n", "2: this '{' is never closed"},
      {"pool_push\n}", "2: this '}' closes nothing"},
      {"image { pool_push }", "1: 'pool_push' cannot stand inside 'image'"},
      {"on_load { next_script }", "1: 'next_script' cannot stand inside 'on_load'"},
      {"scalar int", "1: 'scalar' cannot stand on its own"},
      {"9x = new Root", "1: '9x' is no name; use letters, digits and _"},
      {"Root = class nil", "1: 'Root' already names something else"},
      {"x = new Root\nx = class Root", "2: 'x' already names something else"},
      {"category Root", "1: 'Root' cannot be the CLASS here, which must be a class of the script"},
      {"ab = new Root; AB = new Root; retain Ab",
       "1: 'Ab' could mean 'ab' or 'AB'; match the case of one"},
      {"get\xc2\xado1", "1: unknown operation 'get\\xc2\\xado1'; did you mean "},
      {"version x", "1: expected 'version 1'"},
      {"\nversion 3", "2: this script has version 3, and this objcfuzz reads up to version 2"},
      {"\x7fOPS\x03", "0: this script has version 3"},
      {{"\xff\xfeg\0e\0t\0", 8}, "0: this has NUL bytes, as UTF-16 does; save the script as UTF-8"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(ErrorOf(text), testing::StartsWith(error));
}

TEST(Limits, AreRefusedWithTheirValue) {
  EXPECT_EQ(ErrorOf(std::string(kMaxScriptBytes + 1, ' ')), "0: an input has at most 16 MiB");
  EXPECT_EQ(Parse(Repeated("pool_push\n", kMaxSteps)).size(), kMaxSteps);
  EXPECT_EQ(ErrorOf(Repeated("pool_push\n", kMaxSteps + 1)),
            "200001: a script has at most 200000 steps");
  EXPECT_EQ(ErrorOf("\x7fOPS\x01" + std::string(kMaxSteps + 1, char{9}), "crash-1"),
            "0: a script has at most 200000 steps");
  EXPECT_EQ(ErrorOf(Repeated("on_load {\n", 100'000)), "9: blocks nest at most 7 deep");
  std::string classes;
  for (uint32_t i = 0; i < kMaxClasses; ++i)
    classes += "Kind" + std::to_string(i) + " = class nil\n";
  EXPECT_THAT(ErrorOf(classes), HasSubstr("249: a script may name at most 19999 objects and 248"));
  EXPECT_LT(ErrorOf(std::string(1 << 20, 'x')).size(), 120);
}

TEST(Forms, KeepGeneratedScripts) {
  for (const Target& target : Targets()) {
    FuzzerMoves moves(target, Features::All());
    Random random(1);
    Script script;
    Script earlier;
    for (int i = 0; i < 100; ++i) {
      if (i % 4 == 3) moves.CrossOver(random, script, earlier);
      earlier = script;
      moves.Mutate(random, script);
      ASSERT_EQ(Parse(PrintText(script)), script);
      ASSERT_EQ(ReadInput("crash-1", Encode(script)).script, script);
    }
  }
}

TEST(Binary, CutsOnlyBetweenSteps) {
  const Script script = Parse(kExample);
  for (size_t room = 0; room < Encode(script).size(); ++room) {
    std::vector<uint8_t> buffer(room);
    buffer.resize(EncodeInto(script, buffer));
    Script decoded;
    DecodeAnything(buffer, decoded);
    ASSERT_LT(decoded.size(), script.size());
    EXPECT_TRUE(std::equal(decoded.begin(), decoded.end(), script.begin()));
  }
}

TEST(Binary, GivesAFuzzerNothingForANewerVersion) {
  Script script = Parse(kExample);
  DecodeAnything(Bytes("\x7fOPS\x03\x09"), script);
  EXPECT_TRUE(script.empty());
}

// One step with a different value in each field, inside a block if it needs one.
Script Sample(const Operation& operation) {
  Script script;
  for (const Operation& outer : Operations()) {
    if (!script.empty() || FitsIn(operation.op, Block::kSteps)) break;
    if (FitsIn(operation.op, outer.block)) script = Sample(outer);
  }
  Step step{.op = operation.op, .depth = static_cast<uint8_t>(script.size())};
  uint32_t ordinal = 0;
  for (const Operand& operand : operation.operands) {
    operand.Write(step, operand.is_optional() ? 0 : operand.Normalise(++ordinal));
  }
  script.push_back(step);
  return script;
}

// Every operation, every word, and every kind of reference.
std::vector<Script> Catalogue() {
  std::vector<Script> scripts;
  for (const Operation& operation : Operations()) {
    const Script plain = scripts.emplace_back(Sample(operation));
    for (const Operand& operand : operation.operands) {
      for (uint32_t word = 0; word < operand.words.size(); ++word) {
        const uint32_t value = operand.form == Operand::Form::kMembers ? 1U << word : word;
        if (value == 0 || !operand.Accepts(value)) continue;
        operand.Write(scripts.emplace_back(plain).back(), value);
      }
    }
  }
  for (const BuiltInClass& built_in : kBuiltInClasses) {
    scripts.push_back(Parse("retain " + std::string(built_in.name)));
  }
  scripts.push_back(Parse("retain nil; retain tagged4; retain Z.meta; retain C27; retain o19999"));
  return scripts;
}

std::string Hex(const Script& script) {
  std::string hex;
  for (const uint8_t byte : Encode(script)) {
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return hex;
}

TEST(Versions, KeepTheirMeaningAndCoverEveryWord) {
  std::vector<Script> missing = Catalogue();
  std::string header;
  std::string path;
  for (uint32_t version = 1; version <= kScriptVersion; ++version) {
    header = "7f4f50530" + std::to_string(version);
    path = OBJCFUZZ_VERSIONS "/version_" + std::to_string(version) + ".txt";
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with('#')) continue;
      const Script script = Parse(line);
      EXPECT_EQ(Hex(script), header + line.substr(line.rfind(' ') + 1)) << line;
      EXPECT_EQ(ReadInput("crash-1", Encode(script)).script, script) << line;
      EXPECT_THAT(PrintText(script), testing::StartsWith("version " + std::to_string(version)));
      std::erase(missing, script);
    }
  }
  std::string lines;
  for (const Script& script : missing) {
    std::string text = PrintSteps(script);
    std::ranges::replace(text, '\n', ';');
    text.back() = ' ';
    lines += text + "# " + Hex(script).substr(header.size()) + "\n";
  }
  EXPECT_TRUE(missing.empty()) << "Append to " << path << ":\n" << lines;
}

// An engine that mutates bytes may have stored any of these with the first release.
TEST(Versions, NeverGiveOlderBytesANewerMeaning) {
  const Script newer = Parse("A = class Root overrides_release; probe 9");
  const std::vector<uint8_t> bytes = Encode(newer);
  constexpr size_t kHeaderSize = 5;
  std::vector<uint8_t> older = bytes;
  older[kHeaderSize - 1] = 1;
  // The probe's code is passed over, and its count is the code of pool_push.
  const Script meaning = Parse("A = class Root; pool_push");
  EXPECT_EQ(ReadInput("crash-1", older).script, meaning);
  EXPECT_EQ(ReadInput("crash-1", std::span(bytes).subspan(kHeaderSize)).script, meaning);
}

}  // namespace
}  // namespace objcfuzz
