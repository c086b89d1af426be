// NSObject's methods, and the ways to make and count an object that the other operations leave out.
#include <cstring>

#include "check/bodies.h"
#include "check/questions.h"

namespace objcfuzz {
namespace {

Class NSObject(const Invocation& it) { return it.api.objc_lookUpClass("NSObject"); }

Reply AskObject(const Invocation& it) {
  const bool is_instance = it.call.target.is_instance();
  Questions questions(it);
  const auto send = [&](const char* message, auto... arguments) {
    return questions.Send<Bool>(it.target, message, arguments...);
  };
  const auto hash = questions.Send<uintptr_t>(it.target, "hash");
  for (const char* message : {"self", "class", "superclass"}) questions.Ask<Id>(message);
  questions.Ask<Bool>("isProxy");
  questions.Ask<Bool>("isKindOfClass:", it.value);
  questions.Ask<Bool>("isMemberOfClass:", it.value);
  if (!is_instance) questions.Ask<Bool>("isSubclassOfClass:", it.value);
  questions.Note("isEqual: itself", send("isEqual:", it.target));
  questions.Note("isEqual: the class", send("isEqual:", it.value));
  questions.Note("hash is steady", hash == questions.Send<uintptr_t>(it.target, "hash"));
  // One bit for each protocol.
  int by_message = 0;
  int by_function = 0;
  for (int bit = 0; bit < kProtocolCount; ++bit) {
    Protocol protocol = it.world.protocols[bit + 1];
    if (send("conformsToProtocol:", protocol)) by_message |= 1 << bit;
    for (Class cls = is_instance ? it.api.object_getClass(it.target) : it.target; cls;
         cls = it.api.class_getSuperclass(cls)) {
      if (it.api.class_conformsToProtocol(cls, protocol)) by_function |= 1 << bit;
    }
  }
  questions.Note("conformsToProtocol:", by_message);
  questions.Note("class_conformsToProtocol", by_function);
  return questions.Done();
}

Reply AskMethod(const Invocation& it) {
  Sel selector = it.world.SelectorOf(it.call.name);
  Class isa = it.api.object_getClass(it.target);
  Questions questions(it);
  const auto ask_for_function = [&](const char* message) {
    questions.Note(message, Bodies::Identify(questions.Send<Imp>(it.target, message, selector)));
  };
  questions.Ask<Bool>("respondsToSelector:", selector);
  ask_for_function("methodForSelector:");
  questions.Ask<uintptr_t>("performSelector:", selector);
  questions.Ask<uintptr_t>("performSelector:withObject:", selector, isa);
  questions.Ask<uintptr_t>("performSelector:withObject:withObject:", selector, isa, isa);
  questions.Note("class_getMethodImplementation_stret",
                 Bodies::Identify(it.api.class_getMethodImplementation_stret(isa, selector)));
  if (Method method = it.api.class_getInstanceMethod(isa, selector)) {
    questions.Note("method_getDescription",
                   it.world.NumberOf(it.api.method_getDescription(method)->name));
  }
  if (!it.call.target.is_instance()) {
    questions.Ask<Bool>("instancesRespondToSelector:", selector);
    ask_for_function("instanceMethodForSelector:");
  }
  return questions.Done();
}

// A weak variable for the length of one call.
class WeakVariable {
 public:
  WeakVariable(const Api& api, Id target) : api_(api) { api.objc_initWeak(&variable_, target); }
  WeakVariable(const WeakVariable&) = delete;
  ~WeakVariable() { api_.objc_destroyWeak(&variable_); }
  Id LoadRetained() { return api_.objc_loadWeakRetained(&variable_); }

 private:
  const Api& api_;
  Id variable_ = nullptr;
};

Id NewPlainObject(const Invocation& it, const Questions& questions) {
  switch (it.call.mode_as<Allocation>()) {
    case Allocation::kNew:
      return questions.Send(NSObject(it), "new");
    case Allocation::kAllocInit:
      return it.api.objc_alloc_init(NSObject(it));
    default:
      return it.api._objc_rootInit(it.api.objc_allocWithZone(NSObject(it)));
  }
}

Reply PlainObject(const Invocation& it) {
  Questions questions(it);
  Class cls = NSObject(it);
  Id object = NewPlainObject(it, questions);
  const auto note_count = [&](std::string_view when) {
    questions.Note(when, questions.Send<uintptr_t>(object, "retainCount"));
  };
  questions.Note("is an NSObject", it.api.object_getClass(object) == cls);
  questions.Note("a class copies to itself",
                 questions.Send(cls, "copy") == cls && questions.Send(cls, "mutableCopy") == cls);
  note_count("count when new");
  questions.Send(object, "retain");
  note_count("count after retain");
  void* const pool = it.api.objc_autoreleasePoolPush();
  questions.Send(object, "autorelease");
  note_count("count in the pool");
  it.api.objc_autoreleasePoolPop(pool);
  note_count("count after the pop");
  questions.Note("allowsWeakReference", questions.Send<Bool>(object, "allowsWeakReference"));
  questions.Send<Bool>(object, "retainWeakReference");
  note_count("count after retainWeakReference");
  WeakVariable weak(it.api, object);
  for (int left = 2; left > 0; --left) questions.Send<void>(object, "release");
  questions.Note("weak reference after the last release", weak.LoadRetained());
  return questions.Done();
}

// The instance of a scratch class, with what its methods need and what they note.
struct RawInstance {
  Class isa;
  const Api* api;
  int notes = 0;

  static Id Retain(RawInstance* self, Sel /*selector*/) {
    return self->api->_objc_rootRetain(self);
  }
  static void Note(RawInstance* self, Sel /*selector*/) { ++self->notes; }
};

// The isa is a bare class pointer, so the runtime has to keep the whole count elsewhere.
Reply RawObject(const Invocation& it) {
  const Api& api = it.api;
  const ScratchClass cls(it.world, NSObject(it));
  cls.Add("retain", RawInstance::Retain, "@16@0:8");
  cls.Add("_noteAssociatedObjects", RawInstance::Note);
  RawInstance object{cls.Register(), &api};
  Questions questions(it);
  for (int left = it.call.count; left > 0; --left) api.objc_retain(&object);
  questions.Note("count after the retains", api._objc_rootRetainCount(&object));
  for (int round = 0; round < 2; ++round) {
    api.objc_removeAssociatedObjects(&object);
    // With two keys, a note for the later entries would add up to the same.
    for (const void* key : {"first", "second", "third"}) {
      api.objc_setAssociatedObject(&object, key, object.isa, 0);
    }
  }
  questions.Note("_noteAssociatedObjects messages", object.notes);
  WeakVariable weak(api, &object);
  Id loaded = weak.LoadRetained();
  questions.Note("weak reference while alive", loaded == &object);
  api.objc_release(loaded);
  int releases = 1;
  while (releases <= 2 * kMaxBulk && !api._objc_rootReleaseWasZero(&object)) ++releases;
  questions.Note("releases until the last", releases);
  questions.Note("weak reference after the last release", weak.LoadRetained());
  api.objc_destructInstance(&object);
  questions.Note("count of the next object there", api._objc_rootRetainCount(&object));
  return questions.Done();
}

// Each method that runs appends the digit of its class.
struct {
  int failing;
  int64_t constructed;
  int64_t destructed;
} structors;

template <int kLevel>
void AddStructors(const ScratchClass& cls) {
  cls.Add(
      ".cxx_construct",
      +[](Id self, Sel) {
        structors.constructed = structors.constructed * 10 + kLevel;
        return kLevel == structors.failing ? nullptr : self;
      },
      "@16@0:8");
  cls.Add(
      ".cxx_destruct", +[](Id, Sel) { structors.destructed = structors.destructed * 10 + kLevel; });
}

Reply FailingConstruct(const Invocation& it) {
  structors = {.failing = it.call.count};
  const ScratchClass first(it.world, NSObject(it));
  AddStructors<1>(first);
  const ScratchClass second(it.world, first.Register());
  AddStructors<2>(second);
  const ScratchClass third(it.world, second.Register());
  AddStructors<3>(third);
  Questions questions(it);
  questions.Note("an instance is returned",
                 it.api.class_createInstance(third.Register(), 0) != nullptr);
  questions.Note("classes constructed", structors.constructed);
  questions.Note("classes destructed", structors.destructed);
  return questions.Done();
}

// A compiled class whose object ivar follows `count` words that hold no object.
std::unique_ptr<Image> LoadClassWithIvar(const Invocation& it, const char* layout) {
  const auto ownership = it.call.mode_as<Ownership>();
  ImageSpec spec;
  spec.classes.push_back({.name = "FuzzIvars",
                          .superclass = {.name = "NSObject", .loaded = NSObject(it)},
                          .ivars = {{"words", "?", it.call.count * 8U, 3}, {"object", "@", 8, 3}},
                          .strong_layout = ownership == Ownership::kStrong ? layout : nullptr,
                          .weak_layout = ownership == Ownership::kWeak ? layout : nullptr});
  std::unique_ptr<Image> image = it.world.subject.BuildImage(spec);
  image->Load();
  return image;
}

Reply ObjectIvar(const Invocation& it) {
  const Api& api = it.api;
  const auto ownership = it.call.mode_as<Ownership>();
  // Each byte skips up to 15 words, and then covers some.
  const std::string layout =
      std::string(it.call.count / 15, '\xf0') + static_cast<char>(it.call.count % 15 << 4 | 1);
  const std::unique_ptr<Image> image = LoadClassWithIvar(it, layout.c_str());
  Class cls = image->class_at(0);
  Ivar ivar = api.class_getInstanceVariable(cls, "object");
  Id holder = api.class_createInstance(cls, 0);
  Id value = api.class_createInstance(NSObject(it), 0);
  const auto read = [&](Id object) {
    void* const pool = api.objc_autoreleasePoolPush();
    Id found = api.object_getIvar(object, ivar);
    api.objc_autoreleasePoolPop(pool);
    return found;
  };
  Questions questions(it);
  questions.Note("the class keeps its layouts and types",
                 !api.class_getIvarLayout(cls) == (ownership != Ownership::kStrong) &&
                     !api.class_getWeakIvarLayout(cls) == (ownership != Ownership::kWeak) &&
                     !api.class_getClassVariable(cls, "object") &&
                     std::strcmp(api.ivar_getTypeEncoding(ivar), "@") == 0);
  api.object_setIvar(holder, ivar, value);
  questions.Note("object_getIvar gives the value", read(holder) == value);
  questions.Note("count after object_setIvar", api._objc_rootRetainCount(value));
  Id copy = api.object_copy(holder, 0);
  questions.Note("count after object_copy", api._objc_rootRetainCount(value));
  api.object_setInstanceVariable(holder, "object", nullptr);
  Id by_name = value;
  questions.Note("found by name",
                 api.object_getInstanceVariable(holder, "object", &by_name) == ivar && !by_name);
  questions.Note("count after setting nil", api._objc_rootRetainCount(value));
  api.objc_release(value);
  questions.Note("the copy's ivar outlasts the last release", read(copy) != nullptr);
  api.object_setIvar(copy, ivar, nullptr);
  for (Id object : {holder, copy}) api.objc_release(object);
  return questions.Done();
}

Reply HandOverObject(const Invocation& it) {
  const Api& api = it.api;
  switch (it.call.mode_as<HandOver>()) {
    case HandOver::kPooled:
      return it.Returned(api.objc_retainAutorelease(it.target));
    case HandOver::kRetained: {
      Id returned = api.objc_retainAutoreleasedReturnValue(
          api.objc_autoreleaseReturnValue(api.objc_retain(it.target)));
      api.objc_release(returned);
      return it.Returned(returned);
    }
    default:
      return it.Returned(api.objc_unsafeClaimAutoreleasedReturnValue(
          api.objc_retainAutoreleaseReturnValue(it.target)));
  }
}

constexpr Caller kCallers[] = {
    {Op::kAskObject, AskObject},     {Op::kAskMethod, AskMethod},
    {Op::kPlainObject, PlainObject}, {Op::kRawObject, RawObject},
    {Op::kObjectIvar, ObjectIvar},   {Op::kFailingConstruct, FailingConstruct},
    {Op::kHandOver, HandOverObject},
};

}  // namespace

std::span<const Caller> RootClassCallers() { return kCallers; }

}  // namespace objcfuzz
