// Prints the records that clang emitted for declarations.mm and those built in memory, word by
// word, and compares the texts.
#include "subject/records/apple_image.h"

#include <gmock/gmock.h>

#include <span>
#include <sstream>

extern "C" {
char _objc_empty_cache;
extern void *__start_objc_classlist[], *__stop_objc_classlist[];
extern void *__start_objc_nlclslist[], *__stop_objc_nlclslist[];
extern void *__start_objc_catlist[], *__stop_objc_catlist[];
extern void *__start_objc_nlcatlist[], *__stop_objc_nlcatlist[];
extern void* __start_objc_protolist[];
}

namespace objcfuzz::apple {
namespace {

template <typename Record>
std::span<const Record> Entries(std::ostream& out, const List* list) {
  if (list == nullptr) return {};
  out << " list of " << list->count << " by " << list->entry_size;
  return {reinterpret_cast<const Record*>(list + 1), list->count};
}

void PrintMethods(std::ostream& out, const List* list) {
  for (const MethodRecord& method : Entries<MethodRecord>(out << "\n methods", list)) {
    out << ", " << method.name << " " << method.types << " " << (method.imp != nullptr);
  }
}

void PrintProperties(std::ostream& out, const List* list) {
  for (const PropertyRecord& property : Entries<PropertyRecord>(out << "\n properties", list)) {
    out << ", " << property.name << " " << property.attributes;
  }
}

void PrintProtocols(std::ostream& out, const ProtocolList* list) {
  out << "\n protocols";
  if (list == nullptr) return;
  for (const Protocol protocol :
       std::span(reinterpret_cast<const Protocol*>(list + 1), list->count + 1)) {
    out << " " << protocol;
  }
}

std::string NameOf(Class cls) {
  if (cls == nullptr) return "Nil";
  const ClassData& data = *static_cast<ClassRecord*>(cls)->data;
  return std::string((data.flags & 1) != 0 ? "meta " : "") + data.name;
}

void PrintClass(std::ostream& out, Class cls) {
  const ClassRecord& record = *static_cast<ClassRecord*>(cls);
  const ClassData& data = *record.data;
  out << "\n"
      << NameOf(cls) << ": isa " << NameOf(record.isa) << ", superclass "
      << NameOf(record.superclass) << ", " << record.cache << " " << record.vtable << ", flags "
      << data.flags << ", bytes " << data.instance_start << " to " << data.instance_size << ", "
      << data.ivar_layout << " " << data.weak_ivar_layout;
  PrintMethods(out, data.methods);
  PrintProtocols(out, data.protocols);
  PrintProperties(out, data.properties);
  for (const IvarRecord& ivar : Entries<IvarRecord>(out << "\n ivars", data.ivars)) {
    out << ", " << ivar.name << " " << ivar.types << " at " << *ivar.offset << " size " << ivar.size
        << " aligned " << ivar.alignment_log2;
  }
}

void PrintCategory(std::ostream& out, const CategoryRecord& category) {
  out << "\n" << NameOf(category.cls) << " (" << category.name << ") " << category.size;
  PrintMethods(out, category.instance_methods);
  PrintMethods(out, category.class_methods);
  PrintProtocols(out, category.protocols);
  PrintProperties(out, category.properties);
  PrintProperties(out, category.class_properties);
}

std::string Print(const Sections& image) {
  std::ostringstream out;
  for (const Section& section : {image.classes, image.nonlazy_classes}) {
    out << "\nsection";
    for (const Class cls : std::span(section.begin, section.end)) {
      PrintClass(out, cls);
      PrintClass(out, static_cast<ClassRecord*>(cls)->isa);
    }
  }
  for (const Section& section : {image.categories, image.nonlazy_categories}) {
    out << "\nsection";
    for (void* category : std::span(section.begin, section.end)) {
      PrintCategory(out, *static_cast<CategoryRecord*>(category));
    }
  }
  return out.str();
}

void Body() {}

ImageSpec Declarations() {
  const Protocol p1 = __start_objc_protolist[0];
  const MethodSpec load = {"load", "v16@0:8", Body};
  const MethodSpec m1 = {"m1", "q16@0:8", Body};
  const MethodSpec construct = {".cxx_construct", "@16@0:8", Body};
  const MethodSpec destruct = {".cxx_destruct", "v16@0:8", Body};
  const ClassLink base = {"Base", nullptr, 0};
  const ClassLink plain = {"Plain", nullptr, 1};
  return {{{"Base", {}, {.class_methods = {load}}},
           {"Plain", base},
           {"Full",
            base,
            {{m1, {"p1", "i16@0:8", Body}, {"setP1:", "v20@0:8i16", Body}},
             {{"m2", "q16@0:8", Body}},
             {p1},
             {{"p1", "i3"}}},
            {{"i1", "c", 1, 0}, {"i2", "d", 8, 3}, {"i3", "i", 4, 2}}},
           {"Cxx", plain, {{destruct, construct}}, {{"member", "{Constructed=}", 1, 0}}},
           {"DestructorOnly", base, {{destruct}}, {{"member", "{Destructed=}", 1, 0}}}},
          {{"Lazy", {"Full", nullptr, 2}, {{m1}, {}, {p1}}},
           {"Eager", plain, {.class_methods = {load}}}}};
}

std::string loaded_text;
int unloads = 0;
const Loader kLoader = {
    [](const Sections* image) { loaded_text = Print(*image); }, [](const Sections*) { ++unloads; },
    [](Id cls) { return static_cast<ClassRecord*>(cls)->isa; }, &_objc_empty_cache};

TEST(AppleImage, MatchesWhatClangEmits) {
  BuildImage(Declarations(), kLoader)->Load();
  EXPECT_THAT(loaded_text, testing::HasSubstr("i2 d at 16 size 8"));
  EXPECT_EQ(loaded_text, Print({{__start_objc_classlist, __stop_objc_classlist},
                                {__start_objc_nlclslist, __stop_objc_nlclslist},
                                {__start_objc_catlist, __stop_objc_catlist},
                                {__start_objc_nlcatlist, __stop_objc_nlcatlist}}));
}

TEST(AppleImage, LinksToLoadedAndMissingClasses) {
  const ClassSpec cls = {"Sub", {"Plain", __start_objc_classlist[1]}, {}, {}, true};
  BuildImage({{cls}, {{"Orphan", {"Missing"}}}}, kLoader)->Load();
  EXPECT_THAT(loaded_text, testing::HasSubstr("meta Sub: isa meta Base, superclass meta Plain"));
  EXPECT_THAT(loaded_text, testing::HasSubstr("flags 1024,"));
  EXPECT_THAT(loaded_text, testing::HasSubstr("Nil (Orphan)"));
}

TEST(AppleImage, UnloadsOnlyWhatItLoaded) {
  unloads = 0;
  BuildImage(Declarations(), kLoader);
  EXPECT_EQ(unloads, 0);
  BuildImage(Declarations(), kLoader)->Load();
  EXPECT_EQ(unloads, 1);
}

}  // namespace
}  // namespace objcfuzz::apple
