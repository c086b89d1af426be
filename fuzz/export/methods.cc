#include "export/methods.h"

#include <algorithm>

namespace objcfuzz::exporting {
namespace {

constexpr Signature kNaming = {"const char *", "", "", "NAMING"};
constexpr Signature kAction = {"void ", "", "", R"("v16@0:8")"};
constexpr Signature kRelease = {"void ", "", "", R"("Vv16@0:8")"};
constexpr Signature kGetter = {"id ", "", "", R"("@16@0:8")"};
constexpr Signature kQuestion = {"BOOL ", "", "", R"("C16@0:8")"};
constexpr Signature kResolver = {"BOOL ", "SEL ", "missing", R"("C24@0:8:16")"};
constexpr Signature kZoneCopy = {"id ", "void *", "zone", R"("@24@0:8^v16")"};
constexpr Signature kKindOf = {"BOOL ", "Class ", "wanted", R"("C24@0:8#16")"};

std::string Received(const std::string& message, const std::string& method) {
  return If("watched", CallOf("received", {"self", Quote(message), method}) + ";");
}

std::string RunHooks(const std::string& event) {
  return If("when", CallOf("run_hooks", {"self", Quote(event)}) + ";");
}

Lines DeallocBody(const Program& program, const MethodFacts& facts) {
  const bool has_root_dealloc = program.dialect.is("objcref") && !facts.custom_counting;
  Lines body;
  if (program.usage.counts) {
    body = {Received("dealloc", Quote(facts.text)), "will_dealloc(self);",
            If("place", "if (tracked(self)->in_place) destruct_in_place(self); else")};
  }
  body.emplace_back(has_root_dealloc ? "_objc_rootDealloc(self);" : "object_dispose(self);");
  body.push_back(If("message to a dead object", "tracked(self)->dead = true;"));
  return body;
}

// Sets the signature and body of a method that means something to a runtime.
void WriteSpecial(const Program& program, Selector selector, const MethodFacts& facts,
                  MethodCode& method) {
  method.signature = kAction;
  Lines& body = method.body = {Received(method.name, Quote(facts.text))};
  switch (selector) {
    case selector::kRetain:
      method.signature = kGetter;
      return Append(
          body, {facts.custom_counting ? "tracked(self)->count++;"
                                       : "if (tracked(self)->is_instance) _objc_rootRetain(self);",
                 RunHooks("retain"), "return self;"});
    case selector::kRelease:
      method.signature = kRelease;
      return Append(body, {facts.custom_counting
                               ? "custom_release(self);"
                               : "if (tracked(self)->is_instance) _objc_rootRelease(self);"});
    case selector::kDealloc:
      body = DeallocBody(program, facts);
      return;
    case selector::kCxxConstruct:
      method.signature = kGetter;
      return Append(body, {"return self;"});
    case selector::kLoad:
      return Append(body, {RunHooks(facts.text)});
    case selector::kResolveInstanceMethod:
    case selector::kResolveClassMethod:
      method.signature = kResolver;
      body = {
          Received("resolve", "sel_getName(missing)"), If("when", "resolved = false;"),
          If("when", R"(if (is_numbered(sel_getName(missing), 'm')) run_hooks(self, "resolve");)"),
          If("when", "return resolved;"), If("!when", "return 0;")};
      return;
    case selector::kInitialize:
      body.push_back(If("initialization_of", "initialized[initialized_count++] = self;"));
      [[fallthrough]];
    default:
      return Append(body, {RunHooks(method.name)});
  }
}

class RootMethods {
 public:
  RootMethods(const Program& program, std::vector<MethodCode>& methods)
      : usage_(program.usage), dialect_(program.dialect), methods_(methods) {}

  void Add(bool custom_counting, bool inherits_nsobject) {
    if (usage_.copies) AddCopying();
    if (inherits_nsobject) return;
    if (usage_.kind_of) Add(false, "isKindOfClass:", kKindOf, {"return is_kind_of(self, wanted);"});
    if (!usage_.counts) {
      std::erase_if(methods_, [](const MethodCode& method) {
        return method.name == "retain" || method.name == "release";
      });
    } else if (custom_counting) {
      AddCustomCounting();
    } else if (!dialect_.counting_marker.empty()) {
      AddRuntimeCounting();
    }
  }

 private:
  const MethodCode* Find(bool is_class_method, std::string_view name) const {
    const auto found = std::ranges::find_if(methods_, [&](const MethodCode& method) {
      return method.is_class_method == is_class_method && method.name == name;
    });
    return found == methods_.end() ? nullptr : &*found;
  }

  void Add(bool is_class_method, const std::string& name, Signature signature, const Lines& body) {
    if (Find(is_class_method, name)) return;
    methods_.push_back({is_class_method, name, Quote(name), signature, body,
                        (is_class_method ? "class_side_" : "root_") + name});
  }

  void AddCopying() {
    for (const bool is_class_method : {false, true}) {
      if (is_class_method && !usage_.counts_classes) continue;
      for (const std::string name : {"copy", "copyWithZone:", "mutableCopyWithZone:"}) {
        Add(is_class_method, name, name == "copy" ? kGetter : kZoneCopy,
            {"return " + CallOf("copy_of", {"self", Quote("(" + name + ")")}) + ";"});
      }
    }
  }

  void AddCustomCounting() {
    if (usage_.autoreleases) {
      Add(false, "autorelease", kGetter,
          {Received("autorelease", Quote("")),
           "return tracked(self)->is_instance ? _objc_rootAutorelease(self) : self;"});
    }
    if (usage_.weak) {
      Add(false, "allowsWeakReference", kQuestion, {"return !tracked(self)->dying;"});
      Add(false, "retainWeakReference", kQuestion,
          {"if (!tracked(self)->dying) tracked(self)->count++;", "return !tracked(self)->dying;"});
    }
    if (!dialect_.is("objfw") || !usage_.counts_classes) return;
    for (const char* name :
         {"retain", "release", "autorelease", "allowsWeakReference", "retainWeakReference"}) {
      if (const MethodCode* found = Find(false, name)) {
        const MethodCode method = *found;
        Add(true, name, method.signature, method.body);
      }
    }
  }

  void AddRuntimeCounting() {
    if (!Find(false, "release")) Add(false, std::string(dialect_.counting_marker), kAction, {});
    Add(false, "retain", kGetter, {"return _objc_rootRetain(self);"});
    Add(false, "release", kAction, {"_objc_rootRelease(self);"});
    if (usage_.autoreleases)
      Add(false, "autorelease", kGetter, {"return _objc_rootAutorelease(self);"});
    const bool asks_for_weak = usage_.weak && dialect_.is("objfw");
    if (asks_for_weak) {
      Add(false, "allowsWeakReference", kQuestion,
          {"return (uintptr_t)self % 2 != 0 || _objc_rootRetainCount(self) != 0;"});
      Add(false, "retainWeakReference", kQuestion,
          {"return (uintptr_t)self % 2 != 0 || _objc_rootTryRetain(self);"});
    }
    if (!usage_.counts_classes) return;
    Add(true, "retain", kGetter, {"return self;"});
    Add(true, "release", kAction, {});
    Add(true, "autorelease", kGetter, {"return self;"});
    if (!asks_for_weak) return;
    Add(true, "allowsWeakReference", kQuestion, {"return 1;"});
    Add(true, "retainWeakReference", kQuestion, {"return 1;"});
  }

  const Usage& usage_;
  const Dialect& dialect_;
  std::vector<MethodCode>& methods_;
};

}  // namespace

MethodCode MethodFor(const Program& program, int script, Ref side, Selector selector, Body body,
                     bool interchangeable) {
  const auto known = program.recording.methods.find({script, body});
  const MethodFacts facts =
      known == program.recording.methods.end() ? MethodFacts{"a new method"} : known->second;
  MethodCode method{side.kind() == Ref::kMetaclass, SelectorName(selector), SelectorText(selector),
                    kNaming};
  method.hint =
      PrintRef(side.as_class()) + (method.is_class_method ? "_class_" : "_") + method.name;
  if (selector > kLastSelector) {
    WriteSpecial(program, selector, facts, method);
    return method;
  }
  const bool shared = (interchangeable || selector > kHotSelectors) &&
                      program.recording.mentioned.find(facts.text) == std::string::npos;
  if (shared) method.hint = "another_method";
  method.body = {"return " + Quote(shared ? "another method" : facts.text) + ";"};
  method.returns_its_name = true;
  return method;
}

std::vector<MethodCode> MethodsOf(const Program& program, int script, const Call& record,
                                  bool interchangeable) {
  const bool is_root = record.op != Op::kCategory && !record.value;
  const uint32_t members =
      is_root ? RootMembers(record.members, program.request.features) : record.members;
  std::vector<MethodCode> methods;
  Body body = record.body;
  ForEachMethod(members, [&](MethodMember member) {
    const Ref side = member.is_class_method ? record.target.as_metaclass() : record.target;
    methods.push_back(MethodFor(program, script, side, member.selector, body++, interchangeable));
  });
  if (is_root) {
    RootMethods(program, methods)
        .Add((members & member::kCustomCounting) != 0, record.target == kObjectClass);
  }
  return methods;
}

std::string FunctionHeading(const MethodCode& method, const std::string& name) {
  const Signature& signature = method.signature;
  Lines parameters = {"id self", "SEL _cmd"};
  if (!signature.argument.empty()) {
    parameters.push_back(std::string(signature.argument_type).append(signature.argument));
  }
  return std::string(signature.result) + CallOf(name, parameters);
}

std::string MethodHeading(const MethodCode& method) {
  const auto type = [](std::string_view text) {
    return "(" + std::string(text.substr(0, text.find_last_not_of(' ') + 1)) + ")";
  };
  const Signature& signature = method.signature;
  std::string heading =
      (method.is_class_method ? "+ " : "- ") + type(signature.result) + method.name;
  if (signature.argument.empty()) return heading;
  return heading + type(signature.argument_type) + std::string(signature.argument);
}

std::string DefineFunction(Program& program, const MethodCode& method, bool exported) {
  std::string hint = method.hint;
  std::erase_if(hint, [](char letter) { return letter == ':' || letter == '.'; });
  Lines identity = method.body;
  Append(identity, {hint, exported ? "" : "static "});
  std::string& name = program.function_names[identity];
  if (!name.empty()) return name;
  name = hint;
  for (int number = 2; !program.taken_names.insert(name).second; ++number) {
    name = hint + "_" + std::to_string(number);
  }
  program.functions.push_back({identity.back() + FunctionHeading(method, name), method.body});
  return name;
}

}  // namespace objcfuzz::exporting
