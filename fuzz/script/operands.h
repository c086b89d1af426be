// The operands that the operation table is built from.
#pragma once

#include "script/members.h"
#include "script/operations.h"

namespace objcfuzz {

inline constexpr uint16_t kHotKeys = 8;
// Bulk operations use the keys from here up, so that they seldom hit a hot one.
inline constexpr uint16_t kFirstBulkKey = 17;
inline constexpr uint16_t kMaxBulk = 1100;
inline constexpr uint16_t kLastKey = kFirstBulkKey + kMaxBulk;
inline constexpr uint16_t kPlaces = 8;
inline constexpr uint16_t kSlots = 2;
inline constexpr uint16_t kNamedWeakVariables = 64;
inline constexpr uint16_t kIvarNames = 4;
inline constexpr uint16_t kPropertyNames = 3;
inline constexpr uint16_t kMaxStructBytes = 40;
inline constexpr size_t kMaxThreads = 4;
inline constexpr size_t kMaxThreadSteps = 32;
inline constexpr uint16_t kLastSwitchPoint = 2000;
inline constexpr uint16_t kSharedStructs = 3;

namespace operand {

using Form = Operand::Form;
using Field = Operand::Field;

// Each list of words is in the order of its enum in modes.h, or of the bits in members.h.
inline constexpr Word kPolicies[] = {
    {"assign", 8}, {"retain", 14},        {"retain_nonatomic", 10},
    {"copy", 5},   {"copy_nonatomic", 4}, {"system", 1, Feature::kAppleProfile}};
inline constexpr Word kSetters[] = {
    {"retain", 14},
    {"retain_nonatomic", 14},
    {"copy", 6},
    {"copy_nonatomic", 6},
    {"mutable_copy", 3},
    {"mutable_copy_nonatomic", 3},
    {"specialised_retain", 6, Feature::kSpecialisedSetters},
    {"specialised_retain_nonatomic", 6, Feature::kSpecialisedSetters},
    {"specialised_copy", 4, Feature::kSpecialisedSetters},
    {"specialised_copy_nonatomic", 4, Feature::kSpecialisedSetters}};
inline constexpr Word kAtomicities[] = {{"atomic"}, {"nonatomic"}};
inline constexpr Word kCopyResults[] = {{"new", 2}, {"self"}, {"nil"}};
inline constexpr Word kLinkings[] = {{"separate"}, {"merged", 3, Feature::kAppleProfile}};
inline constexpr Word kDispatches[] = {{"by_lookup"}, {"by_msgsend", 5, Feature::kMessageSend}};
inline constexpr Word kClassChanges[] = {{"direct"}, {"by_accessor", 2, Feature::kAppleProfile}};
inline constexpr Word kWeakStores[] = {{"plain"}, {"or_nil", 3, Feature::kWeakOrNil}};
inline constexpr Word kWeakLoads[] = {{"retained"}, {"autoreleased", 6}};
inline constexpr Word kThreadings[] = {{"scheduled"}, {"free"}};
inline constexpr Word kRecipients[] = {{"to_next"}, {"to_second"}, {"to_third"}};
inline constexpr Word kIvarShapeWords[] = {{"int"},    {"char"},        {"short"}, {"double"},
                                           {"char_3"}, {"long_double"}, {"int_5"}};
inline constexpr Word kHandOvers[] = {
    {"pooled"}, {"retained"}, {"claimed", 5, Feature::kAppleProfile}};
inline constexpr Word kAllocations[] = {{"new"}, {"alloc_init"}, {"alloc_with_zone"}};
inline constexpr Word kOwnerships[] = {{"unretained"}, {"strong"}, {"weak"}};
inline constexpr Word kFatalCalls[] = {
    {"unforwarded_send"}, {"does_not_recognize"}, {"required_class"}, {"enumeration_mutation"}};
inline constexpr Word kProtocolWords[] = {{"-m1", 50},         {"+m2", 50}, {"optional-m3", 50},
                                          {"optional+m4", 50}, {"@p1", 50}, {"P2", 50}};
inline constexpr Word kAttributeWords[] = {{"readonly", 30},
                                           {"copy", 30},
                                           {"nonatomic", 30},
                                           {"getter", 30},
                                           {"setter", 30},
                                           {"ivar", 30},
                                           {"long_name", 30, Feature::kAppleProfile}};
inline constexpr Word kMemberWords[] = {
    {"-m1", 45},
    {"-m2", 30},
    {"-m3", 20},
    {"-m4", 15},
    {"+m1", 30},
    {"+m2", 20},
    {"+m3", 10},
    {"+m4", 10},
    {"+load", 30},
    {"+initialize", 25},
    {"padded", 8},
    {"twice", 8, Feature::kAppleProfile},
    {"resolver", 15, Feature::kResolvers},
    {"overrides_retain", 10, Feature::kRootRetain},
    {"P1", 15, Feature::kProtocols},
    {"P2", 15, Feature::kProtocols},
    {"P3", 10, Feature::kProtocols},
    {"@p1", 20, Feature::kProperties},
    {"@p2", 10, Feature::kProperties},
    {"+@p1", 10, Feature::kProperties},
    {"-dealloc", 15},
    {"cxx", 25, Feature::kCxxMethods},
    {"custom_counting", 40},
    {"forbids_associations", 8, Feature::kAppleProfile},
    {"i1", 15, Feature::kCompiledIvars},
    {"i2", 15, Feature::kCompiledIvars},
    {"i3", 10, Feature::kCompiledIvars},
    {"transient_name", 15},
    {"overrides_release", 5, Feature::kRootRetain},
    {"bit_fields", 8, Feature::kCompiledIvars},
};

constexpr Operand Reference(Field field, std::string_view label, uint8_t kinds) {
  return {.label = label, .form = Form::kReference, .field = field, .kinds = kinds};
}
constexpr Operand Subject(std::string_view label, uint8_t kinds) {
  return Reference(Field::kTarget, label, kinds);
}
constexpr Operand Value(std::string_view label, uint8_t kinds) {
  return Reference(Field::kValue, label, kinds);
}
constexpr Operand Defined(Operand reference) {
  reference.defines = true;
  return reference;
}
constexpr Operand ZeroIsAppleOnly(Operand operand) {
  operand.zero_is_apple_only = true;
  return operand;
}
constexpr Operand Name(std::string_view label, std::string_view prefix, uint16_t hot, uint16_t last,
                       uint16_t first = 1) {
  return {.label = label,
          .form = Form::kName,
          .field = Field::kName,
          .prefix = prefix,
          .first = first,
          .hot = hot,
          .last = last};
}
constexpr Operand Other(Operand name) {
  name.field = Field::kOtherName;
  return name;
}
constexpr Operand Count(uint16_t hot, uint16_t last, std::string_view label = "COUNT") {
  return {.label = label, .form = Form::kCount, .field = Field::kCount, .hot = hot, .last = last};
}
constexpr Operand Choice(std::string_view label, std::span<const Word> words) {
  return {.label = label, .form = Form::kChoice, .field = Field::kMode, .words = words};
}
constexpr Operand Members(uint32_t allowed) {
  return {.label = "MEMBER...",
          .form = Form::kMembers,
          .field = Field::kMembers,
          .words = kMemberWords,
          .allowed_members = allowed};
}
constexpr Operand Traits(std::span<const Word> words, uint32_t allowed = ~0U) {
  return {.label = "TRAIT...",
          .form = Form::kMembers,
          .field = Field::kMembers,
          .words = words,
          .allowed_members = allowed & ((1U << words.size()) - 1)};
}

inline constexpr uint8_t kAnyClass = may::kClass | may::kBuiltInClass;
inline constexpr uint8_t kEitherSide = may::kClass | may::kMetaclass;
inline constexpr uint8_t kAnyOwner = may::kObject | kEitherSide | may::kTagged;
inline constexpr uint8_t kAnyValue =
    may::kNil | may::kObject | kAnyClass | may::kMetaclass | may::kTagged;

inline constexpr Operand kNewObject = Defined(Subject("OBJECT", may::kObject));
inline constexpr Operand kNewClass = Defined(Subject("CLASS", may::kClass));
inline constexpr Operand kObject = Subject("OBJECT", may::kObject);
inline constexpr Operand kAnything = Subject("OBJECT", kAnyValue);
inline constexpr Operand kOwner = ZeroIsAppleOnly(Subject("OWNER", kAnyOwner | may::kNil));
inline constexpr Operand kReceiver = Subject("RECEIVER", kAnyValue & ~may::kMetaclass);
inline constexpr Operand kClass = Subject("CLASS", may::kClass);
inline constexpr Operand kSide = Subject("CLASS", kEitherSide);
inline constexpr Operand kSideOrNil = ZeroIsAppleOnly(Subject("CLASS", kEitherSide | may::kNil));
inline constexpr Operand kValue = Value("VALUE", kAnyValue);
inline constexpr Operand kOfClass = Value("CLASS", kAnyClass);
inline constexpr Operand kSuperclass = Value("SUPERCLASS", kAnyClass | may::kNil);
inline constexpr Operand kKey = ZeroIsAppleOnly(Name("KEY", "k", kHotKeys, kLastKey, 0));
inline constexpr Operand kSelector = Name("SELECTOR", "m", kHotSelectors, kLastSelector);
inline constexpr Operand kSlot = Name("SLOT", "s", kSlots, kSlots);
inline constexpr Operand kWeak = Name("WEAK", "w", 6, kNamedWeakVariables);
inline constexpr Operand kIvar = Name("IVAR", "i", kIvarNames, kIvarNames);
inline constexpr Operand kProtocol = Name("PROTOCOL", "P", kProtocolCount, kProtocolCount);
inline constexpr Operand kProperty = Name("PROPERTY", "p", kPropertyNames, kPropertyNames);
inline constexpr Operand kSharedStruct = Name("STRUCT", "b", kSharedStructs, kSharedStructs);
inline constexpr Operand kPolicy = Choice("POLICY", kPolicies);
inline constexpr Operand kBulk = Count(20, kMaxBulk);

}  // namespace operand
}  // namespace objcfuzz
