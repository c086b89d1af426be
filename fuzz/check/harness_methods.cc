#include "check/harness_methods.h"

#include <algorithm>

#include "check/bodies.h"
#include "check/concurrent/sanitizer_hints.h"
#include "script/addresses.h"

#define METHOD [[clang::no_sanitize("function")]]

namespace objcfuzz {
namespace {

World* world;

// Null for a class, a tagged pointer or an unknown pointer.
Instance* Report(Callback::Kind kind, Ref ref, Body body = 0, uint16_t detail = 0) {
  world->host->Observe({kind, ref, body, detail});
  return ref.is_instance() && ref != kUnknownPointer ? &world->InstanceOf(ref) : nullptr;
}

void MakeInternal(const Step& step) { world->host->Make({step, 0, true}); }

void Retain(Id self) {
  const Ref ref = world->Identify(self);
  Instance* instance = Report(Callback::kRetain, ref);
  if (!instance) return;
  if (instance->custom_counting) {
    ++instance->count;
  } else {
    world->api._objc_rootRetain(self);
  }
  world->host->Fire(Op::kOnRetain, ref);
}

void Release(Id self) {
  Instance* instance = Report(Callback::kRelease, world->Identify(self));
  if (!instance) return;
  if (!instance->custom_counting) return world->api._objc_rootRelease(self);
  // A balanced pair during dealloc comes back to 0 and is harmless. Below that, the oracle should
  // see the second dealloc that an ordinary class would get.
  ReleaseEdge(&instance->count);
  const int left = --instance->count;
  if (left > 0 || (left == 0 && instance->dying)) return;
  AcquireEdge(&instance->count);
  instance->dying = true;
  world->subject.WillDeallocCustomCounted(self);
  Sel dealloc = world->SelectorOf(selector::kDealloc);
  reinterpret_cast<MethodFunction>(world->api.objc_msg_lookup(self, dealloc))(self, dealloc,
                                                                              nullptr);
}

METHOD Id Autorelease(Id self, Sel /*selector*/) {
  const bool is_instance = Report(Callback::kAutorelease, world->Identify(self)) != nullptr;
  return is_instance ? world->api._objc_rootAutorelease(self) : self;
}

METHOD Bool AllowsWeakReference(Id self, Sel /*selector*/) {
  const Ref ref = world->Identify(self);
  return static_cast<Bool>(!ref.is_instance() || ref == kUnknownPointer ||
                           !world->InstanceOf(ref).dying);
}

METHOD Bool RetainWeakReference(Id self, Sel /*selector*/) {
  const Ref ref = world->Identify(self);
  if (!ref.is_instance() || ref == kUnknownPointer) return 1;
  Instance& instance = world->InstanceOf(ref);
  int count = instance.dying ? 0 : instance.count.load();
  while (count > 0 && !instance.count.compare_exchange_weak(count, count + 1)) {
  }
  return static_cast<Bool>(count > 0);
}

void Dealloc(Id self, Body body) {
  const Ref ref = world->Identify(self);
  Report(Callback::kDealloc, ref, body)->dying = true;
  world->host->Fire(Op::kOnDealloc, ref);
  for (uint16_t slot = 1; slot <= kSlots; ++slot) {
    if (static_cast<Id*>(self)[slot])
      MakeInternal({.op = Op::kStoreStrong, .target = ref, .name = slot});
  }
  MakeInternal({.op = Op::kDispose, .target = ref});
}

template <CopyMessage kMessage>
METHOD Id Copy(Id self, Sel /*selector*/) {
  const Ref ref = world->Identify(self);
  const Instance* instance = Report(Callback::kCopy, ref, 0, kMessage);
  Ref copy = ref;
  if (const Ref prepared = world->host->PreparedCopy()) {
    copy = prepared;
  } else if (instance) {
    world->host->Fire(Op::kOnCopy, ref);
    const bool fresh = instance->copy_result == CopyResult::kNew;
    copy = fresh ? world->NewUnnamedObject() : Ref();
    if (copy) {
      MakeInternal({.op = Op::kNew, .target = copy, .value = instance->cls});
    } else if (instance->copy_result != CopyResult::kNil) {
      copy = ref;
      MakeInternal({.op = Op::kRetain, .target = ref});
    }
  }
  Report(Callback::kCopied, copy);
  return world->PointerOf(copy);
}

METHOD Bool IsKindOfClass(Id self, Sel /*selector*/, Class wanted) {
  Class cls = world->api.object_getClass(self);
  while (cls && cls != wanted) cls = world->api.class_getSuperclass(cls);
  return static_cast<Bool>(cls != nullptr);
}

void Initialize(Id self, Body body) {
  const Ref cls = world->Identify(self);
  // A runtime may make subclasses of its own, which inherit this method.
  if (cls == kUnknownPointer) return;
  Report(Callback::kInitialize, cls, body);
  world->host->Fire(Op::kOnInitialize, cls);
  Report(Callback::kInitialized, cls);
}

void Load(Id self, Body body) {
  Report(Callback::kLoad, world->Identify(self), body);
  world->host->Fire(Op::kOnLoad, {});
  Report(Callback::kLoaded, {});
}

bool Resolve(Id self, Sel missing, bool of_class_method) {
  const Selector number = world->NumberOf(missing);
  const Ref cls = world->Identify(self);
  if (number == 0) return false;
  Report(Callback::kResolve, cls, 0, number);
  if (!cls.is_class_or_metaclass() || !world->host->Fire(Op::kOnResolve, cls.as_class()))
    return false;
  return world->host->Implements(
      of_class_method ? world->Identify(world->api.object_getClass(self)) : cls, number);
}

// Only a script's own selectors are answered, so that a runtime's probes get nil.
METHOD uintptr_t Forward(Id /*self*/, Sel selector) {
  return world->NumberOf(selector) ? kForwarder : 0;
}

const char* TypesOf(Selector number) {
  switch (number) {
    case selector::kRetain:
    case selector::kCxxConstruct:
      return "@16@0:8";
    case selector::kRelease:
      return "Vv16@0:8";
    case selector::kResolveInstanceMethod:
    case selector::kResolveClassMethod:
      return "C24@0:8:16";
    default:
      return number > kLastSelector ? "v16@0:8" : kMethodTypes;
  }
}

template <typename Function>
MethodSpec Spec(const char* name, const char* types, Function* function) {
  return {name, types, reinterpret_cast<Imp>(function)};
}

void AddRootMethods(Ref root, bool custom_counting, MemberSpecs& specs) {
  for (auto* methods : {&specs.instance_methods, &specs.class_methods}) {
    methods->insert(methods->end(),
                    {Spec("copy", "@16@0:8", Copy<kCopyMessage>),
                     Spec("mutableCopy", "@16@0:8", Copy<kMutableCopy>),
                     Spec("copyWithZone:", "@24@0:8^v16", Copy<kCopyWithZone>),
                     Spec("mutableCopyWithZone:", "@24@0:8^v16", Copy<kMutableCopyWithZone>)});
  }
  if (root == kObjectClass) return;
  specs.instance_methods.push_back(Spec("isKindOfClass:", "C24@0:8#16", IsKindOfClass));
  if (custom_counting) {
    specs.instance_methods.insert(specs.instance_methods.end(),
                                  {Spec("autorelease", "@16@0:8", Autorelease),
                                   Spec("allowsWeakReference", "C16@0:8", AllowsWeakReference),
                                   Spec("retainWeakReference", "C16@0:8", RetainWeakReference)});
  }
  world->subject.AddRootMethods(custom_counting, specs);
}

uint32_t MembersOf(const Call& call, Features features) {
  return DefinesRootClass(call) ? RootMembers(call.members, features) : call.members;
}

}  // namespace

uintptr_t RunBody(Id self, Sel /*selector*/, void* argument, Body body) {
  switch (Bodies::SelectorOf(body)) {
    case selector::kRetain:
      Retain(self);
      break;
    case selector::kRelease:
      Release(self);
      break;
    case selector::kDealloc:
      Dealloc(self, body);
      break;
    case selector::kCxxConstruct:
      if (world->under_construction) world->Bind(world->under_construction, self);
      Report(Callback::kConstruct, world->Identify(self), body);
      break;
    case selector::kCxxDestruct: {
      const Ref ref = world->Identify(self);
      Report(Callback::kDestruct, ref, body);
      world->host->Fire(Op::kOnDestruct, ref);
      break;
    }
    case selector::kLoad:
      Load(self, body);
      break;
    case selector::kInitialize:
      Initialize(self, body);
      break;
    case selector::kResolveInstanceMethod:
      return Resolve(self, argument, false) ? 1 : 0;
    case selector::kResolveClassMethod:
      return Resolve(self, argument, true) ? 1 : 0;
    default:
      return body;
  }
  return reinterpret_cast<uintptr_t>(self);
}

void InstallHarnessMethods(World& installed) {
  world = &installed;
  world->subject.SetForwarder(reinterpret_cast<Imp>(Forward));
}

size_t BodiesNeeded(const Call& call, Features features) {
  size_t count = 0;
  ForEachMethod(MembersOf(call, features), [&](MethodMember) { ++count; });
  return std::max<size_t>(count, 1);
}

MemberSpecs DescribeMembers(World& described, const Call& call) {
  constexpr const char* kNames[] = {"p1", "p2"};
  const uint32_t members = MembersOf(call, described.subject.features());
  MemberSpecs specs;
  std::array<size_t, 2> counts{};
  ForEachMethod(members, [&](MethodMember method) { ++counts[method.is_class_method]; });
  specs.instance_methods.reserve(counts[0]);
  specs.class_methods.reserve(counts[1]);
  Body body = call.body;
  ForEachMethod(members, [&](MethodMember method) {
    (method.is_class_method ? specs.class_methods : specs.instance_methods)
        .push_back({described.NameOf(method.selector), TypesOf(method.selector),
                    Bodies::Define(body++, method.selector)});
  });
  for (uint16_t name = 1; name <= kProtocolCount; ++name) {
    if (members & member::kFirstProtocol << (name - 1))
      specs.protocols.push_back(described.protocols[name]);
  }
  if (members & member::kProperties) {
    const char* ivar = described.IvarNameOf(call.body);
    for (uint16_t i = 0; i < kCompiledProperties; ++i) {
      if (members & member::kFirstProperty << i) specs.properties.push_back({kNames[i], ivar});
    }
    if (members & member::kFirstClassProperty) specs.class_properties.push_back({kNames[0], ivar});
  }
  if (call.op == Op::kCategory) return specs;
  const bool custom = call.value ? described.custom_counting[call.value.index()]
                                 : (members & member::kCustomCounting) != 0;
  described.custom_counting[call.target.index()] = custom;
  if (DefinesRootClass(call)) AddRootMethods(call.target, custom, specs);
  return specs;
}

}  // namespace objcfuzz
