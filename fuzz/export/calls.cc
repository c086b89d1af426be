#include "export/calls.h"

#include <optional>
#include <stdexcept>

#include "export/definitions.h"
#include "export/methods.h"
#include "export/questions.h"
#include "script/addresses.h"
#include "script/modes.h"
#include "script/operations.h"

namespace objcfuzz::exporting {
namespace {

constexpr const char* kMarkerSymptom = "destroyed variable written";

std::string SelectorOf(uint16_t name) { return CallOf("sel_registerName", {SelectorText(name)}); }
std::string Numbered(const char* prefix, int number) { return prefix + std::to_string(number); }
std::string Flag(bool truth) { return truth ? "1" : "0"; }

class Translator {
 public:
  Translator(Program& program, const Statement& statement)
      : program_(program),
        statement_(statement),
        call_(statement.call),
        target_(program.names.Expression(call_.target)),
        value_(program.names.Expression(call_.value)) {}

  Code Write() {
    if (const auto asking = AskingOf(program_.names, statement_)) return {*asking};
    for (const auto area : {&Translator::Lifetime, &Translator::Storage, &Translator::Weak,
                            &Translator::Classes, &Translator::Methods, &Translator::Metadata}) {
      if (std::optional<Code> code = (this->*area)()) return *code;
    }
    throw std::runtime_error("there is no export for " + std::string(OperationOf(call_.op).name));
  }

 private:
  Code OnTarget(std::string_view function) const { return {CallOf(function, {target_})}; }

  Code Create(const std::string& expression) const {
    std::string size = std::to_string(kExtraBytes);
    if (call_.op == Op::kNew) size += " + " + CallOf("class_getInstanceSize", {value_});
    return {
        target_ + " = " + expression,
        {If("tracked", Do("track", {target_, Quote(program_.names.Text(call_.target))})),
         If("not a fresh instance",
            Do("CHECK", {Quote("yes"), CallOf("yes_no", {CallOf("is_fresh", {target_, size})})}))}};
  }

  Code Construct() const {
    const std::string place = CallOf("place", {std::to_string(kPlaceOffsets[call_.name - 1])});
    Code code = Create(CallOf("objc_constructInstance", {value_, place}));
    code.after.push_back(CallOf("tracked", {target_}) + "->in_place = true;");
    return code;
  }

  Code Clone() const {
    const std::string cls = program_.names.Expression(statement_.cls);
    const std::string size = program_.dialect.is("libobjc2")
                                 ? CallOf("class_getInstanceSize", {cls}) + " + EXTRA_BYTES"
                                 : "EXTRA_BYTES";
    return Create(CallOf("object_copy", {value_, size}));
  }

  Code Dispose() const {
    Code code = OnTarget(statement_.in_place ? "destruct_in_place" : "object_dispose");
    if (call_.target) {
      code.before = {If("tracked", CallOf("tracked", {target_}) + "->dying = true;")};
    } else if (program_.request.features.Has(Feature::kInPlace)) {
      code.after = {Do("destruct_in_place", {"nil"})};
    }
    return code;
  }

  Code HandOverObject() const {
    switch (call_.mode_as<HandOver>()) {
      case HandOver::kPooled:
        return OnTarget("objc_retainAutorelease");
      case HandOver::kRetained:
        return {"loaded = objc_retainAutoreleasedReturnValue(objc_autoreleaseReturnValue(" +
                    CallOf("objc_retain", {target_}) + "))",
                {"objc_release(loaded);"}};
      default:
        return {CallOf("objc_unsafeClaimAutoreleasedReturnValue",
                       {CallOf("objc_retainAutoreleaseReturnValue", {target_})})};
    }
  }

  std::optional<Code> Lifetime() {
    switch (call_.op) {
      case Op::kNew:
        if (call_.target.kind() == Ref::kUnnamed) return Code{CallOf("new_unnamed", {value_})};
        return Create(CallOf("class_createInstance", {value_, "EXTRA_BYTES"}));
      case Op::kConstruct:
        return Construct();
      case Op::kClone:
        return Clone();
      case Op::kRetain:
        return OnTarget("objc_retain");
      case Op::kRelease:
        return OnTarget("objc_release");
      case Op::kRetainRelease:
        return Code{CallOf("objc_retain", {target_}), {Do("objc_release", {target_})}};
      case Op::kAutorelease:
        return OnTarget("objc_autorelease");
      case Op::kHandOver:
        return HandOverObject();
      case Op::kDispose:
        return Dispose();
      case Op::kPoolPush:
        return Code{"push_pool()"};
      case Op::kPoolPop:
        return Code{CallOf("pop_pools", {std::to_string(call_.count)})};
      case Op::kSetClass:
        if (call_.mode_as<ClassChange>() == ClassChange::kDirect) {
          return Code{CallOf("object_setClass", {target_, value_})};
        }
        return Code{
            .expression = CallOf("objc_getProperty", {target_, SelectorOf(1), "0", "1"}),
            .before = {Do("objc_setProperty", {target_, SelectorOf(1), "0", value_, "1", "1"})}};
      case Op::kSyncEnter:
        return OnTarget("objc_sync_enter");
      case Op::kSyncExit:
        return OnTarget("objc_sync_exit");
      case Op::kInspectObject:
        return Query(CallOf("object_info", {target_}));
      default:
        return std::nullopt;
    }
  }

  static Code Query(const std::string& expression) {
    return {.expression = expression, .is_repeated_by_probes = true};
  }

  Code SetProperty() const {
    const auto setter = call_.mode_as<Setter>();
    const std::string offset = std::to_string(SlotOffset(call_.name));
    if (!IsSpecialised(setter)) {
      return {
          CallOf("objc_setProperty", {target_, SelectorOf(1), offset, value_,
                                      Flag(IsAtomic(setter)), std::to_string(ShouldCopy(setter))})};
    }
    const std::string function = std::string("objc_setProperty_") +
                                 (IsAtomic(setter) ? "atomic" : "nonatomic") +
                                 (ShouldCopy(setter) != 0 ? "_copy" : "");
    return {CallOf(function, {target_, SelectorOf(1), value_, offset})};
  }

  std::optional<Code> Storage() {
    constexpr const char* kPolicyNames[] = {"ASSIGN", "RETAIN",         "RETAIN_NONATOMIC",
                                            "COPY",   "COPY_NONATOMIC", "SYSTEM"};
    const std::string atomic = Flag(call_.mode_as<Atomicity>() == Atomicity::kAtomic);
    switch (call_.op) {
      case Op::kSet:
      case Op::kSetAborts: {
        const std::string set =
            CallOf("objc_setAssociatedObject",
                   {target_, KeyOf(call_.name), value_, kPolicyNames[call_.mode]});
        return Code{call_.op == Op::kSet ? set : CallOf("aborts", {set})};
      }
      case Op::kGet:
        return Code{CallOf("objc_getAssociatedObject", {target_, KeyOf(call_.name)})};
      case Op::kRemoveAll:
        return OnTarget("objc_removeAssociatedObjects");
      case Op::kCopyReturns:
        return Code{CallOf("tracked", {target_}) +
                    "->copy_returns = " + Quote(operand::kCopyResults[call_.mode].text)};
      case Op::kSetProperty:
        return SetProperty();
      case Op::kGetProperty:
        return Code{CallOf("objc_getProperty", {target_, SelectorOf(1),
                                                std::to_string(SlotOffset(call_.name)), atomic})};
      case Op::kStoreStrong:
        return Code{CallOf("objc_storeStrong",
                           {CallOf("slot", {target_, std::to_string(call_.name)}), value_})};
      case Op::kCopyStruct:
        return Code{CallOf("copies_exactly", {std::to_string(call_.count), atomic})};
      default:
        return std::nullopt;
    }
  }

  static Lines DestroyWeak(const std::string& variable) {
    return {Do("objc_destroyWeak", {variable}), If(kMarkerSymptom, Do("mark", {variable}))};
  }

  std::optional<Code> Weak() {
    const std::string variable = WeakVariable(call_.name);
    const std::string other = WeakVariable(call_.other_name);
    const Lines unmark = {If(kMarkerSymptom, Do("unmark", {call_.internal ? "NULL" : variable}))};
    switch (call_.op) {
      case Op::kWeakStore: {
        const std::string form = call_.mode_as<WeakStore>() == WeakStore::kOrNil ? "OrNil" : "";
        if (statement_.weak_variable_is_live) {
          return Code{CallOf("objc_storeWeak" + form, {variable, value_})};
        }
        return Code{CallOf("objc_initWeak" + form, {variable, value_}), {}, unmark};
      }
      case Op::kWeakLoad:
        if (call_.mode_as<WeakLoad>() == WeakLoad::kAutoreleased) {
          return Code{CallOf("objc_loadWeak", {variable})};
        }
        return Code{"loaded = " + CallOf("objc_loadWeakRetained", {variable}),
                    {"objc_release(loaded);"}};
      case Op::kWeakCopy:
        return Code{CallOf("objc_copyWeak", {variable, other}), {}, unmark};
      case Op::kWeakMove:
        return Code{CallOf("objc_moveWeak", {variable, other}), DestroyWeak(other), unmark};
      case Op::kWeakDestroy:
        return Code{"", call_.internal ? unmark : DestroyWeak(variable)};
      default:
        return std::nullopt;
    }
  }

  std::string ClassName() const { return Quote(Names::OfClass(call_.target, statement_.script)); }

  Code Allocate() {
    const bool transient = (call_.members & member::kTransientName) != 0;
    const std::string name =
        transient ? "name_buffer = " + CallOf("writable", {ClassName()}) : ClassName();
    // ObjFW adds the extra bytes to each instance, and a root needs them for its isa.
    const char* extra_bytes = !call_.value && program_.dialect.is("objfw") ? "8" : "0";
    Code code{CallOf("objc_allocateClassPair", {call_.value ? value_ : "Nil", name, extra_bytes})};
    if (transient) code.after = {"name_buffer[0] = '?';"};
    if (call_.internal) return code;
    code.expression = target_ + " = " + code.expression;
    Append(code.after, FillClassPair(program_, statement_));
    return code;
  }

  std::optional<Code> Classes() {
    switch (call_.op) {
      case Op::kImage:
        return Code{"", DefineImage(program_, statement_)};
      case Op::kMissingClass:
        return Code{};
      case Op::kAllocateClass:
      case Op::kDynamicClass:
        return Allocate();
      case Op::kRegisterClass: {
        Code code = OnTarget("objc_registerClassPair");
        if (statement_.category_waits && program_.dialect.attaches_on_load)
          code.after = {"load_image();"};
        return code;
      }
      case Op::kDisposeClass:
        return OnTarget("objc_disposeClassPair");
      case Op::kDuplicateClass:
        return Code{
            target_ + " = " + CallOf("objc_duplicateClass", {value_, ClassName(), "0"}),
            {If("name_of", Do("give_name", {target_, Quote(program_.names.Text(call_.target))}))}};
      case Op::kSetSuperclass:
        return Code{CallOf("class_setSuperclass", {target_, value_})};
      case Op::kFindClass:
        return Code{CallOf("objc_lookUpClass", {ClassName()})};
      case Op::kGraph: {
        Code code = Query(CallOf("object_getClass", {target_}));
        if (call_.target.is_class_or_metaclass())
          code.after = {Do("class_getSuperclass", {target_})};
        return code;
      }
      case Op::kKindOf:
        return Code{CallOf("objc_opt_isKindOfClass", {target_, value_})};
      case Op::kInspectClass:
        return Query(CallOf("class_info", {target_}));
      default:
        return std::nullopt;
    }
  }

  std::string NewFunction() {
    return "(IMP)" + DefineFunction(program_, MethodFor(program_, statement_.script, call_.target,
                                                        call_.name, call_.body, false));
  }

  Code Send() const {
    const std::string name = SelectorText(call_.name);
    const std::string way = call_.mode_as<Dispatch>() == Dispatch::kMessageSend ? "_directly" : "";
    if (call_.op == Op::kSendSuper) {
      const Ref side = call_.target.is_instance() ? call_.value : call_.value.as_metaclass();
      return {CallOf("send_super" + way, {target_, program_.names.Expression(side), name})};
    }
    if (program_.is_objc() && call_.name <= kHotSelectors) {
      const char* cast = call_.target.is_instance() ? "" : "(id)";
      return {"[" + (cast + target_) + " " + SelectorName(call_.name) + "]"};
    }
    return {CallOf(way.empty() ? "send_message" : "send_directly", {target_, name})};
  }

  std::optional<Code> Methods() {
    const auto with_selector = [this](std::string_view function) {
      return Code{CallOf(function, {target_, SelectorOf(call_.name)})};
    };
    const auto find = [this](const std::string& function) {
      return Code{CallOf("function_of", {function, target_, SelectorText(call_.name)})};
    };
    switch (call_.op) {
      case Op::kAddMethod:
      case Op::kReplaceMethod:
        return Code{CallOf(call_.op == Op::kAddMethod ? "class_addMethod" : "class_replaceMethod",
                           {target_, SelectorOf(call_.name), NewFunction(), "NAMING"})};
      case Op::kSetImplementation:
        return Code{
            CallOf("method_setImplementation",
                   {CallOf("method_of", {target_, SelectorText(call_.name)}), NewFunction()})};
      case Op::kExchange:
        return Code{CallOf("method_exchangeImplementations",
                           {CallOf("method_of", {target_, SelectorText(call_.name)}),
                            CallOf("method_of", {value_, SelectorText(call_.other_name)})})};
      case Op::kSend:
      case Op::kSendSuper:
        return Send();
      case Op::kLookup:
        return with_selector("class_getMethodImplementation");
      case Op::kFindMethod:
        return find("class_getInstanceMethod");
      case Op::kFindClassMethod:
        return find("class_getClassMethod");
      case Op::kResponds:
        return with_selector("class_respondsToSelector");
      case Op::kListMethods:
        return List("class_copyMethodList");
      default:
        return std::nullopt;
    }
  }

  Code List(const std::string& function) const {
    return Query(CallOf("list_of", {function, target_}));
  }

  std::optional<Code> Metadata() {
    const std::string ivar = Quote(Numbered("i", call_.name));
    const std::string property = Quote(Numbered("p", call_.name));
    switch (call_.op) {
      case Op::kLayout:
      case Op::kSignature:
        return Code{"", statement_.written};
      case Op::kAddIvar: {
        const IvarShape& shape = kIvarShapes[call_.mode];
        return Code{
            CallOf("class_addIvar", {target_, ivar, std::to_string(shape.size),
                                     std::to_string(shape.alignment_log2), Quote(shape.types)})};
      }
      case Op::kFindIvar:
        return Code{CallOf("ivar_owner", {target_, ivar})};
      case Op::kListIvars:
        return Query(CallOf("offset_of", {target_, ivar}));
      case Op::kAddProtocol:
      case Op::kConforms:
        return Code{
            CallOf(call_.op == Op::kConforms ? "class_conformsToProtocol" : "class_addProtocol",
                   {target_, Numbered("P", call_.name)})};
      case Op::kListProtocols:
        return Query(CallOf("lists_protocol", {target_, Quote("")}));
      case Op::kAddProperty:
      case Op::kReplaceProperty:
        return Code{
            CallOf(call_.op == Op::kAddProperty ? "class_addProperty" : "class_replaceProperty",
                   {target_, property, CallOf("attributes", {std::to_string(call_.body)}), "2"})};
      case Op::kFindProperty:
        return Code{"name_of_property(" + CallOf("class_getProperty", {target_, property}) + ")"};
      case Op::kListProperties:
        return Query(CallOf("properties_named", {target_, Quote("p1")}));
      default:
        return std::nullopt;
    }
  }

  Program& program_;
  const Statement& statement_;
  const Call& call_;
  const std::string target_;
  const std::string value_;
};

}  // namespace

Code CodeOf(Program& program, const Statement& statement) {
  return Translator(program, statement).Write();
}

}  // namespace objcfuzz::exporting
