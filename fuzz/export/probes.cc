#include "export/probes.h"

#include <algorithm>

#include "export/statements.h"
#include "oracle/methods.h"

namespace objcfuzz::exporting {
namespace {

// An event in a program reads "[receiver message] method", and a pattern is any part of that.
std::string MessageOf(const Callback& callback) {
  switch (callback.kind) {
    case Callback::kRetain:
      return "retain";
    case Callback::kRelease:
      return "release";
    case Callback::kAutorelease:
      return "autorelease";
    case Callback::kCopy:
      return "copy";
    case Callback::kDealloc:
      return "dealloc";
    case Callback::kConstruct:
      return ".cxx_construct";
    case Callback::kDestruct:
      return ".cxx_destruct";
    case Callback::kLoad:
      return "load";
    case Callback::kInitialize:
      return "initialize";
    case Callback::kResolve:
      return "resolve";
    default:
      return "";
  }
}

Lines Quoted(const Lines& texts) {
  Lines literals;
  for (const std::string& text : texts) literals.push_back(Quote(text));
  return literals;
}

std::string LastWord(const std::string& text) { return text.substr(text.rfind(' ') + 1); }

// `text` is how the oracle gives the result.
std::string ExpectedResult(const Scene& scene, const std::string& text) {
  const Call& call = scene.frame->call;
  const bool forwards =
      call.target && (ResultOf(call.op) == Result::kAnswer || call.op == Op::kLookup);
  if (text == "no method" && !forwards) return "NULL";
  // A later object may have the address of a dead assigned value.
  const Object* value = Find(scene.model.objects, scene.frame->value);
  if (call.op == Op::kGet && value && value->life == Life::kDead) {
    return CallOf("name_of", {scene.names.Expression(scene.frame->value)});
  }
  return Quote(text);
}

class Prober {
 public:
  Prober(const Scene& scene, const Violation& violation, Statement& statement)
      : scene_(scene),
        model_(scene.model),
        violation_(violation),
        statement_(statement),
        call_(scene.frame ? scene.frame->call : statement.call) {}

  void Check() {
    // Helpers in the prelude look for these themselves.
    if (Is({"message to a dead object", "second dealloc"})) return;
    if (CheckCounting() || CheckCxxMethods() || CheckLoading()) return;
    if (scene_.callback) return CheckCallback();
    if (Is({"variable not cleared"})) {
      Expect("yes", "yes_no(*" + WeakVariable(call_.name) + " == NULL)");
      return;
    }
    if (CheckClass() || CheckIvars() || CheckInspection()) return;
    CheckResult();
  }

 private:
  bool Is(std::initializer_list<std::string_view> symptoms) const {
    return std::ranges::find(symptoms, violation_.symptom) != symptoms.end();
  }
  std::string Target() const { return scene_.names.Expression(call_.target); }

  bool Expect(const std::string& expected, const std::string& actual) {
    statement_.probes.push_back({Quote(expected), actual});
    return true;
  }
  bool Expect(const std::string& actual) { return Expect(violation_.expected, actual); }

  std::string Message(Ref receiver, const std::string& message) const {
    return "[" + model_.verdict.Show(receiver) + " " + message + "]";
  }

  // A +load may run before the program has a name for its class.
  std::string Pattern(const Callback& callback) const {
    if (callback.kind == Callback::kLoad) return ShowBody(model_, callback.body);
    return Message(callback.object, MessageOf(callback));
  }

  long TimesSeen(const std::string& pattern) const {
    return std::ranges::count(scene_.events, pattern,
                              [this](const Callback& callback) { return Pattern(callback); });
  }

  bool ExpectEvents(const Lines& expected, const Lines& patterns) {
    statement_.watches_events = true;
    return Expect(expected.empty() ? "no call" : Join(expected, ", "),
                  CallOf("seen", Quoted(patterns)));
  }
  bool ExpectTimes(const std::string& pattern, long times) {
    return ExpectEvents(Lines(static_cast<size_t>(std::max(times, 0L)), pattern), {pattern});
  }
  bool ExpectFirst(const Lines& patterns) {
    statement_.watches_events = true;
    return Expect(patterns[0], CallOf("first_seen", Quoted(patterns)));
  }

  // The current callback should have come before the latest release.
  bool ExpectBeforeRelease() {
    Lines patterns = {Pattern(*scene_.callback), ""};
    for (const Callback& event : scene_.events) {
      const bool lets_go = event.kind == Callback::kRelease || event.kind == Callback::kDealloc;
      if (lets_go) patterns[1] = Pattern(event);
    }
    return ExpectFirst(patterns);
  }

  bool CheckCounting() {
    if (Is({"reference lost"})) {
      return Expect("alive", CallOf("life_of", {scene_.names.Expression(scene_.callback->object)}));
    }
    if (Is({"old value released first", "associations released before .cxx_destruct"})) {
      return ExpectBeforeRelease();
    }
    if (Is({"wrong copy message"})) {
      return ExpectFirst({"(" + violation_.expected + ")", "(" + violation_.actual + ")"});
    }
    if (Is({"wrong number of copies"})) {
      return ExpectTimes(Message(call_.value, "copy"), std::stol(violation_.expected));
    }
    if (Is({"no release message"})) {
      const std::string release = Message(call_.target, "release");
      return ExpectTimes(release, TimesSeen(release) + 1);
    }
    long wanted = 0;
    if (Is({"wrong number of retain messages", "wrong number of retains",
            "new value not retained"})) {
      wanted = 1;
    } else if (!Is({"assigned value retained", "same value retained again"})) {
      return false;
    }
    // Hooks may have sent more.
    const std::string retain = Message(scene_.frame->value, "retain");
    return ExpectTimes(retain, TimesSeen(retain) - scene_.frame->retains + wanted);
  }

  bool CheckCxxMethods() {
    const bool constructs = Is({"missed .cxx_construct", "wrong .cxx_construct"});
    if (!constructs && !Is({"missed .cxx_destruct", "wrong .cxx_destruct"})) return false;
    const Ref ref = scene_.callback ? scene_.callback->object : call_.target;
    const Object* object = Find(model_.objects, ref);
    if (!object || call_.target != ref) return false;
    const std::string prefix = constructs ? "" : Message(ref, ".cxx_destruct") + " ";
    Lines expected;
    for (const Body body : model_.classes.at(object->cls).constructors) {
      expected.insert(constructs ? expected.end() : expected.begin(),
                      prefix + ShowBody(model_, constructs ? body : body + 1));
    }
    Lines patterns = expected;
    if (scene_.callback && std::ranges::count(patterns, prefix + violation_.actual) == 0) {
      patterns.push_back(prefix + violation_.actual);
    }
    return ExpectEvents(expected, patterns);
  }

  bool CheckLoading() {
    if (Is({"missed +load"})) return ExpectTimes(violation_.expected, 1);
    if (Is({"subclass loaded first", "category loaded first", "+load out of order"})) {
      return ExpectFirst({violation_.expected, violation_.actual});
    }
    if (Is({"+load on the wrong class"})) {
      return ExpectFirst({"[" + violation_.expected + " load] " + Pattern(*scene_.callback)});
    }
    if (Is({"missed +initialize"})) {
      Lines patterns = {"[" + LastWord(violation_.expected) + " initialize]"};
      if (scene_.callback) patterns.push_back(Pattern(*scene_.callback));
      return ExpectFirst(patterns);
    }
    if (Is({"no +initialize"})) {
      Ref cls = call_.op == Op::kLookup ? call_.target : call_.value;
      if (cls.is_instance()) cls = model_.objects.at(cls).cls;
      return ExpectFirst({Message(cls.as_class(), "initialize")});
    }
    return Is({"resolver not asked"}) && ExpectFirst({"resolve] " + SelectorName(call_.name)});
  }

  // Either the wrong method answered, or the message should not have come.
  void CheckCallback() {
    const std::string pattern = Pattern(*scene_.callback);
    if (violation_.expected.ends_with(']')) {
      ExpectFirst({pattern + " " + violation_.expected, pattern + " " + violation_.actual});
    } else {
      ExpectTimes(pattern, TimesSeen(pattern) - 1);
    }
  }

  bool ExpectClassLists() {
    for (const auto& [cls, record] : model_.classes) {
      const auto expected =
          static_cast<long>(record.stage == Stage::kRegistered ? scene_.reply->number : 0);
      if (cls.kind() != Ref::kClass ||
          std::ranges::count(scene_.reply->items, cls, &Item::cls) == expected)
        continue;
      const std::string name = Quote(Names::OfClass(cls, statement_.script));
      Expect(std::to_string(expected), CallOf("number", {CallOf("times_in_class_lists", {name})}));
    }
    return true;
  }

  bool CheckClass() {
    if (Is({"wrong superclass"})) return Expect("name_of(class_getSuperclass(" + Target() + "))");
    if (Is({"wrong number of times listed"})) return ExpectClassLists();
    if (Is({"wrong side"})) return Expect("yes_no(class_isMetaClass(" + Target() + "))");
    if (Is({"wrong name"})) {
      return Expect(Names::OfClass(call_.target, statement_.script),
                    CallOf("class_getName", {Target()}));
    }
    if (call_.op == Op::kExchange) {
      for (const auto& [cls, name] :
           {std::pair{call_.target, call_.name}, {call_.value, call_.other_name}}) {
        Expect("yes",
               CallOf("yes_no",
                      {CallOf("method_of", {scene_.names.Expression(cls), SelectorText(name)})}));
      }
      return true;
    }
    if (Is({"wrong order", "wrong methods"})) {
      std::string name =
          LastWord(violation_.expected.ends_with(']') ? violation_.expected : violation_.actual);
      name.pop_back();
      return Expect(CallOf("methods_named", {Target(), Quote(name)}));
    }
    if (Is({"stray protocol", "protocol not listed"})) {
      const std::string name = Quote("Fuzz" + violation_.expected.substr(0, 2));
      return Expect(Verdict::Show(Is({"protocol not listed"})),
                    CallOf("yes_no", {CallOf("lists_protocol", {Target(), name})}));
    }
    if (!Is({"wrong properties"})) return false;
    const std::string name = LastWord(violation_.expected.substr(0, violation_.expected.find(',')));
    return Expect(CallOf("properties_named", {Target(), Quote(name)}));
  }

  std::string OffsetOf(Ref cls, uint32_t ivar) const {
    return CallOf("offset_of", {scene_.names.Expression(cls), Quote("i" + std::to_string(ivar))});
  }

  // Each ivar is aligned, and ends before the next one or the instance does.
  bool ExpectSoundLayout() {
    std::string limit = "(long)class_getInstanceSize(" + Target() + ")";
    for (Ref cls = call_.target; cls; cls = model_.classes.at(cls).superclass) {
      const auto& ivars = model_.classes.at(cls).ivars;
      for (size_t left = ivars.size(); left > 0; --left) {
        const IvarRecord& ivar = ivars[left - 1];
        const IvarShape& shape = kIvarShapes[ivar.shape];
        const std::string offset = OffsetOf(cls, ivar.name);
        if (ivar.shares_offset) {
          Expect("0", CallOf("number", {Join(Lines{offset, OffsetOf(cls, ivar.name - 1)}, " - ")}));
          continue;
        }
        const std::string alignment = std::to_string(1 << shape.alignment_log2);
        Expect("0", CallOf("number", {Join(Lines{offset, alignment}, " % ")}));
        const Lines fits = {offset, "+", std::to_string(shape.size), "<=", limit};
        Expect("yes", CallOf("yes_no", {Join(fits, " ")}));
        limit = offset;
      }
    }
    return true;
  }

  bool CheckIvars() {
    if (Is({"wrong instance size", "instance size changed"})) {
      // The oracle works the size out from the offsets, so it means nothing if they are wrong.
      if (!statement_.probes.empty()) return true;
      return Expect("number(class_getInstanceSize(" + Target() + "))");
    }
    if (Is({"unsound layout"})) return ExpectSoundLayout();
    if (Is({"wrong offset"})) {
      const auto item =
          std::ranges::find(scene_.reply->items, std::stoul(violation_.actual), &Item::value);
      return Expect(CallOf("number", {OffsetOf(item->cls, item->name)}));
    }
    if (!Is({"wrong ivars"})) return false;
    for (Ref cls = call_.target; cls && !cls.is_built_in();) {
      const ClassRecord& record = model_.classes.at(cls);
      Expect(std::to_string(record.ivars.size()),
             "number(ivar_count(" + scene_.names.Expression(cls) + "))");
      cls = record.superclass;
    }
    return true;
  }

  bool ExpectSoundTree() {
    for (const auto& [ref, record] : model_.classes) {
      const bool listed = std::ranges::count(scene_.reply->items, ref, &Item::cls) != 0;
      const bool is_child = record.superclass == call_.target;
      if (!listed && !(is_child && record.realized)) continue;
      const std::string child = scene_.names.Expression(ref);
      statement_.probes.push_back(
          {is_child ? "number(class_info(" + child + ").realized)" : "\"0\"",
           CallOf("number", {CallOf("times_listed", {Target(), child})})});
    }
    return true;
  }

  bool CheckInspection() {
    static const std::map<std::string_view, std::string_view> kFields = {
        {"wrong has_assoc", "has_assoc"},
        {"wrong number of entries", "association_count"},
        {"wrong inner table", "has_association_table"},
        {"wrong number of parked categories", "parked_category_count"},
        {"wrong rwe", "has_rwe"},
        {"wrong number of method lists", "method_list_count"},
        {"wrong form of method lists", "method_lists_are_array"},
        {"wrong realization", "realized"},
        {"cached before +initialize ended", "cached_selector_count"},
        {"wrong initialized flag", "initialized"}};
    const std::string info =
        CallOf(call_.op == Op::kInspectClass ? "class_info" : "object_info", {Target()}) + ".";
    if (Is({"wrong subclass tree"})) return ExpectSoundTree();
    if (Is({"inline count too large"})) {
      return Expect("yes", "yes_no(" + info + "inline_count <= 255)");
    }
    if (Is({"wrong total count"})) {
      return Expect("number(" + info + "inline_count + " + info + "side_table_count)");
    }
    const auto field = kFields.find(violation_.symptom);
    if (field == kFields.end()) return false;
    const bool is_truth = violation_.expected == "yes" || violation_.expected == "no";
    return Expect(CallOf(is_truth ? "yes_no" : "number", {info + std::string(field->second)}));
  }

  void CheckResult() {
    if (call_.op != statement_.call.op) return;
    if (Is({"no forwarding"})) {
      const Ref cls = call_.op == Op::kLookup ? call_.target : scene_.frame->value;
      statement_.expected = Quote(ShowBody(model_, Resolve(model_, cls, call_.name).body()));
    } else if (Is({"no clean abort", "no abort", "wrong bytes"})) {
      statement_.expected = Quote("yes");
    } else if (violation_.actual != violation_.symptom) {
      // Where the two are equal the oracle compared no values, and the prelude has the check.
      statement_.expected = ExpectedResult(scene_, violation_.expected);
    }
  }

  const Scene& scene_;
  const Model& model_;
  const Violation& violation_;
  Statement& statement_;
  const Call& call_;
};

}  // namespace

void CheckViolation(const Scene& scene, const Violation& violation, Statement& statement) {
  Prober(scene, violation, statement).Check();
}

void CheckAgreedResult(const Scene& scene, Statement& statement) {
  const Reply& reply = *scene.reply;
  const auto body = static_cast<Body>(reply.number);
  std::string text;
  switch (ResultOf(statement.call.op)) {
    case Result::kObject:
      text = scene.model.verdict.Show(reply.ref);
      break;
    case Result::kTruth:
      text = Verdict::Show(reply.number != 0);
      break;
    case Result::kSoundness:
      text = Verdict::Show(reply.well_formed);
      break;
    case Result::kStatus:
      text = std::to_string(static_cast<int>(reply.number));
      break;
    case Result::kAnswer:
    case Result::kFunction:
      text = ShowBody(scene.model, body == kForwarder ? 0 : body);
      break;
    case Result::kProperty:
      text = body == 0 ? "no property" : "the property with ivar v" + std::to_string(body);
      break;
    case Result::kNone:
      return;
  }
  statement.expected = ExpectedResult(scene, text);
}

void CheckCount(const Scene& scene, Ref ref, Statement& statement) {
  const Object& object = scene.model.objects.at(ref);
  const std::string name = scene.names.Expression(ref);
  const std::string count = CallOf(object.custom_counting ? "custom_count_of" : "count_of", {name});
  const std::string least = std::to_string(object.references());
  if (object.perhaps_pooled > 0) {
    const std::string most = std::to_string(object.references() + object.perhaps_pooled);
    const std::string range = Quote(least + " to " + most);
    statement.probes.push_back({range, CallOf("within", {count, least, most, range})});
  } else if (object.references() == 0) {
    statement.probes.push_back({Quote("deallocated"), CallOf("life_of", {name})});
  } else {
    statement.probes.push_back({Quote(least), CallOf("number", {count})});
  }
}

}  // namespace objcfuzz::exporting
