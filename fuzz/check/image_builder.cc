#include "check/image_builder.h"

#include <algorithm>

#include "check/bodies.h"
#include "check/harness_methods.h"

namespace objcfuzz {
namespace {

// Where the image lists the class, if it defines it.
std::optional<size_t> IndexOf(std::span<const Call> classes, Ref cls) {
  const auto found = std::ranges::find(classes, cls, &Call::target);
  if (found == classes.end()) return std::nullopt;
  return std::ranges::count_if(classes,
                               [&](const Call& other) { return other.count < found->count; });
}

ClassLink LinkTo(World& world, std::span<const Call> classes, Ref cls) {
  if (!cls) return {};
  const std::optional<size_t> index = IndexOf(classes, cls);
  return {world.NameOf(cls), index ? nullptr : world.PointerOf(cls), index};
}

ClassSpec DescribeClass(World& world, std::span<const Call> classes, const Call& call) {
  ClassSpec spec{.name = world.NameOf(call.target),
                 .superclass = LinkTo(world, classes, call.value),
                 .members = DescribeMembers(world, call),
                 .ivars = DescribeIvars(call.members),
                 .forbids_associations = (call.members & member::kForbidsAssociations) != 0};
  if (call.target == kObjectClass) {
    spec.superclass = {.name = "NSObject", .loaded = world.api.objc_lookUpClass("NSObject")};
  }
  return spec;
}

void FoldInto(MemberSpecs& cls, const MemberSpecs& category) {
  const auto prepend = [&](auto list) {
    (cls.*list).insert((cls.*list).begin(), (category.*list).begin(), (category.*list).end());
  };
  prepend(&MemberSpecs::instance_methods);
  prepend(&MemberSpecs::class_methods);
  prepend(&MemberSpecs::protocols);
  prepend(&MemberSpecs::properties);
  prepend(&MemberSpecs::class_properties);
}

void SendFirstMessages(World& world, Ref cls) {
  Id instance = world.api.class_createInstance(world.PointerOf(cls), 0);
  // Some runtimes set up the class side and the instance side separately.
  for (Id receiver : {world.PointerOf(cls), instance})
    world.api.objc_msg_lookup(receiver, world.SelectorOf(selector::kDealloc));
  // What a runtime works out on first use would otherwise be left by one script for the next, and
  // change how many switch points its calls pass.
  for (const char* name : {"retain", "release", "autorelease", "copy",
                           "copyWithZone:", "mutableCopyWithZone:", "allowsWeakReference",
                           "retainWeakReference", "m1", "m2", "m3", "m4"}) {
    world.api.class_respondsToSelector(world.PointerOf(cls), world.api.sel_registerName(name));
  }
  world.api.objc_release(world.api.objc_retain(instance));
  world.api.object_dispose(instance);
}

}  // namespace

std::vector<IvarSpec> DescribeIvars(uint32_t members) {
  std::vector<IvarSpec> ivars;
  for (const CompiledIvar& ivar : kCompiledIvars) {
    if (!(members & ivar.member)) continue;
    const IvarShape& shape = kIvarShapes[ivar.shape];
    ivars.push_back({ivar.name, shape.types, shape.size, shape.alignment_log2, ivar.shares_offset});
  }
  return ivars;
}

void MergeCategories(std::span<const Call> classes, std::span<Call> categories) {
  for (const Call& cls : classes) {
    const auto has_load = [&](const Call& call) {
      return call.target == cls.target && (call.members & member::kLoad);
    };
    if (std::ranges::count_if(categories, has_load) + has_load(cls) > 1) continue;
    for (Call& category : categories) {
      if (category.target != cls.target) continue;
      category.mode = static_cast<uint16_t>(Linking::kMerged);
      category.count = cls.count;
    }
  }
}

void BuildImage(World& world, std::span<const Call> classes, std::span<const Call> categories) {
  ImageSpec spec;
  spec.classes.resize(classes.size());
  for (const Call& call : classes)
    spec.classes[*IndexOf(classes, call.target)] = DescribeClass(world, classes, call);
  for (const Call& call : categories) {
    MemberSpecs members = DescribeMembers(world, call);
    if (call.mode_as<Linking>() == Linking::kMerged) {
      FoldInto(spec.classes[*IndexOf(classes, call.target)].members, members);
      continue;
    }
    spec.categories.push_back(
        {world.Keep("Category" + std::to_string(call.body)),
         call.value ? ClassLink{world.NameOf(call.target)} : LinkTo(world, classes, call.target),
         std::move(members)});
  }
  const Image& image = *world.creations.emplace_back(world.subject.BuildImage(spec)).image;
  for (const Call& call : classes) {
    const size_t index = *IndexOf(classes, call.target);
    world.Bind(call.target, image.class_at(index));
    world.Bind(call.target.as_metaclass(), image.metaclass_at(index));
  }
  world.records_left_behind += classes.size() + categories.size();
}

std::vector<Call> SetUpBuiltIns(World& world) {
  const Features features = world.subject.features();
  if (features.Has(Feature::kProtocols) || features.Has(Feature::kAddProtocol)) {
    world.protocols[1] = world.subject.MakeProtocol("FuzzP1", nullptr);
    world.protocols[2] = world.subject.MakeProtocol("FuzzP2", world.protocols[1]);
    world.protocols[3] = world.subject.MakeProtocol("FuzzP3", nullptr);
  }
  std::vector<Call> classes;
  for (uint32_t index = 0; index < std::size(kBuiltInClasses); ++index) {
    const BuiltInClass& built_in = kBuiltInClasses[index];
    if (!features.Has(built_in.needs)) continue;
    Call call{{.op = Op::kClass,
               .target = {Ref::kClass, index},
               .value = built_in.superclass,
               .count = static_cast<uint16_t>(classes.size()),
               .members = built_in.members}};
    call.body = Bodies::Reserve(BodiesNeeded(call, features));
    classes.push_back(call);
  }
  BuildImage(world, classes, {});
  world.creations.back().image->Load();
  for (const Call& call : classes) SendFirstMessages(world, call.target);
  for (uint32_t index = 0; features.Has(Feature::kTaggedPointers) && index < kTaggedPointers;
       ++index) {
    world.Bind({Ref::kTagged, index},
               world.subject.MakeTagged(world.PointerOf(kRootClass), index + 1));
  }
  world.KeepBuiltIns();
  Bodies::KeepReserved();
  return classes;
}

}  // namespace objcfuzz
