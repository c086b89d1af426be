#include "oracle/types.h"

#include <algorithm>

#include "script/types.h"

namespace objcfuzz {
namespace {

// Some runtimes count in bits, in 32 of them.
constexpr int64_t kLargestType = int64_t{1} << 24;
// Finding an argument walks those before it.
constexpr size_t kLongestSignature = 64;
constexpr Extent kPointerExtent{8, 8};

struct Scalar {
  std::string_view text;
  Extent extent;
};
constexpr Scalar kScalars[] = {
#define X(word, weight, feature, encoding, size, alignment) {encoding, {size, alignment}},
    OBJCFUZZ_SCALARS(X)
#undef X
};

int64_t RoundUp(int64_t size, int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

Type PointerSized(std::string text) { return {std::move(text), kPointerExtent, kPointerExtent}; }

// A compiler gives class names and block signatures only to a whole type.
Type ScalarType(uint16_t index, bool nested) {
  auto [text, extent] = kScalars[index];
  if (nested && text[0] == '@') text = text.substr(0, text.find_first_of("\"<"));
  const bool is_long = text == "l" || text == "L";
  return {
      .text = std::string(text),
      .extent = extent,
      .narrow_extent = is_long ? Extent{4, 4} : extent,
      .is_scalar = true,
      .may_split = text[0] == 'A' || text[0] == 'j' || text.back() == '"' || text.back() == '>'};
}

Type PointerTo(const Vector<Type>& pointee) {
  if (pointee.empty()) return PointerSized("^v");
  // A pointer to char has a code of its own.
  if (pointee[0].text == "c" || pointee[0].text == "C") return PointerSized("*");
  Type pointer = PointerSized("^" + pointee[0].text);
  pointer.may_split = pointee[0].may_split;
  return pointer;
}

Type ArrayOf(const Type& element, int64_t count) {
  const auto repeated = [&](Extent one) { return Extent{one.size * count, one.alignment}; };
  return {.text = "[" + std::to_string(count) + element.text + "]",
          .extent = repeated(element.extent),
          .narrow_extent = repeated(element.narrow_extent),
          .has_bit_field = element.has_bit_field,
          .has_open_layout = element.has_open_layout};
}

int BitFieldWidth(const Step& step) { return step.members & trait::kWideField ? 17 : 3; }

Extent RecordExtent(const Step& step, const Vector<Type>& members, Extent Type::* which) {
  // The bit-field takes whole bytes, and aligns its record as an unsigned int does.
  Extent record =
      step.members & trait::kBitField ? Extent{(BitFieldWidth(step) + 7) / 8, 4} : Extent{};
  for (const Type& member : members) {
    const Extent extent = member.*which;
    const int64_t offset = step.op == Op::kUnion ? 0 : RoundUp(record.size, extent.alignment);
    record = {std::max(record.size, offset + extent.size),
              std::max(record.alignment, extent.alignment)};
  }
  return {RoundUp(record.size, record.alignment), record.alignment};
}

// With no members it is opaque.
Type RecordOf(const Step& step, const Vector<Type>& members, Features features) {
  const bool is_union = step.op == Op::kUnion;
  Type record{.text = is_union ? "(" : "{",
              .extent = RecordExtent(step, members, &Type::extent),
              .narrow_extent = RecordExtent(step, members, &Type::narrow_extent),
              .has_bit_field = (step.members & trait::kBitField) != 0};
  record.text += step.members & trait::kAnonymous ? "?" : "Tag";
  if (record.has_bit_field || !members.empty()) record.text += '=';
  const std::string name = step.members & trait::kNamedMembers ? "\"member\"" : "";
  if (record.has_bit_field) {
    record.has_open_layout =
        features.Has(Feature::kAppleProfile) && !(step.members & trait::kGnuForm);
    record.text +=
        name + (record.has_open_layout ? "b" : "b0I") + std::to_string(BitFieldWidth(step));
  }
  for (const Type& member : members) {
    record.text += name + member.text;
    record.has_open_layout |= member.has_open_layout;
    record.has_bit_field |= member.has_bit_field;
  }
  record.text += is_union ? ')' : '}';
  return record;
}

// Only const can stand inside a type: the rest describe a method's parameter.
void Qualify(Type& type, uint32_t traits, bool nested) {
  constexpr std::string_view kCodes = "rnNoORV";
  if (nested) traits &= trait::kConst;
  for (size_t bit = 0; bit < kCodes.size(); ++bit) {
    if (!(traits >> bit & 1)) continue;
    type.text.insert(0, 1, kCodes[bit]);
    type.may_split |= kCodes[bit] == 'R';
  }
}

struct TypeReader {
  std::span<const Step> script;
  Features features;
  // For each step of the outermost block, from `first`.
  size_t first;
  Vector<Refusal> refusals;

  Vector<Type> ReadBlock(size_t owner) {
    const Op op = script[owner].op;
    size_t room = op == Op::kSignature ? kLongestSignature : SIZE_MAX;
    if (op == Op::kPointer || op == Op::kArray) room = 1;
    Vector<Type> types;
    for (size_t index = owner + 1, end = BlockEnd(script, owner); index < end;) {
      Type type;
      const Refusal refusal =
          types.size() == room ? "the block has no room for another type" : Read(index, op, type);
      if (!refusal) types.push_back(std::move(type));
      for (const size_t next = BlockEnd(script, index); index < next; ++index) {
        if (refusal && !refusals[index - first]) refusals[index - first] = refusal;
      }
    }
    return types;
  }

  Refusal Read(size_t index, Op owner, Type& type) {
    const Step& step = script[index];
    if (MissingFeature(step, features)) return "this runtime lacks that type";
    const Vector<Type> parts = ReadBlock(index);
    if (step.op == Op::kScalar) {
      type = ScalarType(step.mode, IsType(owner));
    } else if (step.op == Op::kPointer) {
      type = PointerTo(parts);
    } else if (step.op == Op::kArray) {
      if (parts.empty()) return "an array needs the type of its elements";
      type = ArrayOf(parts[0], step.count);
    } else {
      type = RecordOf(step, parts, features);
      if (type.extent.size == 0 && owner != Op::kPointer) return "only a pointee can be opaque";
    }
    Qualify(type, step.members, IsType(owner));
    return Unless(type.extent.size <= kLargestType, "a type has at most 16 MiB");
  }
};

}  // namespace

Vector<Type> ReadTypes(std::span<const Step> script, size_t index, Features features,
                       const ReportType& report) {
  const size_t first = index + 1;
  TypeReader reader{script, features, first, Vector<Refusal>(BlockEnd(script, index) - first)};
  Vector<Type> types = reader.ReadBlock(index);
  for (size_t i = 0; i < reader.refusals.size(); ++i) report(first + i, reader.refusals[i]);
  return types;
}

MethodSignature MakeSignature(Vector<Type> written, uint32_t traits) {
  if (traits & signature::kReturnsVoid) written.insert(written.begin(), Type{.text = "v"});
  written.insert(written.begin() + 1, {PointerSized("@"), PointerSized(":")});
  const bool numbered = !(traits & signature::kNoOffsets);
  std::string arguments;
  int64_t offset = 0;
  for (size_t i = 1; i < written.size(); ++i) {
    arguments += written[i].text;
    if (numbered && (traits & signature::kSignedOffsets)) arguments += "+-"[i % 2];
    if (numbered) arguments += std::to_string(offset);
    offset += RoundUp(written[i].extent.size, sizeof(int));
  }
  std::string text = written[0].text + (numbered ? std::to_string(offset) : "") + arguments;
  return {std::move(text), std::move(written)};
}

}  // namespace objcfuzz
