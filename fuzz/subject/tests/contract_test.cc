// What the runner relies on, asked of every family. Only paths that all of them get right are used.
#include <gmock/gmock.h>

#include <array>
#include <deque>
#include <functional>
#include <map>

#include "subject/adapter.h"
#include "subject/tests/test_runtimes.h"

namespace objcfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr uintptr_t kForwarded = 99;

Subject* subject;
std::vector<int> events;
// The references that an object with custom counting has beyond its first.
std::map<Id, int> extra_references;
constexpr int kDied = -1;
std::function<void()> on_load;

const Api& api() { return subject->api(); }

template <typename Result = uintptr_t>
Result Call(Id receiver, const char* name) {
  return Send<Result>(api(), receiver, api().sel_registerName(name));
}

template <uintptr_t kResult>
MethodSpec Returning(const char* name) {
  return {name, "Q16@0:8", reinterpret_cast<Imp>(+[](Id, Sel) { return kResult; })};
}

template <int kEvent>
MethodSpec Load() {
  return MethodWithoutArguments(
      "load", +[](Id, Sel) {
        events.push_back(kEvent);
        if (on_load) std::exchange(on_load, nullptr)();
      });
}

void Dealloc(Id self, Sel /*selector*/) {
  events.push_back(kDied);
  extra_references.erase(self);
  api()._objc_rootDealloc(self);
}

void Release(Id self, Sel /*selector*/) {
  if (--extra_references[self] >= 0) return;
  subject->WillDeallocCustomCounted(self);
  Call<void>(self, "dealloc");
}

bool IsAlive(Id self, Sel /*selector*/) { return extra_references[self] >= 0; }

MemberSpecs RootMembers(bool custom_counting) {
  MemberSpecs root = {{MethodWithoutArguments("dealloc", Dealloc)},
                      {MethodWithoutArguments("initialize", +[](Id, Sel) {})}};
  if (custom_counting) {
    root.instance_methods.insert(
        root.instance_methods.end(),
        {MethodWithoutArguments(
             "retain", +[](Id self, Sel) { return ++extra_references[self], self; }),
         MethodWithoutArguments("release", Release),
         MethodWithoutArguments(
             "autorelease", +[](Id self, Sel) { return api()._objc_rootAutorelease(self); }),
         MethodWithoutArguments("allowsWeakReference", IsAlive),
         MethodWithoutArguments(
             "retainWeakReference", +[](Id self, Sel) {
               return IsAlive(self, nullptr) && ++extra_references[self] > 0;
             })});
  }
  subject->AddRootMethods(custom_counting, root);
  return root;
}

const char* FreshName() {
  static auto* const names = new std::deque<std::string>;
  return names->emplace_back("Contract" + std::to_string(names->size())).c_str();
}

Image& LoadImage(const ImageSpec& spec) {
  static auto* const images = new std::deque<std::unique_ptr<Image>>;
  Image& image = *images->emplace_back(subject->BuildImage(spec));
  image.Load();
  return image;
}

ClassLink LinkTo(Class cls) { return {api().class_getName(cls), cls}; }

Class NewRoot(bool custom_counting = true) {
  return LoadImage({{{FreshName(), {}, RootMembers(custom_counting)}}}).class_at(0);
}

Class NewSubclass(const MemberSpecs& members, const std::vector<IvarSpec>& ivars = {},
                  Class superclass = NewRoot()) {
  return LoadImage({{{FreshName(), LinkTo(superclass), members, ivars}}}).class_at(0);
}

Class RegisterPair(Class superclass, const char* name, const MemberSpecs& members) {
  const Class cls = api().objc_allocateClassPair(superclass, name, 0);
  for (const auto& [owner, methods] : {std::pair{cls, members.instance_methods},
                                       {api().object_getClass(cls), members.class_methods}}) {
    for (const MethodSpec& method : methods) {
      api().class_addMethod(owner, api().sel_registerName(method.name), method.imp, method.types);
    }
  }
  api().objc_registerClassPair(cls);
  return cls;
}

uintptr_t AskInstanceOf(Class cls, const char* name) {
  const Id object = api().class_createInstance(cls, 0);
  const uintptr_t result = Call(object, name);
  api().object_dispose(object);
  return result;
}

class Contract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    static auto* const subjects = new std::map<std::string, std::unique_ptr<Subject>>;
    const std::string library = TestLibraryOf(GetParam());
    if (library.empty()) GTEST_SKIP() << "no library is set for " << GetParam();
    std::unique_ptr<Subject>& opened = (*subjects)[GetParam()];
    if (opened == nullptr) opened = OpenSubject(library, "");
    subject = opened.get();
    subject->SetForwarder(Returning<kForwarded>("").imp);
    events.clear();
  }

  static std::vector<bool> CountingModes() {
    if (subject->features().Has(Feature::kOwnCounting)) return {true, false};
    return {true};
  }
};

#define REQUIRE(feature) \
  if (!subject->features().Has(Feature::feature)) return

TEST_P(Contract, FamilyIsToldFromSymbols) { EXPECT_EQ(subject->family(), GetParam()); }

TEST_P(Contract, ImageLoadsClassesAndCategories) {
  const char* root = FreshName();
  const char* sub = FreshName();
  const Image& image =
      LoadImage({{{sub, {root, nullptr, 1}, {{Returning<1>("m1")}, {Returning<2>("m1")}}},
                  {root, {}, RootMembers(true)}},
                 {{"Extra", {root, nullptr, 1}, {{Returning<3>("m2")}, {Returning<4>("m3")}}}}});
  const Class cls = image.class_at(0);
  EXPECT_EQ(api().class_getInstanceSize(image.class_at(1)), sizeof(Id));
  EXPECT_EQ(api().class_getSuperclass(cls), image.class_at(1));
  EXPECT_EQ(api().object_getClass(cls), image.metaclass_at(0));
  EXPECT_TRUE(api().class_isMetaClass(image.metaclass_at(0)));
  EXPECT_EQ(api().objc_lookUpClass(sub), cls);
  EXPECT_EQ(AskInstanceOf(cls, "m1"), 1);
  EXPECT_EQ(Call(cls, "m1"), 2);
  EXPECT_EQ(AskInstanceOf(cls, "m2"), 3);
  EXPECT_EQ(Call(cls, "m3"), 4);
  EXPECT_EQ(AskInstanceOf(cls, "m4"), kForwarded);
  const Method method = api().class_getInstanceMethod(cls, api().sel_registerName("m1"));
  EXPECT_EQ(api().method_getImplementation(method), Returning<1>("").imp);
  EXPECT_STREQ(api().sel_getName(api().method_getName(method)), "m1");
}

TEST_P(Contract, LoadMethodsMayUseLaterClassesOfTheirImage) {
  // libobjc2 and GCC run each +load function once in a process, and each family has one test.
  const Class root = NewRoot();
  const char* first = FreshName();
  const std::unique_ptr<Image> image = subject->BuildImage(
      {{{first, LinkTo(root), {.class_methods = {Load<1>()}}}, {FreshName(), LinkTo(root)}},
       {{"Eager", {first, nullptr, 0}, {.class_methods = {Load<2>()}}}}});
  Class seen = nullptr;
  on_load = [&] { seen = api().class_getSuperclass(image->class_at(1)); };
  image->Load();
  EXPECT_EQ(seen, root);
  EXPECT_THAT(events, testing::UnorderedElementsAre(1, 2));
}

TEST_P(Contract, CompiledAndDynamicClassesMix) {
  const Class dynamic = RegisterPair(NewRoot(), FreshName(), {{Returning<1>("m1")}});
  LoadImage({{}, {{"Extra", LinkTo(dynamic), {{Returning<2>("m2")}}}}});
  const Class compiled = NewSubclass({}, {}, dynamic);
  EXPECT_EQ(AskInstanceOf(compiled, "m1"), 1);
  EXPECT_EQ(AskInstanceOf(compiled, "m2"), 2);
}

TEST_P(Contract, WaitingCategoryIsSettledAtRegistration) {
  const Class root = NewRoot();
  const char* name = FreshName();
  LoadImage({{}, {{"Early", {name}, {{Returning<1>("m1")}}}}});
  const Class cls = RegisterPair(root, name, {});
  EXPECT_EQ(AskInstanceOf(cls, "m1"), GetParam() == "objcref" ? kForwarded : 1);
}

TEST_P(Contract, PoolReleasesTheLastReference) {
  for (const bool custom : CountingModes()) {
    std::vector<Class> roots = {NewRoot(custom)};
    if (subject->features().Has(Feature::kDynamicRoots)) {
      roots.push_back(RegisterPair(nullptr, FreshName(), RootMembers(custom)));
    }
    for (const Class root : roots) {
      events.clear();
      EXPECT_EQ(api().class_getInstanceSize(root), sizeof(Id));
      void* pool = api().objc_autoreleasePoolPush();
      const Id object = api().objc_retain(api().class_createInstance(root, 0));
      if (!custom) EXPECT_EQ(api()._objc_rootRetainCount(object), 2);
      api().objc_autoreleasePoolPush();
      api().objc_release(api().objc_autorelease(object));
      EXPECT_THAT(events, ElementsAre());
      api().objc_autoreleasePoolPop(pool);
      EXPECT_THAT(events, ElementsAre(kDied));
    }
  }
}

TEST_P(Contract, ClassObjectsAndNilMayBeRetained) {
  for (const bool custom : CountingModes()) {
    const Class root = NewRoot(custom);
    EXPECT_EQ(api().objc_retain(root), root);
    api().objc_release(root);
  }
  EXPECT_EQ(api().objc_retain(nullptr), nullptr);
  api().objc_release(nullptr);
  EXPECT_THAT(events, ElementsAre());
}

TEST_P(Contract, WeakReferencesClearAtDeath) {
  REQUIRE(kWeak);
  for (const bool custom : CountingModes()) {
    const Id object = api().class_createInstance(NewRoot(custom), 0);
    Call(object, "m1");
    Id slot = nullptr;
    api().objc_initWeak(&slot, object);
    EXPECT_EQ(api().objc_loadWeakRetained(&slot), object);
    api().objc_release(object);
    api().objc_release(object);
    EXPECT_EQ(api().objc_loadWeakRetained(&slot), nullptr);
    api().objc_destroyWeak(&slot);
  }
}

TEST_P(Contract, IvarsFollowTheSuperclass) {
  const Class parent = NewSubclass({}, {{"i1", "d", 8, 3}});
  const Class cls = NewSubclass({}, {{"i2", "c", 1, 0}, {"i3", "d", 8, 3}}, parent);
  for (const auto& [name, offset] : {std::pair{"i1", 8}, {"i2", 16}, {"i3", 24}}) {
    EXPECT_EQ(api().ivar_getOffset(api().class_getInstanceVariable(cls, name)), offset) << name;
  }
  EXPECT_EQ(api().class_getInstanceSize(cls), 32);
}

TEST_P(Contract, RecordsCarryProtocols) {
  REQUIRE(kProtocols);
  const Protocol inherited = subject->MakeProtocol(FreshName(), nullptr);
  const Protocol adopted = subject->MakeProtocol(FreshName(), inherited);
  const Protocol added = subject->MakeProtocol("Added", nullptr);
  EXPECT_STREQ(api().protocol_getName(added), "Added");
  const Class cls = NewSubclass({.protocols = {adopted}});
  EXPECT_TRUE(api().class_conformsToProtocol(cls, inherited));
  EXPECT_FALSE(api().class_conformsToProtocol(cls, added));
  LoadImage({{}, {{"Extra", LinkTo(cls), {.protocols = {added}}}}});
  EXPECT_TRUE(api().class_conformsToProtocol(cls, added));
}

TEST_P(Contract, RecordsCarryProperties) {
  REQUIRE(kProperties);
  const Class cls = NewSubclass({.properties = {{"p1", "own"}}});
  LoadImage({{}, {{"Extra", LinkTo(cls), {.class_properties = {{"p2", "added"}}}}}});
  for (const auto& [owner, name, ivar] :
       {std::tuple{cls, "p1", "own"}, {api().object_getClass(cls), "p2", "added"}}) {
    char* value = api().property_copyAttributeValue(api().class_getProperty(owner, name), "V");
    EXPECT_STREQ(value, ivar);
    std::free(value);
  }
}

TEST_P(Contract, TaggedPointersHaveTheirClass) {
  REQUIRE(kTaggedPointers);
  const Class cls = NewSubclass({{Returning<1>("m1")}});
  Call(cls, "m2");
  const Id tagged = subject->MakeTagged(cls, 7);
  EXPECT_NE(tagged, subject->MakeTagged(cls, 8));
  EXPECT_EQ(api().object_getClass(tagged), cls);
  EXPECT_EQ(Call(tagged, "m1"), 1);
}

TEST_P(Contract, CopiesKeepTheirSize) {
  std::array<char, 4> copy = {'-', '-', '-', '-'};
  api().objc_copyStruct(copy.data(), "abc", 2, 1, 0);
  EXPECT_THAT(copy, ElementsAre('a', 'b', '-', '-'));
  REQUIRE(kObjectCopy);
  auto* original = static_cast<Id*>(api().class_createInstance(NewRoot(), sizeof(Id)));
  original[1] = original;
  auto* duplicate = static_cast<Id*>(api().object_copy(original, sizeof(Id)));
  EXPECT_EQ(duplicate[1], original);
  api().object_dispose(duplicate);
  api().object_dispose(original);
}

INSTANTIATE_TEST_SUITE_P(, Contract, testing::ValuesIn(FamilyNames()),
                         [](const auto& family) { return family.param; });

TEST(OpenSubject, FeaturesFollowTheSymbols) {
  const Library library(TestLibraryOf("gcc"));
  Api calls = OpenSubject(TestLibraryOf("gcc"), "")->api();
  EXPECT_TRUE(AvailableFeatures(library, calls, Features::All()).Has(Feature::kSync));
  EXPECT_FALSE(AvailableFeatures(library, calls, {}).Has(Feature::kSync));
  calls.objc_sync_exit = nullptr;
  EXPECT_FALSE(AvailableFeatures(library, calls, Features::All()).Has(Feature::kSync));
  calls.class_addMethod = nullptr;
  EXPECT_THAT([&] { AvailableFeatures(library, calls, {}); },
              ThrowsMessage<SubjectError>(HasSubstr("does not export class_addMethod")));
}

TEST(OpenSubject, RefusesWithAReason) {
  for (const auto& [library, family, reason] :
       {std::tuple{"./no-such-library.so", "", "cannot load ./no-such-library.so"},
        {"libm.so.6", "", "is no Objective-C runtime"},
        {"libobjc.so.4", "apple", "the families are gcc, "}}) {
    EXPECT_THAT([&] { OpenSubject(library, family); },
                ThrowsMessage<SubjectError>(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace objcfuzz
