// The steps that define compiled classes and categories. Each record is a call whose `count` is the
// place of its step in the image.
#include "check/bodies.h"
#include "check/harness_methods.h"
#include "check/image_builder.h"
#include "check/interpreter.h"

namespace objcfuzz {
namespace {

constexpr size_t kLargestImage = 2000;

}  // namespace

Refusal Interpreter::Declare(const Step& step, size_t place, Vector<Call>& records) {
  Call call{step};
  call.op = step.op == Op::kClass ? Op::kClass : Op::kCategory;
  call.count = static_cast<uint16_t>(place);
  if (const Refusal refusal = FirstOf(Lack(step), oracle_.Refuses(call))) return refusal;
  const size_t copies = step.op == Op::kCategoryMany ? step.count : 1;
  const size_t bodies_each = BodiesNeeded(call, features_);
  call.body = Bodies::Reserve(bodies_each * copies);
  if (call.body == 0) return kOutOfBodies;
  if (call.op == Op::kClass) {
    Make(call);
  } else if (model_.classes.at(call.target).stage == Stage::kMissing) {
    call.value = call.target;
  }
  for (size_t i = 0; i < copies; ++i, call.body += bodies_each) records.push_back(call);
  return nullptr;
}

// The steps are an image's block, or one that stands alone.
Refusal Interpreter::RunImage(size_t first, size_t end, Linking linking) {
  if (end - first > kLargestImage) return "an image has at most 2000 steps";
  const std::span<const Step> steps = script_.subspan(first, end - first);
  Vector<bool> defined(steps.size());
  Vector<Call> classes;
  // A subclass may stand before its superclass, so go round until no more can be defined.
  for (size_t known = SIZE_MAX; known != classes.size();) {
    known = classes.size();
    for (size_t place = 0; place < steps.size(); ++place) {
      if (steps[place].op == Op::kClass && !defined[place])
        defined[place] = !Declare(steps[place], place, classes);
    }
  }
  Vector<Call> categories;
  for (size_t place = 0; place < steps.size(); ++place) {
    // A class that is still not defined is refused again here, which gives the reason.
    const Refusal refusal = defined[place] ? nullptr : Declare(steps[place], place, categories);
    if (first != progress_.step) {
      Report(first + place, refusal);
    } else if (refusal) {
      return refusal;
    }
  }
  if (classes.empty() && categories.empty()) return "nothing in the image can load";
  if (linking == Linking::kMerged) MergeCategories(classes, categories);
  for (const Call& call : categories) Make(call);
  BuildImage(world_, classes, categories);
  Make({{.op = Op::kImage}});
  return nullptr;
}

}  // namespace objcfuzz
