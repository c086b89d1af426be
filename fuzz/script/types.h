// The words that C types and method signatures are written with. Stored in files: append only.
#pragma once

#include <cstdint>

#include "script/operands.h"

namespace objcfuzz {

// X(word, weight, feature, encoding, size, alignment), on x86-64.
#define OBJCFUZZ_SCALARS(X)                                    \
  X("char", 14, kCore, "c", 1, 1)                              \
  X("short", 10, kCore, "s", 2, 2)                             \
  X("int", 10, kCore, "i", 4, 4)                               \
  X("long_long", 6, kCore, "q", 8, 8)                          \
  X("double", 8, kCore, "d", 8, 8)                             \
  X("float", 4, kCore, "f", 4, 4)                              \
  X("unsigned_char", 3, kCore, "C", 1, 1)                      \
  X("unsigned_short", 3, kCore, "S", 2, 2)                     \
  X("unsigned_int", 3, kCore, "I", 4, 4)                       \
  X("unsigned_long_long", 3, kCore, "Q", 8, 8)                 \
  X("bool", 3, kCore, "B", 1, 1)                               \
  X("long_double", 4, kCore, "D", 16, 16)                      \
  X("c_string", 4, kCore, "*", 8, 8)                           \
  X("object", 6, kCore, "@", 8, 8)                             \
  X("class", 3, kCore, "#", 8, 8)                              \
  X("selector", 3, kCore, ":", 8, 8)                           \
  X("function_pointer", 3, kCore, "^?", 8, 8)                  \
  X("long", 2, kCore, "l", 8, 8)                               \
  X("unsigned_long", 1, kCore, "L", 8, 8)                      \
  X("complex_float", 2, kCore, "jf", 8, 4)                     \
  X("complex_double", 1, kCore, "jd", 16, 8)                   \
  X("named_object", 2, kCore, "@\"Name\"", 8, 8)               \
  X("block", 4, kClangTypes, "@?", 8, 8)                       \
  X("typed_block", 2, kClangTypes, "@?<v@?i>", 8, 8)           \
  X("block_of_blocks", 1, kClangTypes, "@?<v@?@?<v@?>>", 8, 8) \
  X("atomic_int", 2, kClangTypes, "Ai", 4, 4)                  \
  X("int128", 1, kClangTypes, "t", 16, 16)                     \
  X("unsigned_int128", 1, kClangTypes, "T", 16, 16)            \
  X("vector", 1, kAppleProfile, "![16,16f]", 16, 16)

// The bits of Step::members on a type, in the order of kTypeTraits.
namespace trait {
inline constexpr uint32_t kConst = 1U << 0;
inline constexpr uint32_t kQualifiers = (1U << 7) - 1;
inline constexpr uint32_t kAnonymous = 1U << 7;
inline constexpr uint32_t kBitField = 1U << 8;  // starts with `unsigned : 3`
inline constexpr uint32_t kNamedMembers = 1U << 9;
inline constexpr uint32_t kGnuForm = 1U << 10;    // of its bit-field, even in Apple's profile
inline constexpr uint32_t kWideField = 1U << 11;  // the bit-field has 17 bits
}  // namespace trait

// The same on a signature, in the order of kSignatureTraits.
namespace signature {
inline constexpr uint32_t kReturnsVoid = 1U << 0;
inline constexpr uint32_t kNoOffsets = 1U << 1;
inline constexpr uint32_t kSignedOffsets = 1U << 2;
inline constexpr uint32_t kNullMethod = 1U << 3;
}  // namespace signature

namespace operand {

inline constexpr Word kScalarWords[] = {
#define X(word, weight, feature, encoding, size, alignment) {word, weight, Feature::feature},
    OBJCFUZZ_SCALARS(X)
#undef X
};
inline constexpr Word kTypeTraits[] = {{"const", 5},      {"in", 1},
                                       {"inout", 1},      {"out", 1},
                                       {"bycopy", 1},     {"byref", 1},
                                       {"oneway", 1},     {"anonymous", 25},
                                       {"bit_field", 15}, {"named_members", 10},
                                       {"gnu_form", 10},  {"wide_field", 30}};
inline constexpr Word kSignatureTraits[] = {{"returns_void", 30},
                                            {"no_offsets", 25},
                                            {"signed_offsets", 15, Feature::kAppleProfile},
                                            {"null_method", 4, Feature::kAppleProfile}};

inline constexpr Operand kQualifiers = Traits(kTypeTraits, trait::kQualifiers);

}  // namespace operand

constexpr bool IsType(Op op) { return op >= Op::kScalar && op <= Op::kUnion; }

}  // namespace objcfuzz
