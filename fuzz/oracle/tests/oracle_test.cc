// Wrong runs are rejected under the right rule, and every legal one is accepted.
#include <gtest/gtest.h>

#include <set>

#include "oracle/answers.h"
#include "oracle/encodings.h"
#include "oracle/tests/story.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

// After `start`, each of `legal` is accepted, and `wrong` gets `verdict`.
struct Case {
  std::string start;
  std::vector<std::string> legal;
  std::string wrong;
  std::string verdict;
};

void Check(const std::string& prologue, const std::vector<Case>& cases) {
  for (const auto& [start, legal, wrong, verdict] : cases) {
    SCOPED_TRACE(start);
    Story story;
    ASSERT_EQ(story.Tell(prologue), "accepted");
    ASSERT_EQ(story.Tell(start), "accepted");
    // Each ending gets a copy of the oracle, and would upset the next if copies shared anything.
    for (const std::string& ending : legal)
      EXPECT_EQ(Story(story).Tell(ending), "accepted") << ending;
    EXPECT_EQ(story.Tell(wrong), verdict) << wrong;
  }
}

constexpr const char* kObjects = "o1 = new Root | o2 = new Custom | o3 = new Custom";

// clang-format off
TEST(Oracle, ChecksAssociations) {
  Check(kObjects, {
    {"set o1 k1 o2", {"get o1 k1 -> o2"}, "get o1 k1 -> nil", "ASSOC-01: entry lost"},
    {"set o1 k1 o2 | set o1 k1 o3", {"get o1 k1 -> o3"}, "get o1 k1 -> o2", "ASSOC-01: wrong value"},
    {"set o1 k1 o2", {"get o1 k2 -> nil"}, "get o1 k2 -> o2", "ASSOC-02: stray entry"},
    {"set o1 k1 o2 | set o1 k1 nil", {"get o1 k1 -> nil"}, "get o1 k1 -> o2", "ASSOC-03: stray entry"},
    {"set o1 k1 o2 | remove_all o1", {"get o1 k1 -> nil"}, "get o1 k1 -> o2", "ASSOC-04: stray entry"},
    {"set o1 k1 o2 (", {")"}, "!retain o2 | )", "ASSOC-07: assigned value retained"},
    {"set o2 k1 o1 retain", {"o1 has 2"}, "o1 has 1", "ASSOC-08: reference lost"},
    {"set o1 k1 o2 copy (", {"!copy o2 | ~o4 = new Custom | !copied o4 | ) | get o1 k1 -> o4"}, ")", "ASSOC-09: wrong number of copies"},
    {"set o2 k1 o1 retain | set o2 k1 nil", {"o1 has 1"}, "o1 has 2", "ASSOC-10: reference leaked"},
    {"set o2 k1 o1 retain | release o1 | set o2 k1 o1 retain (", {") | o1 has 1"}, "!dealloc o1", "ASSOC-11: reference lost"},
    {"set o1 k1 o2 retain ( | !retain o2 | ) | set o1 k1 o3 retain (", {"!retain o3 | !release o2 | )"}, "!release o2 | !retain o3", "ASSOC-12: old value released first"},
    {"set o2 k1 o1 retain | pool_push | get o2 k1 -> o1", {"o1 has 3"}, "o1 has 2", "ASSOC-13: reference lost"},
    {"set o2 k1 o1 retain_nonatomic | pool_push | get o2 k1 -> o1", {"o1 has 2", "o1 has 3"}, "o1 has 4", "ASSOC-15: reference leaked"},
    {"set o1 k0 o2", {"get o1 k0 -> o2"}, "get o1 k0 -> nil", "ASSOC-01: entry lost, relying on ASSOC-18"},
    {"A = class Root | set A k1 o1", {"get A.meta k1 -> nil"}, "get A.meta k1 -> o1", "ASSOC-19: stray entry"},
    {"A = class Root forbids_associations | o4 = new A", {"set_aborts o4 k1 nil"}, "set_aborts o4 k1 nil -> malformed", "ASSOC-22: no clean abort"},
    {"o4 = construct Root a1 | set o4 k1 o2 | dispose o4 | o5 = construct Root a1", {"get o5 k1 -> nil"}, "get o5 k1 -> o2", "ASSOC-26: stray entry"},
    {"o4 = new Root | o5 = new Root | set o1 k1 o4 retain | set o1 k2 o5 retain | release o4 | release o5 | remove_all o1 (",
     {"!dealloc o4 | ~dispose o4 | !dealloc o5 | ~dispose o5 | ) | o1 has 1", "!dealloc o5 | ~dispose o5 | !dealloc o4 | ~dispose o4 | ) | o1 has 1"},
     "!dealloc o5 | ~dispose o5 | ) | o4 has 1", "ASSOC-04: reference leaked"},
    {"set o2 k1 o1 retain | release o1 | set o2 k1 nil ( | !dealloc o1 | ~on_dealloc o1 (", {"get o2 k1 -> nil"}, "get o2 k1 -> o1", "ASSOC-03: stray entry, relying on ASSOC-29"},
    {"set o1 k1 o2 | release o1 ( | !dealloc o1 | ~on_dealloc o1 (", {"get o1 k1 -> o2"}, "get o1 k1 -> nil", "ASSOC-32: entry lost"},
  });
}

TEST(Oracle, ChecksLifetimes) {
  Check(kObjects, {
    {"", {"o4 = new Root -> 64"}, "o4 = new Root -> 64 malformed", "LIFE-01: not a fresh instance"},
    {"release o1 (", {"!dealloc o1 | ~dispose o1 | ) | o1 has 0"}, ") | o1 has 0", "LIFE-02: reference leaked"},
    {"release o1 ( | !dealloc o1", {"~dispose o1"}, "!dealloc o1", "LIFE-02: second dealloc"},
    {"retain o1 -> o1 | release o1 (", {") | o1 has 1"}, "!dealloc o1", "LIFE-02: reference lost"},
    {"release Root (", {")"}, "!dealloc Root", "LIFE-03: dealloc of what is never freed"},
    {"retain o2 (", {"!retain o2 | ) -> o2"}, ") -> o2", "LIFE-04: wrong number of retain messages"},
    {"A = class Root cxx | B = class A cxx | o4 = new B (", {"!construct o4 100 | !construct o4 110 | )"}, "!construct o4 110", "LIFE-10: wrong .cxx_construct"},
    {"weak_store w1 o1 -> o1", {"weak_load w1 -> o1"}, "weak_load w1 -> nil", "LIFE-12: target lost"},
    {"weak_store w1 o1 -> o1 | release o1 ( | !dealloc o1", {"weak_load w1 -> nil"}, "weak_load w1 -> o1", "LIFE-13: not nil"},
    {"weak_store w1 o1 -> o1", {"weak_store w1 nil -> nil"}, "weak_store w1 nil -> malformed", "LIFE-14: variable not cleared"},
    {"weak_store w1 o1 -> o1", {"weak_destroy w1"}, "weak_destroy w1 -> malformed", "LIFE-14: destroyed variable written"},
    {"release o1 ( | !dealloc o1", {"weak_store w1 o1 or_nil -> nil"}, "weak_store w1 o1 or_nil -> o1", "LIFE-16: store returned something else"},
    {"pool_push | retain o1 -> o1 | autorelease o1 | pool_push | pool_pop 2", {"o1 has 1"}, "o1 has 2", "LIFE-17: reference leaked"},
    {"pool_push | autorelease o2 | autorelease o3 | pool_pop 1 (", {"!dealloc o2 | ~dispose o2 | !dealloc o3 | ~dispose o3 | )", "!dealloc o3 | ~dispose o3 | !dealloc o2 | ~dispose o2 | )"},
     "!dealloc o2 | ~dispose o2 | !release o2", "LIFE-17: message to a dead object"},
    {"A = class Root", {"set_class o1 A -> Root"}, "set_class o1 A -> A", "LIFE-19: wrong class"},
    {"", {"sync_enter o1 -> 0"}, "sync_enter o1 -> 1", "SYNC-01: wrong status"},
  });
}

TEST(Oracle, ChecksAccessors) {
  Check(kObjects, {
    {"set_property o2 s1 o1", {"o1 has 2"}, "o1 has 3", "PROP-01: reference leaked"},
    {"set_property o1 s1 o2 copy (", {"!copy o2 1"}, ")", "PROP-02: wrong number of copies"},
    {"set_property o1 s1 o2 mutable_copy (", {"!copy o2 2"}, "!copy o2 1", "PROP-03: wrong copy message"},
    {"set_property o1 s1 o2 | set_property o1 s1 o2 (", {")"}, "!retain o2 | !release o2 | )", "PROP-04: same value retained again"},
    {"set_property o2 s1 o1 | pool_push | get_property o2 s1 -> o1", {"o1 has 3"}, "o1 has 2", "PROP-07: reference lost"},
    {"set_property o2 s1 o1 | pool_push | get_property o2 s1 nonatomic -> o1", {"o1 has 2", "o1 has 3"}, "o1 has 1", "PROP-08: reference lost"},
    {"", {"copy_struct 8"}, "copy_struct 8 -> malformed", "PROP-10: wrong bytes"},
  });
}

TEST(Oracle, ChecksMethodsAndCategories) {
  Check("A = class Root -m1 | B = class A | !initialize A 1 | !initialized A | !initialize B 1 | !initialized B | o1 = new B", {
    {"category A -m2", {"send o1 m2 -> 120"}, "send o1 m2 -> 65535", "CAT-01: method not found"},
    {"category A -m1", {"send o1 m1 -> 120"}, "send o1 m1 -> 100", "CAT-03: hidden method won"},
    {"category A -m2 | category A -m2", {"send o1 m2 -> 130"}, "send o1 m2 -> 120", "CAT-04: hidden method won"},
    {"send o1 m1 -> 100 | add_method B m1 -> 1", {"send o1 m1 -> 120"}, "send o1 m1 -> 100", "CAT-09: stale method"},
    {"category B -m1 twice", {"send o1 m1 -> 120"}, "send o1 m1 -> 121", "CAT-11: hidden method won"},
    {"add_method A m2 -> 1", {"list_methods A -> 1:100 2:120", "list_methods A -> 2:120 1:100"}, "list_methods A -> 1:100", "CAT-12: wrong methods"},
    {"category A -m1", {"list_methods A -> 1:120 1:100"}, "list_methods A -> 1:100 1:120", "CAT-13: wrong order"},
    {"category A P2", {"conforms A P1 -> 1"}, "conforms A P1 -> 0", "CAT-15: protocol lost"},
    {"category A @p1 | category A @p1", {"find_property A p1 -> 130"}, "find_property A p1 -> 120", "CAT-16: wrong property"},
    {"C = missing_class | category C -m1 | C = class A", {"find_method C m1 -> 120", "find_method C m1 -> 100"}, "find_method C m1 -> 0", "CLASS-06: method not found"},
    {"", {"graph o1 -> B"}, "graph o1 -> A", "CLASS-01: wrong isa"},
    {"", {"lookup B m2 -> 65535"}, "lookup B m2 -> 0", "CLASS-09: no forwarding"},
    {"", {"responds B m1 -> 1"}, "responds B m2 -> 1", "CLASS-11: stray method"},
    {"", {"add_method A m1 -> 0"}, "add_method A m1 -> 1", "CLASS-12: method added twice"},
    {"", {"replace_method B m1 -> 0"}, "replace_method B m1 -> 100", "CLASS-13: inherited method replaced"},
    {"set_implementation B m1 -> 100", {"send o1 m1 -> 120"}, "send o1 m1 -> 100", "CLASS-14: wrong method"},
    {"add_method B m2 -> 1 | exchange A m1 B m2", {"send o1 m1 -> 120"}, "send o1 m1 -> 100", "CLASS-15: wrong method"},
    {"category A resolver | send o1 m2 ( | !resolve B 2 | ) -> 65535", {"send o1 m2 -> 65535", "send o1 m2 ( | !resolve B 2 | ) -> 65535"}, "send o1 m3 -> 65535", "CLASS-17: resolver not asked"},
    {"", {"kind_of o1 A -> 1"}, "kind_of o1 A -> 0", "CLASS-19: wrong answer"},
    {"", {"A = allocate_class Root -> 0"}, "A = allocate_class Root -> 64", "CLASS-22: name given twice"},
    {"C = allocate_class Root | add_ivar C i1 -> 1 | add_ivar C i2 double -> 1 | register_class C", {"list_ivars C -> 24 1:8 2:16"}, "list_ivars C -> 24 1:8 2:12", "CLASS-25: unsound layout"},
    {"", {"set_superclass B Root -> A"}, "set_superclass B Root -> Root", "CLASS-34: wrong former superclass"},
  });
}

TEST(Oracle, ChecksLoading) {
  Check("A = class Root +load +initialize | B = class A +load | category A +load | image (", {
    {"!load A 100 | !loaded nil | !load B 110 | !loaded nil", {"!load A 120 | !loaded nil | )"}, ")", "LOAD-04: missed +load"},
    {"!load A 100 | !loaded nil", {"!load B 110"}, "!load A 100", "LOAD-04: +load ran again"},
    {"", {"!load A 100"}, "!load B 110", "LOAD-05: subclass loaded first"},
    {"!load A 100 | !loaded nil", {"!load B 110"}, "!load A 120", "LOAD-06: +load out of order"},
    {"", {}, "!initialize A 101", "LOAD-09: +initialize while loading"},
    {"!load A 100", {"!loaded nil | !load B 110"}, "!load B 110", "LOAD-10: +load inside another"},
    {"send A m1 (", {"!initialize A 101 | !initialized A | ) -> 65535"}, ") -> 65535", "LOAD-11: missed +initialize"},
    {"send B m1 ( | !initialize A 101 | !initialized A", {"!initialize B 101"}, "!initialize B 1", "LOAD-12: wrong method"},
    {"find_class A (", {") -> A"}, "!initialize A 101", "LOAD-14: early +initialize"},
  });
}

TEST(Oracle, RefusesUndefinedCalls) {
  Check(kObjects, {
    {"dispose o1", {}, "get o1 k1", "refused: the object is dead"},
    {"set o2 k1 o1 retain | release o1", {"retain o1 -> o1"}, "release o1", "refused: the script has no reference that it may give up"},
    {"o3 has 1 | pool_push | retain o1 -> o1 | autorelease o1 | autorelease o2 | pool_pop 1 ( | !dealloc o2", {"dispose o3"}, "dispose o1", "refused: a running call may have yet to release it"},
    {"", {"set nil k1 nil"}, "set nil k1 o1", "refused: a nil owner can take only nil"},
    {"", {"pool_push | autorelease o1"}, "autorelease o1", "refused: no pool is open"},
    {"", {}, "weak_load w1", "refused: the weak variable is not initialized"},
    {"A = allocate_class Root", {"register_class A | o4 = new A"}, "o4 = new A", "refused: the class is not registered yet"},
    {"A = dynamic_class Root | register_class A | o4 = new A", {"dispose o4 | dispose_class A"}, "dispose_class A", "refused: the class has instances"},
    {"A = class Root | B = class A", {}, "set_superclass A B", "refused: the classes would form a cycle"},
  });
}
// clang-format on

TEST(Oracle, ChecksWhatInspectionShows) {
  const auto inspect = [](const ObjectFacts& facts) {
    Story story;
    story.Tell("o1 = new Root | set o1 k1 Root");
    return story.Answer({.op = Op::kInspectObject, .target = {Ref::kObject, 1}},
                        {.object_facts = &facts});
  };
  EXPECT_EQ(inspect({true, true, 1, 1, 0}), "accepted");
  EXPECT_EQ(inspect({false, true, 1, 1, 0}), "ASSOC-23: wrong has_assoc");
  EXPECT_EQ(inspect({true, true, 2, 1, 0}), "ASSOC-37: wrong number of entries");
  EXPECT_EQ(inspect({true, true, 1, 1, 128}), "LIFE-05: wrong total count");
  const auto inspect_class = [](const ClassFacts& facts) {
    Story story;
    story.Tell("A = class Root | category A -m1");
    return story.Answer({.op = Op::kInspectClass, .target = {Ref::kClass, kFirstScriptClass}},
                        {.class_facts = &facts});
  };
  EXPECT_EQ(inspect_class({.parked_categories = 1}), "accepted");
  EXPECT_EQ(inspect_class({}), "CAT-07: wrong number of parked categories");
  EXPECT_EQ(inspect_class({.realized = true}), "LOAD-02: wrong realization");
}

TEST(Oracle, ChecksEachKindOfAnswer) {
  const struct {
    const char* step;
    Answer right;
    const char* rule;
  } cases[] = {
      {"plain_object", {"count after retain", 2}, "ROOT-03"},
      {"raw_object 300", {"count after the retains", 301}, "LIFE-05"},
      {"raw_object 1", {"_noteAssociatedObjects messages", 2}, "ASSOC-25"},
      {"failing_construct 3", {"classes destructed", 21}, "LIFE-24"},
      {"object_ivar 1 strong", {"count after object_copy", 3}, "CLASS-35"},
      {"object_ivar 1 weak", {"count after object_copy", 1}, "CLASS-35"},
      {"copy_cpp_object 1", {"copies made", 1}, "PROP-17"},
      {"hook_set", {"hooks that ran, in order", 21}, "ASSOC-24"},
      {"set_version A 2", {"version before", 0}, "CLASS-37"},
      {"names A", {"object_isClass", 1}, "CLASS-38"},
      {"selectors m1 m2", {"sel_getUid", 0}, "CLASS-05"},
      {"protocol -m1 optional-m3", {"methods found", 5}, "CLASS-39"},
      {"attributes", {"each is found by name", 1}, "CLASS-40"},
  };
  for (const auto& [step, right, rule] : cases) {
    const auto answer = [&](int64_t value) {
      Story story;
      story.Tell("A = class Root");
      const Vector<Answer> answers{{right.question, value}};
      return story.Answer(ParseText(step).script[0], {.answers = &answers});
    };
    EXPECT_EQ(answer(right.value), "accepted") << step;
    EXPECT_EQ(answer(right.value ^ 1), std::string(rule) + ": " + std::string(right.question));
  }
}

TEST(Oracle, ChecksTheClassListAndReturnedObjects) {
  const Ref first_class{Ref::kClass, kFirstScriptClass};
  std::vector<Item> listed{{.cls = first_class}};
  for (uint32_t i = 0; i < std::size(kBuiltInClasses); ++i)
    listed.push_back({.cls = {Ref::kClass, i}});
  Story story;
  story.Tell("A = class Root");
  EXPECT_EQ(story.Answer({.op = Op::kListClasses}, {.number = 1, .items = listed}), "accepted");
  EXPECT_EQ(
      story.Answer({.op = Op::kListClasses}, {.number = 1, .items = std::span(listed).subspan(1)}),
      "CLASS-36: wrong number of times listed");
  Check("o1 = new Root | pool_push",
        {{"hand_over o1 retained -> o1",
          {"o1 has 1", "o1 has 2"},
          "o1 has 3",
          "LIFE-23: reference leaked"},
         {"hand_over o1 pooled -> o1", {"o1 has 2"}, "o1 has 1", "LIFE-23: reference lost"},
         {"",
          {"must_abort required_class"},
          "must_abort required_class -> malformed",
          "ROOT-04: no abort"}});
}

Vector<Type> TypesOf(const std::string& block, Features features = Features::All()) {
  return ReadTypes(ParseText("layout {" + block + "}").script, 0, features, [](size_t, Refusal) {});
}

template <typename CType>
void ExpectType(const std::string& written, std::string_view text) {
  const Type type = TypesOf(written, {Feature::kClangTypes}).at(0);
  EXPECT_EQ(type.text, text);
  EXPECT_EQ(type.extent, (Extent{sizeof(CType), alignof(CType)})) << text;
}

TEST(Types, FollowTheCompiler) {
  // clang-format off
  struct Mixed { char c; double d[3]; short s; };
  union Odd { char c[5]; int i; };
  struct Nested { char c; Odd odd; void* p; long double d; };
  struct WideBits { unsigned bits : 17; short s; };
  struct Bits { unsigned bits : 3; char c; };
  // clang-format on
  ExpectType<Mixed>("struct { scalar char; array 3 { scalar double }; scalar short }",
                    "{Tag=c[3d]s}");
  ExpectType<Nested>(
      "struct { scalar char; union anonymous { array 5 { scalar char }; scalar int }\n"
      "pointer { struct {} }; scalar long_double }",
      "{Tag=c(?=[5c]i)^{Tag}D}");
  ExpectType<WideBits>("struct bit_field wide_field { scalar short }", "{Tag=b0I17s}");
  ExpectType<Bits>("struct bit_field { scalar char }", "{Tag=b0I3c}");
  ExpectType<const char*>("pointer const in { scalar char }", "nr*");
  ExpectType<void* [2]>("array 2 { scalar typed_block out }", "[2@?]");
  EXPECT_EQ(MakeSignature(TypesOf("scalar object; scalar int; scalar block"), 0).text,
            "@28@0:8i16@?20");
  EXPECT_TRUE(TypesOf("struct {}; array 2 {}").empty());
  EXPECT_TRUE(TypesOf("array 1100 { array 1100 { array 1100 { scalar int } } }").empty());
}

TEST(Oracle, ChecksLayouts) {
  const auto answer = [](const std::string& written, Extent extent, int64_t length,
                         Features features = Features::All()) {
    const Type type = TypesOf(written).at(0);
    const EncodingFacts facts{&type, extent, length};
    return Story(features).Answer({.op = Op::kLayout}, {.encoding_facts = &facts});
  };
  EXPECT_EQ(answer("scalar int", {4, 4}, 1), "accepted");
  EXPECT_EQ(answer("scalar int", {8, 8}, 1), "ENC-01: size too large");
  EXPECT_EQ(answer("scalar block", {8, 8}, 1), "ENC-02: wrong end of type");
  EXPECT_EQ(answer("scalar int const", {0, 1}, 2), "ENC-03: size too small");
  EXPECT_EQ(answer("struct bit_field {}", {1, 1}, 8), "accepted");
  EXPECT_EQ(answer("struct { scalar int }", {4, 1}, 7), "ENC-05: wrong alignment");
  EXPECT_EQ(answer("scalar long", {4, 4}, 1), "accepted");
  EXPECT_EQ(answer("scalar long", {8, 8}, 1), "accepted");
  EXPECT_EQ(answer("scalar long", {8, 4}, 1), "ENC-06: wrong alignment");
  EXPECT_EQ(answer("scalar named_object", {8, 8}, 1, {}), "accepted");
  EXPECT_EQ(answer("scalar named_object", {8, 8}, 1), "ENC-02: wrong end of type");
}

TEST(Oracle, ChecksSignatures) {
  using namespace std::string_literals;
  const MethodSignature asked = MakeSignature(TypesOf("scalar c_string byref"), 1);
  const auto answer = [&](const std::function<void(EncodingFacts&)>& change) {
    EncodingFacts facts{.signature = &asked,
                        .stored_text = "v24@0:8R*16",
                        .arguments = 3,
                        .parts = {{"v", {"v\0\0~~~~"s}}, {"@"}, {":"}, {"R*", {"R~~~~"}}, {}}};
    change(facts);
    return Story(Features{}).Answer({.op = Op::kSignature}, {.encoding_facts = &facts});
  };
  EXPECT_EQ(answer([](auto&) {}), "accepted");
  EXPECT_EQ(answer([](auto& it) { it.arguments = 4; }), "accepted");
  EXPECT_EQ(answer([](auto& it) { it.arguments = 2; }), "ENC-07: wrong number of arguments");
  EXPECT_EQ(answer([](auto& it) { it.stored_text = "~"; }), "ENC-08: types not kept");
  EXPECT_EQ(answer([](auto& it) { it.parts[1] = {"@0"}; }), "ENC-09: offset left on the type");
  EXPECT_EQ(answer([](auto& it) { it.parts[4] = {""}; }), "ENC-09: type past the last");
  EXPECT_EQ(answer([](auto& it) { it.parts[0].buffers[0][2] = '~'; }), "ENC-10: buffer not padded");
  EXPECT_EQ(answer([](auto& it) { it.parts[3].buffers[0][1] = 0; }), "ENC-10: buffer overrun");
  EXPECT_EQ(answer([](auto& it) { it.parts[3] = {"*"}; }), "ENC-11: qualifiers changed");
}

TEST(Rules, HaveDistinctIdsAndSayWhatChecksThem) {
  std::set<std::string_view> ids;
  int unchecked = 0;
  for (const RuleInfo& rule : Rules()) {
    EXPECT_TRUE(ids.insert(rule.id).second) << rule.id;
    EXPECT_EQ(FindRule(rule.id), &InfoOf(rule.rule));
    unchecked += rule.checked_by.starts_with("unchecked: ") && !rule.id.starts_with("THREAD");
  }
  EXPECT_LE(unchecked, 10);
}

}  // namespace
}  // namespace objcfuzz
