// Compiles properties with clang, and reads each one's strategy from the calls in its accessors.
#include <objc/objcref-accessors.h>

#include <cstdio>

#include "fixture.h"

namespace {

struct PropertyCase {
  const char* type;
  objcref_setter_kind setter;
  size_t size;
  size_t alignment;
  bool is_bit_field;
};

std::string CompileToIr(const std::string& source, bool arc) {
  setenv("SOURCE", source.c_str(), 1);
  setenv("CLANG", OBJCREF_CLANG, 1);
  const std::string command = std::string(R"(printf %s "$SOURCE" | "$CLANG" )" OBJCREF_OBJC_FLAGS) +
                              (arc ? " -fobjc-arc" : " -fobjc-weak") +
                              " -w -x objective-c -S -emit-llvm -o - -";
  FILE* const pipe = popen(command.c_str(), "r");
  std::string ir;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) ir += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << source;
  return ir;
}

std::string BodyOf(const std::string& ir, const std::string& method) {
  const size_t start = ir.find("-[" + method + "]\"(");
  return ir.substr(start, ir.find("\n}", start) - start);
}

objcref_accessor_strategy EmittedStrategy(const std::string& ir, const std::string& cls) {
  const std::string accessors = BodyOf(ir, cls + " p") + BodyOf(ir, cls + " setP:");
  auto has = [&](const char* text) { return accessors.find(text) != std::string::npos; };
  if (has("@objc_setProperty")) {
    return has("@objc_getProperty") ? OBJCREF_GET_SET_PROPERTY
                                    : OBJCREF_SET_PROPERTY_AND_EXPRESSION_GET;
  }
  if (has("@objc_copyStruct")) return OBJCREF_COPY_STRUCT;
  return has("load atomic") && has("store atomic") ? OBJCREF_NATIVE : OBJCREF_EXPRESSION;
}

std::string Declaration(const PropertyCase& property, const std::string& cls, bool atomic) {
  const char* const setters[] = {"assign", "retain", "copy", "weak"};
  return std::string("typedef ") + property.type + " T" + cls + "; @interface " + cls + " { " +
         (property.is_bit_field ? "int _p : 3;" : "") + " } @property(" + setters[property.setter] +
         (atomic ? "" : ", nonatomic") + ") T" + cls + " p; @end @implementation " + cls +
         " @end\n";
}

// Tries each case as atomic and nonatomic, with and without ARC.
void ExpectClangToAgree(const std::vector<PropertyCase>& cases) {
  auto name = [](size_t i) { return "C" + std::to_string(i); };
  std::string source;
  for (size_t i = 0; i < 2 * cases.size(); ++i) source += Declaration(cases[i / 2], name(i), i % 2);
  for (const bool arc : {false, true}) {
    const std::string ir = CompileToIr(source, arc);
    for (size_t i = 0; i < 2 * cases.size(); ++i) {
      const PropertyCase& property = cases[i / 2];
      const objcref_property_traits traits{
          .setter = property.setter,
          .atomic = i % 2 == 1,
          .arc = arc,
          .has_ownership =
              property.setter == OBJCREF_WEAK || (arc && property.setter != OBJCREF_ASSIGN),
          .is_bit_field = property.is_bit_field,
          .size = property.size,
          .alignment = property.alignment};
      EXPECT_EQ(objcref_accessorStrategy(traits), EmittedStrategy(ir, name(i)))
          << Declaration(property, name(i), traits.atomic) << "ARC: " << arc;
    }
  }
}

TEST(AccessorStrategy, Prop12Copy) { ExpectClangToAgree({{"id", OBJCREF_COPY, 8, 8}}); }

TEST(AccessorStrategy, Prop13Retain) { ExpectClangToAgree({{"id", OBJCREF_RETAIN, 8, 8}}); }

TEST(AccessorStrategy, Prop14BitFieldsAndOwnership) {
  ExpectClangToAgree({{"int", OBJCREF_ASSIGN, 4, 4, true}, {"id", OBJCREF_WEAK, 8, 8}});
}

TEST(AccessorStrategy, Prop15OddLooseOrLargeValues) {
  ExpectClangToAgree({{"struct { char c[3]; }", OBJCREF_ASSIGN, 3, 1},
                      {"struct { int a, b; }", OBJCREF_ASSIGN, 8, 4},
                      {"struct { long a, b; }", OBJCREF_ASSIGN, 16, 8},
                      {"long double", OBJCREF_ASSIGN, 16, 16}});
}

TEST(AccessorStrategy, Prop16WordSizedValues) {
  ExpectClangToAgree({{"char", OBJCREF_ASSIGN, 1, 1},
                      {"int", OBJCREF_ASSIGN, 4, 4},
                      {"double", OBJCREF_ASSIGN, 8, 8},
                      {"id", OBJCREF_ASSIGN, 8, 8},
                      {"struct { long a; }", OBJCREF_ASSIGN, 8, 8}});
}

}  // namespace
