#include <cstring>
#include <memory>
#include <random>
#include <tuple>

#include "fixture.h"

namespace {

class Encodings : public Runtime {
 protected:
  Method MethodWith(const char* types) {
    Class cls = NewClass(Nil);
    class_addMethod(cls, @selector(answer), Returning<0>(), types);
    return class_getInstanceMethod(cls, @selector(answer));
  }

  // The return type, then each argument's.
  std::string Split(const char* types) {
    Method method = MethodWith(types);
    std::string parts = TakeText(method_copyReturnType(method));
    for (unsigned i = 0; i < method_getNumberOfArguments(method); ++i) {
      parts += " " + TakeText(method_copyArgumentType(method, i));
    }
    return parts;
  }
};

void ExpectLayout(const char* type, size_t size, size_t alignment) {
  EXPECT_EQ(objc_sizeof_type(type), static_cast<int>(size)) << type;
  EXPECT_EQ(objc_alignof_type(type), static_cast<int>(alignment)) << type;
  EXPECT_STREQ(objc_skip_typespec(type), "") << type;
}

template <typename... Types>
void ExpectCompilersLayout() {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some of the types are pointers.
  (ExpectLayout(@encode(Types), sizeof(Types), alignof(Types)), ...);
}

using Scalars = std::tuple<char, unsigned char, short, unsigned short, int, unsigned, long,
                           unsigned long long, float, double, long double, bool, __int128,
                           unsigned __int128, char*, id, Class, SEL, _Complex float, void (*)()>;

constexpr uint32_t Mix(uint32_t seed, uint32_t salt) {
  seed = (seed + salt) * 0x9E3779B1;
  return (seed ^ seed >> 15) * 0x85EBCA6B >> 7;
}

// A type drawn from a seed, nested at most kDepth deep.
template <uint32_t kSeed, int kDepth>
constexpr auto Draw();
template <uint32_t kSeed, uint32_t kSalt, int kDepth>
using Drawn = typename decltype(Draw<Mix(kSeed, kSalt), kDepth - 1>())::type;

template <uint32_t kSeed, int kDepth>
struct DrawnStruct {
  Drawn<kSeed, 1, kDepth> a;
  Drawn<kSeed, 2, kDepth> b;
  Drawn<kSeed, 3, kDepth> c;
};
template <uint32_t kSeed, int kDepth>
union DrawnUnion {
  Drawn<kSeed, 1, kDepth> a;
  Drawn<kSeed, 2, kDepth> b;
};

template <uint32_t kSeed, int kDepth>
constexpr auto Draw() {
  if constexpr (kDepth == 0 || kSeed % 8 < 2) {
    return std::tuple_element<kSeed / 8 % std::tuple_size_v<Scalars>, Scalars>();
  } else if constexpr (kSeed % 8 == 2) {
    return std::type_identity<Drawn<kSeed, 1, kDepth>*>();
  } else if constexpr (kSeed % 8 == 3) {
    return std::type_identity<Drawn<kSeed, 1, kDepth>[1 + kSeed / 8 % 12]>();
  } else if constexpr (kSeed % 8 == 4) {
    return std::type_identity<DrawnUnion<kSeed, kDepth>>();
  } else {
    return std::type_identity<DrawnStruct<kSeed, kDepth>>();
  }
}

TEST_F(Encodings, Enc01Scalars) {
  std::apply([](auto... scalars) { ExpectCompilersLayout<decltype(scalars)...>(); }, Scalars{});
  ExpectLayout("%", 8, 8);
  ExpectLayout("v", 0, 1);
  ExpectLayout("?", 0, 0);
  ExpectLayout("![32,16f]", 32, 16);
}

TEST_F(Encodings, Enc02Compounds) {
  ExpectLayout("^^{Opaque}", 8, 8);
  ExpectLayout("{Opaque}", 0, 0);
  ExpectLayout("[3{P=c(U=i[5c])}]", 36, 4);
  ExpectLayout("{P=\"a\"@\"Name\"\"b\"@\"c\"c}", 24, 8);
  ExpectLayout("(U<void (*)(int)>=cs)", 2, 2);
  ExpectLayout("{P=@?c}", 16, 8);
}

TEST_F(Encodings, Enc03Prefixes) {
  for (const char* type : {"rs", "ns", "Ns", "os", "Os", "Rs", "Vs", "rnos"}) {
    ExpectLayout(type, 2, 2);
  }
  ExpectCompilersLayout<const char*, _Atomic(int), _Complex double, _Atomic(_Complex float)>();
}

TEST_F(Encodings, Enc04BitFieldsInBothForms) {
  struct Bits {
    char c;
    unsigned a : 20, b : 20;
    int i;
  };
  ExpectCompilersLayout<Bits>();
  ExpectLayout("{Bits=cb8I20b32I20i}", sizeof(Bits), alignof(Bits));
  ExpectLayout("{Small=b0C3b3C5c}", 2, 1);
  ExpectLayout("b3", 4, 4);
}

TEST_F(Encodings, Enc05GeneratedTypesMatchTheCompiler) {
  []<uint32_t... kSeeds>(std::integer_sequence<uint32_t, kSeeds...>) {
    ExpectCompilersLayout<Drawn<kSeeds, 99, 4>...>();
  }(std::make_integer_sequence<uint32_t, 200>());
}

TEST_F(Encodings, Enc06LongTakesFourBytes) {
  ExpectLayout("l", 4, 4);
  ExpectLayout("L", 4, 4);
  EXPECT_STREQ(@encode(long), "q");
}

TEST_F(Encodings, Enc07SignaturesWithAndWithoutNumbers) {
  EXPECT_EQ(Split("@28@0:8i16@?20"), "@ @ : i @?");
  EXPECT_EQ(Split("{P=dd}@:[4i]^v"), "{P=dd} @ : [4i] ^v");
}

TEST_F(Encodings, Enc08TypesAreCopiedUnchecked) {
  char types[] = "not {a type";
  Method method = MethodWith(types);
  types[0] = 'x';
  EXPECT_STREQ(method_getTypeEncoding(method), "not {a type");
}

TEST_F(Encodings, Enc09CopiesHaveNoNumberAndEndAtTheLastArgument) {
  Method method = MethodWith("^i24@0:8[2c]16");
  EXPECT_EQ(TakeText(method_copyReturnType(method)), "^i");
  EXPECT_EQ(TakeText(method_copyArgumentType(method, 2)), "[2c]");
  EXPECT_EQ(method_copyArgumentType(method, 3), nullptr);
  EXPECT_EQ(method_copyArgumentType(method, UINT32_MAX), nullptr);
}

TEST_F(Encodings, Enc10BuffersFillLikeStrncpy) {
  using namespace std::string_literals;
  Method method = MethodWith("^i@:{P=dd}");
  std::string buffer = "xxxxx";
  method_getReturnType(method, buffer.data(), 4);
  EXPECT_EQ(buffer, "^i\0\0x"s);
  method_getArgumentType(method, 2, buffer.data(), 4);
  EXPECT_EQ(buffer, "{P=dx");
  method_getArgumentType(method, 3, buffer.data(), 4);
  EXPECT_EQ(buffer, "\0\0\0\0x"s);
}

TEST_F(Encodings, Enc11QualifiersSignedOffsetsAndNullMethods) {
  EXPECT_EQ(Split("Vv32@+0:-8rn*16No^@24O@32"), "Vv @ : rn* No^@ O@");
  EXPECT_EQ(method_getNumberOfArguments(nullptr), 0u);
  EXPECT_EQ(method_copyReturnType(nullptr), nullptr);
  EXPECT_EQ(method_copyArgumentType(nullptr, 0), nullptr);
  char buffer[] = {'x', 'x'};
  method_getReturnType(nullptr, buffer, 1);
  method_getArgumentType(nullptr, 0, buffer + 1, 1);
  EXPECT_THAT(buffer, testing::Each(0));
}

TEST_F(Encodings, Enc12PrefixesAndSuffixesStayWithTheirType) {
  EXPECT_EQ(Split("v@:R@Aijd@\"Name\"@?<v@?<v>i>8"), "v @ : R@ Ai jd @\"Name\" @?<v@?<v>i>");
}

TEST_F(Encodings, MalformedOrHugeTypesHaveNoLayout) {
  for (const char* type : {"", "^", "[3i", "{P=i", "@\"Name", "@?<v", "[99999999999999999999c]",
                           "[65536[65536c]]", "{P=[2147483647c]s}", "![8,3i]"}) {
    ExpectLayout(type, 0, 0);
  }
  ExpectLayout(std::string(1'000'000, '[').c_str(), 0, 0);
}

TEST_F(Encodings, ParserAlwaysAdvancesAndStopsAtTheNul) {
  const std::string alphabet = "{}[]()<>=\"^@?!,Ajbri90";
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const size_t length = 1 + random() % 12;
    const auto text = std::make_unique<char[]>(length + 1);
    for (size_t i = 0; i < length; ++i) text[i] = alphabet[random() % alphabet.size()];
    const char* const end = objc_skip_typespec(text.get());
    ASSERT_TRUE(end > text.get() && end <= text.get() + length) << text.get();
  }
}

}  // namespace
