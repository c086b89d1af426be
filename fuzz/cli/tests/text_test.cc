#include <gmock/gmock.h>

#include "cli/known.h"
#include "cli/strings.h"

namespace objcfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST(StringsTest, OnlyPrintableUtf8Survives) {
  EXPECT_EQ(Printable("é\t漢\n😀"), "é\t漢\n😀");
  EXPECT_EQ(Printable("\033[2J\xff"), "\uFFFD[2J\uFFFD");
  for (const char* bad : {"\xc0\x80", "\xed\xa0\x80", "\xef\xbf\xbf", "\xc2\x9b", "\xe6\xbc"}) {
    EXPECT_THAT(Printable(bad), testing::StartsWith("\uFFFD"));
  }
}

TEST(StringsTest, QuotingKeepsTextAsText) {
  EXPECT_EQ(ShellQuote("a/b.so"), "a/b.so");
  EXPECT_EQ(ShellQuote("it's $x"), "'it'\\''s $x'");
  EXPECT_EQ(EscapeXml("<a b=\"&\">"), "&#60;a b=&#34;&#38;&#34;&#62;");
  EXPECT_EQ(EscapeMarkdown("[a](b)|\n<i>"), "\\[a\\](b)\\| \\<i\\>");
  EXPECT_EQ(MarkdownBlock("```"), "``````text\n```\n``````\n\n");
}

TEST(StringsTest, Sha1MatchesLibFuzzersFileNames) {
  EXPECT_EQ(Sha1("\n"), "adc83b19e793491b1c6ea0fd8b46cd9f32e592fc");
}

TEST(ReportTest, ARuntimesOutputStaysText) {
  const std::string markup = "</pre><img src=x>]]>\x01";
  Report report{.runtime = {.runtime_option = markup}, .operations = 1};
  report.entries.push_back({.id = "crash-1", .signature = markup, .command = markup});
  report.entries[0].finding = {.failure = {.kind = FailureKind::kCrash, .symptom = markup},
                               .trace = markup,
                               .output = markup};
  for (const std::string& page : {ReportHtml(report), ReportJunit(report)}) {
    EXPECT_THAT(page, HasSubstr("img src=x"));
    for (const char* raw : {"<img", "]]>", "\x01"}) EXPECT_THAT(page, Not(HasSubstr(raw)));
  }
}

TEST(ReportTest, AnIdleRunIsNotGreen) {
  Report report{.targets = {{.name = "weak"}}};
  EXPECT_EQ(report.Status(), kUnusable);
  EXPECT_THAT(ReportJunit(report), HasSubstr("<error "));
  report.operations = 1;
  EXPECT_EQ(report.Status(), kNothingFound);
}

TEST(KnownTest, ReadsWhatItWritesHoweverItWasSaved) {
  const KnownFinding finding{"crash: SIGSEGV in release",
                             ParseText("a = new Root\nrelease a").script};
  const std::string clean = KnownFindings::Heading() + KnownFindings::PrintEntry(finding);
  const auto replaced = [&](char from, std::string_view to) {
    std::string text;
    for (const char letter : clean) text += letter == from ? to : std::string_view(&letter, 1);
    return text;
  };
  for (const std::string& text : {clean, "\xEF\xBB\xBF" + clean, replaced('\n', " \r\n\r\n"),
                                  replaced('\n', "\r"), replaced(' ', "\t"), replaced('f', "F")}) {
    const KnownFindings known = KnownFindings::Parse(text, "known.txt");
    EXPECT_TRUE(known.Contains(finding.signature)) << text;
    EXPECT_FALSE(known.Contains("crash: SIGSEGV in set"));
    EXPECT_EQ(known.all().at(0).script, finding.script);
  }
}

TEST(KnownTest, NamesTheLineAndTheCause) {
  const auto refuses = [](const char* text, const char* message) {
    EXPECT_THAT([&] { KnownFindings::Parse(text, "k"); },
                ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  };
  refuses("\nfinding x\n", "k:2: a file of known findings starts with");
  refuses("objcfuzz known findings 2\n", "k:1: this objcfuzz reads version 1");
  refuses("objcfuzz known findings 1\nstray\n", "k:2: expected 'finding'");
  refuses("objcfuzz known findings 1\nfinding x\n\n  relase a\n", "k:4: ");
}

}  // namespace
}  // namespace objcfuzz
