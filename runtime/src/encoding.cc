// Type encodings: one parser finds where a type ends and how it is laid out.
#include <objc/runtime.h>

#include <climits>
#include <cstring>

#include "support.h"

namespace objcref {
namespace {

// Bounds the parser's recursion. A deeper type takes the rest of the text and has no layout.
constexpr int kDeepestNesting = 256;
constexpr uint64_t kLargestSize = INT_MAX;
// The widest type whose _Atomic form the compiler pads and aligns.
constexpr uint64_t kLargestLockFreeSize = 16;

struct Layout {
  bool known() const { return alignment != 0; }

  uint64_t size;
  uint64_t alignment;
};
constexpr Layout kNoLayout{};
constexpr Layout kPointerLayout{sizeof(void*), alignof(void*)};

Layout Checked(uint64_t size, uint64_t alignment) {
  return size <= kLargestSize && alignment != 0 ? Layout{size, alignment} : kNoLayout;
}

bool IsOneOf(char c, const char* set) { return c != '\0' && std::strchr(set, c); }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

Layout ScalarLayout(char code) {
  if (code == 'v') return {0, 1};
  if (IsOneOf(code, "cCB")) return {1, 1};
  if (IsOneOf(code, "sS")) return {2, 2};
  if (IsOneOf(code, "iIlLf")) return {4, 4};  // Compilers write a 64-bit long as q.
  if (IsOneOf(code, "qQd")) return {8, 8};
  if (IsOneOf(code, "tTD")) return {16, 16};
  return IsOneOf(code, "*#:%") ? kPointerLayout : kNoLayout;
}

Layout AtomicLayout(Layout plain) {
  if (!plain.known() || plain.size > kLargestLockFreeSize) return plain;
  uint64_t size = 1;
  while (size < plain.size) size *= 2;
  return {size, size};
}

// The members of a struct or union so far.
class Aggregate {
 public:
  explicit Aggregate(bool is_union) : is_union_(is_union) {}

  void Add(Layout member) {
    known_ &= member.known();
    if (!known_) return;
    const uint64_t start = is_union_ ? 0 : RoundUp(bits_, member.alignment * CHAR_BIT);
    Extend(start + member.size * CHAR_BIT, member.alignment);
  }

  void AddBitsAt(uint64_t offset, uint64_t width, Layout unit) {
    Extend(offset + width, width == 0 ? 1 : unit.alignment);
  }

  // Apple's form gives only a width, so the declared type is taken to be the usual one.
  void AddBits(uint64_t width) {
    const Layout unit = ScalarLayout(width > 32 ? 'Q' : 'I');
    const uint64_t unit_bits = unit.size * CHAR_BIT;
    const bool fits = width != 0 && bits_ % unit_bits + width <= unit_bits;
    AddBitsAt(is_union_ ? 0 : (fits ? bits_ : RoundUp(bits_, unit_bits)), width, unit);
  }

  Layout layout() const {
    if (!known_) return kNoLayout;
    return Checked(RoundUp(bits_, alignment_ * CHAR_BIT) / CHAR_BIT, alignment_);
  }

 private:
  void Extend(uint64_t end_bit, uint64_t alignment) {
    if (end_bit > bits_) bits_ = end_bit;
    if (alignment > alignment_) alignment_ = alignment;
    known_ &= bits_ <= kLargestSize * CHAR_BIT;
  }

  bool is_union_;
  bool known_ = true;
  uint64_t bits_ = 0;
  uint64_t alignment_ = 1;
};

// Never moves past the NUL, and always moves forward until it gets there.
class Parser {
 public:
  explicit Parser(const char* text) : next_(text ? text : "") {}

  const char* position() const { return next_; }
  bool at_end() const { return *next_ == '\0'; }

  Layout Type(int depth = 0) {
    if (depth > kDeepestNesting) next_ += std::strlen(next_);
    SkipQuoted();  // A member's name.
    next_ += std::strspn(next_, "rnNoORV");
    if (at_end()) return kNoLayout;
    switch (const char code = *next_++) {
      case '@':
        return Object();
      case '^':
        return Pointer(depth + 1);
      case 'A':
        return AtomicLayout(Type(depth + 1));
      case 'j':
        return Repeated(Type(depth + 1), 2);
      case '[':
        return Array(depth + 1);
      case '{':
        return Members('{', '}', depth + 1);
      case '(':
        return Members('(', ')', depth + 1);
      case '!':
        return Vector(depth + 1);
      case 'b':
        return LoneBitField();
      default:
        return ScalarLayout(code);
    }
  }

  // The frame size or offset that follows a type in a signature.
  void SkipOffset() {
    Take('+');
    Take('-');
    Number();
  }

 private:
  static Layout Repeated(Layout element, uint64_t count) {
    return Checked(element.size * count, element.alignment);
  }

  bool Take(char c) {
    if (*next_ != c) return false;
    ++next_;
    return true;
  }

  // Stops growing just past the largest size, so that products cannot overflow.
  uint64_t Number() {
    uint64_t number = 0;
    for (; IsDigit(*next_); ++next_) {
      number = number * 10 + (*next_ - '0');
      if (number > kLargestSize) number = kLargestSize + 1;
    }
    return number;
  }

  bool SkipQuoted() {
    if (!Take('"')) return true;
    next_ += std::strcspn(next_, "\"");
    return Take('"');
  }

  // Moves to the `close` that matches an `open` already taken, or to `stop` outside inner pairs.
  void SkipNested(char open, char close, char stop) {
    for (size_t inner = 0; !at_end(); ++next_) {
      if (inner == 0 && (*next_ == close || *next_ == stop)) return;
      if (*next_ == open) ++inner;
      if (*next_ == close) --inner;
    }
  }

  // @, @"Class", @? or @?<signature>. Taking the next member's name for a class's does no harm.
  Layout Object() {
    if (!Take('?')) return SkipQuoted() ? kPointerLayout : kNoLayout;
    if (!Take('<')) return kPointerLayout;
    SkipNested('<', '>', '>');
    return Take('>') ? kPointerLayout : kNoLayout;
  }

  Layout Pointer(int depth) {
    if (at_end()) return kNoLayout;
    // Compilers write nothing for a type that has no code.
    if (!IsOneOf(*next_, "}])") && !IsDigit(*next_)) Type(depth);
    return kPointerLayout;
  }

  Layout Array(int depth) {
    const uint64_t count = Number();
    const Layout element = *next_ == ']' ? kNoLayout : Type(depth);
    return Take(']') ? Repeated(element, count) : kNoLayout;
  }

  // GNU's ![size,alignment type].
  Layout Vector(int depth) {
    if (!Take('[')) return kNoLayout;
    const uint64_t size = Number();
    const uint64_t alignment = Take(',') ? Number() : 0;
    if (*next_ != ']') Type(depth);
    const bool sound = alignment <= kLargestSize && (alignment & (alignment - 1)) == 0;
    return Take(']') && sound ? Checked(RoundUp(size, alignment ? alignment : 1), alignment)
                              : kNoLayout;
  }

  void BitField(Aggregate& aggregate) {
    const uint64_t first = Number();
    // In Apple's form an integer member may follow, but never one with a number after it.
    if (IsOneOf(*next_, "cCsSiIlLqQB") && IsDigit(next_[1])) {
      const Layout unit = ScalarLayout(*next_++);
      aggregate.AddBitsAt(first, Number(), unit);
    } else {
      aggregate.AddBits(first);
    }
  }

  Layout LoneBitField() {
    Aggregate aggregate(/*is_union=*/false);
    BitField(aggregate);
    return aggregate.layout();
  }

  Layout Members(char open, char close, int depth) {
    SkipNested(open, close, '=');
    const bool has_members = Take('=');
    Aggregate aggregate(/*is_union=*/open == '(');
    while (SkipQuoted() && !at_end() && *next_ != close) {
      if (Take('b')) {
        BitField(aggregate);
      } else {
        aggregate.Add(Type(depth));
      }
    }
    return Take(close) && has_members ? aggregate.layout() : kNoLayout;
  }

  const char* next_;
};

struct TypeText {
  const char* start;  // Null if there is no such type.
  size_t length;
};

TypeText NextInSignature(Parser& parser) {
  if (parser.at_end()) return {};
  const char* const start = parser.position();
  parser.Type();
  const TypeText type{start, static_cast<size_t>(parser.position() - start)};
  parser.SkipOffset();
  return type;
}

TypeText ReturnType(Method method) {
  if (!method) return {};
  Parser parser(method_getTypeEncoding(method));
  return parser.at_end() ? TypeText{"", 0} : NextInSignature(parser);
}

TypeText ArgumentType(Method method, unsigned index) {
  Parser parser(method_getTypeEncoding(method));
  for (size_t skipped = 0; skipped <= index && !parser.at_end(); ++skipped) NextInSignature(parser);
  return NextInSignature(parser);
}

char* CopyType(TypeText type) { return type.start ? CopyText(type.start, type.length) : nullptr; }

void FillBuffer(TypeText type, char* buffer, size_t size) {
  if (!buffer) return;
  std::memset(buffer, 0, size);
  if (type.start) std::memcpy(buffer, type.start, type.length < size ? type.length : size);
}

}  // namespace
}  // namespace objcref

using namespace objcref;

int objc_sizeof_type(const char* type) { return static_cast<int>(Parser(type).Type().size); }

int objc_alignof_type(const char* type) { return static_cast<int>(Parser(type).Type().alignment); }

const char* objc_skip_typespec(const char* type) {
  if (!type) return nullptr;
  Parser parser(type);
  parser.Type();
  return parser.position();
}

unsigned method_getNumberOfArguments(Method method) {
  Parser parser(method_getTypeEncoding(method));
  NextInSignature(parser);
  unsigned count = 0;
  while (NextInSignature(parser).start) ++count;
  return count;
}

char* method_copyReturnType(Method method) { return CopyType(ReturnType(method)); }

char* method_copyArgumentType(Method method, unsigned index) {
  return CopyType(ArgumentType(method, index));
}

void method_getReturnType(Method method, char* buffer, size_t size) {
  FillBuffer(ReturnType(method), buffer, size);
}

void method_getArgumentType(Method method, unsigned index, char* buffer, size_t size) {
  FillBuffer(ArgumentType(method, index), buffer, size);
}
