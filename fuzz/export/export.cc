// Puts a program together from its parts.
#include "export/export.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "export/prelude.h"
#include "export/program.h"
#include "export/questions.h"
#include "export/race.h"
#include "export/statements.h"
#include "oracle/stores.h"
#include "script/addresses.h"

namespace objcfuzz {
namespace exporting {
namespace {

bool IsOneOf(Op op, std::initializer_list<Op> ops) { return std::ranges::count(ops, op) != 0; }

void AddParagraph(Lines& lines, const Lines& paragraph) {
  if (paragraph.empty()) return;
  lines.emplace_back();
  Append(lines, paragraph);
}

std::string Hexadecimal(uintptr_t number) {
  std::array<char, 2 * sizeof number> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), number, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

class Assembler {
 public:
  explicit Assembler(const ExportRequest& request)
      : request_(request),
        recording_(Replay(request)),
        program_{request, recording_, DialectOf(request.family), Names(request.names)},
        prelude_(PreludeFiles(program_)) {
    recording_.ForEachStatement([this](const Statement& statement) { Survey(statement); });
    main_ = SetUp();
    if (request.serial) {
      AddRace();
    } else {
      AddSteps();
    }
    ChooseHelpers();
  }

  std::string Text() const {
    Lines lines = Header();
    AddParagraph(lines, Includes());
    AddParagraph(lines, Declarations());
    AddParagraph(lines, program_.interfaces);
    if (program_.is_objc() && program_.dialect.is("objcref"))
      AddParagraph(lines, prelude_.Piece("SECTION"));
    for (size_t image = 1; image < program_.images.size(); ++image) {
      AddParagraph(lines,
                   {(image == 1 ? "#if IMAGE == " : "#elif IMAGE == ") + std::to_string(image)});
      AddParagraph(lines, program_.image_imports[image]);
      AddImplementations(lines, image);
    }
    if (program_.images.size() > 1) AddParagraph(lines, {"#else"});
    AddParagraph(lines, prelude_.Helpers());
    AddParagraph(lines, Print(program_.functions));
    AddImplementations(lines, 0);
    // A hook arms only those that come after it.
    for (size_t left = hooks_.size(); left > 0; --left)
      AddParagraph(lines, Print({hooks_[left - 1]}));
    AddParagraph(lines, Print({Main()}));
    if (program_.images.size() > 1) AddParagraph(lines, {"#endif"});
    return Join(lines, "\n") + "\n";
  }

 private:
  void AddSteps() {
    int script = 0;
    for (const Statement& statement : recording_.main) {
      if (std::exchange(script, statement.script) != statement.script) {
        main_.push_back(If("unnamed", "unnamed_count = 0;"));
      }
      Append(main_, Translate(program_, statement));
    }
    for (const Hook& hook : recording_.hooks) {
      Function& function =
          hooks_.emplace_back(Function{"static void " + HookName(hook) + "(void)"});
      for (const Statement& statement : hook.body)
        Append(function.body, Translate(program_, statement));
      if (hook.resolves) function.body.emplace_back("resolved = true;");
    }
    if (Dies()) main_.emplace_back(R"(puts("  actual:   a normal end");)");
  }

  void AddRace() {
    Race race = TranslateRace(program_);
    Append(main_, race.main);
    hooks_.assign(race.functions.rbegin(), race.functions.rend());
    prelude_.Define({"enum { MAX_NOTES = " + std::to_string(race.notes) + " };"});
    prelude_.Define({"enum { MAX_CALLS = " + std::to_string(race.calls) + " };"});
    if (RacesUnderThreadSanitizer()) prelude_.Set("thread sanitizer");
  }

  bool RacesUnderThreadSanitizer() const {
    return request_.serial && request_.sanitizer_flag.find("thread") != std::string::npos;
  }

  static std::vector<std::string_view> PreludeFiles(const Program& program) {
    const Dialect& dialect = program.dialect;
    std::vector<std::string_view> files = {"checks",    "objects",   "classes",
                                           "encodings", "questions", "nsobject"};
    files.insert(files.end(), dialect.prelude_files.begin(), dialect.prelude_files.end());
    if (program.request.serial) files.emplace_back("race");
    return files;
  }

  bool Dies() const {
    return !request_.serial && std::ranges::any_of(request_.failures, [](const Failure& failure) {
      return failure.kind != FailureKind::kMismatch && failure.kind != FailureKind::kLeak;
    });
  }
  bool Leaks() const {
    return std::ranges::count(request_.failures, FailureKind::kLeak, &Failure::kind) != 0;
  }

  void NoteVariable(Ref ref) {
    if (ref.kind() == Ref::kTagged) NoteVariable(kRootClass);
    if (ref.is_built_in() && kBuiltInClasses[ref.index()].superclass) {
      NoteVariable(kBuiltInClasses[ref.index()].superclass);
    }
    if (ref && ref.kind() != Ref::kUnnamed) {
      variables_.insert(ref.is_class_or_metaclass() ? ref.as_class() : ref);
    }
  }

  void Survey(const Statement& statement) {
    const Call& call = statement.call;
    std::vector<Call> calls = statement.records;
    calls.push_back(call);
    for (const Call& each : calls) {
      NoteVariable(each.target);
      NoteVariable(each.value);
      uses_protocols_ |= (each.members & member::kProtocols) != 0;
    }
    if (IsOneOf(call.op, {Op::kSignature, Op::kAttributes, Op::kHookSet})) NoteVariable(kRootClass);
    if (call.op == Op::kMustAbort) NoteVariable(kObjectClass);
    if (statement.probes.empty() && AskingOf(program_.names, statement))
      prelude_.Set(kEveryQuestion);
    record_count_ +=
        calls.size() - 1 + statement.hooks.size() + (call.op == Op::kObjectIvar ? 1 : 0);
    call_count_ += 1;
    const bool instantiates = IsOneOf(call.op, {Op::kNew, Op::kConstruct, Op::kSetClass});
    needs_compiled_classes_ |= call.op == Op::kImage || call.value == kObjectClass ||
                               IsOneOf(call.op, {Op::kMustAbort, Op::kHookSet}) ||
                               call.target.is_class_or_metaclass() ||
                               (call.value.is_class_or_metaclass() && !instantiates);
    uses_protocols_ |=
        IsOneOf(call.op, {Op::kAddProtocol, Op::kConforms, Op::kAskObject, Op::kProtocol});
    sends_ |= call.op == Op::kSend;
    if (statement.watches_events || call.op == Op::kSetAborts) prelude_.Set("watched");
    if (call.op == Op::kCopyReturns) prelude_.Set("copy_returns");
    if (IsOneOf(call.op, {Op::kSetProperty, Op::kStoreStrong})) prelude_.Set("slots");

    Usage& usage = program_.usage;
    const bool weak = call.op >= Op::kWeakStore && call.op <= Op::kWeakDestroy;
    const bool counts_target = IsOneOf(
        call.op, {Op::kRetain, Op::kRelease, Op::kRetainRelease, Op::kAutorelease, Op::kHandOver});
    const bool counts_value = weak || IsSetter(call.op) || call.op == Op::kSetAborts;
    usage.weak |= weak;
    usage.counts |= counts_target || counts_value;
    usage.counts_classes |= (counts_target && call.target.is_class_or_metaclass()) ||
                            (counts_value && call.value.is_class_or_metaclass());
    usage.autoreleases |=
        weak || IsOneOf(call.op, {Op::kAutorelease, Op::kHandOver, Op::kGet, Op::kGetProperty});
    usage.copies |= CopiesValue(call) || call.op == Op::kSetAborts ||
                    recording_.symptoms.contains("unwanted copy");
    usage.kind_of |= call.op == Op::kKindOf;
  }

  // Records take many lines, so a program that looks only at instances makes class pairs. ObjFW's
  // roots would not be the same.
  Lines DefineBuiltIn(const Call& cls) {
    if (program_.is_objc() || needs_compiled_classes_ || program_.dialect.is("objfw")) {
      return Translate(program_, {.call = {{Op::kImage}}, .records = {cls}});
    }
    Statement allocation{cls};
    allocation.call.op = Op::kAllocateClass;
    Lines lines = Translate(program_, allocation);
    Append(lines, Translate(program_, {{{.op = Op::kRegisterClass, .target = cls.target}}}));
    return lines;
  }

  // What the harness does before any script, as far as this one needs it.
  Lines SetUp() {
    Lines lines;
    const bool may_crash = Dies() || recording_.symptoms.contains("reference lost");
    if (may_crash) lines.emplace_back("expect_no_crash();");
    lines.emplace_back("set_forwarder();");
    if (program_.usage.weak && program_.dialect.is("libobjc2")) {
      lines.emplace_back("_objc_weak_load = (void *)load_unless_dying;");
    }
    if (uses_protocols_) {
      Append(lines, {R"(P1 = new_protocol("FuzzP1", NULL);)", R"(P2 = new_protocol("FuzzP2", P1);)",
                     R"(P3 = new_protocol("FuzzP3", NULL);)"});
    }
    for (const Call& cls : recording_.built_ins) {
      if (!variables_.contains(cls.target)) continue;
      Append(lines, DefineBuiltIn(cls));
      lines.push_back(Do("send_first_messages", {program_.names.Expression(cls.target)}));
    }
    for (const Ref ref : variables_) {
      if (ref.kind() != Ref::kTagged) continue;
      const std::string name = program_.names.Expression(ref);
      Append(lines, {name + " = " + Do("new_tagged", {"Root", std::to_string(ref.index() + 1)}),
                     If("name_of", Do("give_name", {name, Quote(program_.names.Text(ref))}))});
    }
    if (!lines.empty()) lines.emplace_back();
    return lines;
  }

  void DefineVariables() {
    for (const Ref ref : variables_) {
      const char* type = ref.kind() == Ref::kClass ? "static Class " : "static id ";
      prelude_.Define({type + program_.names.Expression(ref) + ";"});
    }
    for (int number = 1; number <= kProtocolCount; ++number) {
      prelude_.Define({"static void *P" + std::to_string(number) + ";"});
    }
    for (uint16_t number = 0; number <= kNamedWeakVariables; ++number) {
      prelude_.Define({"static id w" + std::to_string(number) + ";"});
    }
    for (uint16_t key = 0; key < kFirstBulkKey; ++key) {
      prelude_.Define(
          {"#define " + KeyOf(key) + " ((void *)" + Hexadecimal(KeyAddress(key)) + ")"});
    }
    // With room to spare, since another runtime may make more callbacks and copies.
    for (const auto& [name, limit] :
         {std::pair{"MAX_OBJECTS", 2 * (call_count_ + variables_.size()) + 16},
          {"MAX_RECORDS", record_count_ + std::size(kBuiltInClasses) + 3},
          {"MAX_METHODS", std::max<size_t>(program_.longest_list, 2)},
          {"MAX_EVENTS", 2 * recording_.most_events + 64}}) {
      prelude_.Define({"enum { " + (name + (" = " + std::to_string(limit))) + " };"});
    }
  }

  void ChooseHelpers() {
    DefineVariables();
    prelude_.Set(request_.family);
    if (request_.form == ExportForm::kGoogleTest) prelude_.Set("gtest");
    if (!request_.sanitizer_flag.empty()) prelude_.Set("sanitizer");
    for (const std::string& symptom : recording_.symptoms) prelude_.Set(symptom);
    for (const std::string& question : recording_.questions) prelude_.Set("asked " + question);
    if (recording_.symptoms.contains("message to a dead object")) prelude_.Set("watched");

    Lines code = Main().body;
    const auto add = [&code](const std::vector<Function>& functions) {
      for (const Function& function : functions) Append(code, function.body);
    };
    add(hooks_);
    add(program_.functions);
    for (const Implementation& implementation : program_.images[0]) add(implementation.methods);
    if (program_.is_objc() && program_.dialect.is("objcref"))
      code.emplace_back("objcref_loadImage");
    prelude_.Resolve(code);
    if (!request_.failures.empty() && !Dies() && !Leaks() && !prelude_.Uses("CHECK")) {
      throw std::runtime_error("no program can check for '" + request_.failures[0].symptom + "'");
    }
  }

  Function Main() const {
    if (request_.form == ExportForm::kGoogleTest) return {"TEST(Runtime, Regression)", main_};
    Function main{"int main(void)", main_};
    main.body.push_back(If("check", "return failures != 0;"));
    return main;
  }

  Lines Print(const std::vector<Function>& functions) const {
    Lines lines;
    for (const Function& function : functions) {
      Append(lines, FunctionOf(function.heading, FoldIntoLoops(prelude_.Filter(function.body))));
    }
    return lines;
  }

  void AddImplementations(Lines& lines, size_t image) const {
    for (const Implementation& implementation : program_.images[image]) {
      AddParagraph(lines, {implementation.heading});
      Append(lines, Print(implementation.methods));
      lines.emplace_back("@end");
    }
  }

  Lines Commands() const {
    std::string flag = request_.sanitizer_flag.empty() ? "" : " -g " + request_.sanitizer_flag;
    // Only the runtime's accesses are of interest, not the program's own bookkeeping.
    if (RacesUnderThreadSanitizer()) flag += " -mllvm -tsan-instrument-memory-accesses=0";
    // A method is called through whatever type its selector suggests.
    if (!request_.sanitizer_flag.empty()) flag += " -fno-sanitize=function";
    if (request_.serial) flag += " -D_GNU_SOURCE -pthread";
    const std::string link = " -o repro " + request_.link_words;
    Lines commands;
    if (request_.form == ExportForm::kC) {
      commands = {"${CC:-clang}" + flag + " repro.c" + link};
    } else if (request_.form == ExportForm::kGoogleTest) {
      commands = {"${CXX:-clang++}" + flag + " repro.cc" + link + " -lgtest_main -lgtest"};
    } else {
      const std::string compiler(program_.dialect.objc_compiler);
      for (size_t image = 1; image < program_.images.size(); ++image) {
        const std::string number = std::to_string(image);
        commands.push_back(Join(Lines{compiler, "-shared -fPIC", "-DIMAGE=" + number, "repro.m -o",
                                      "image" + number + ".so"},
                                " "));
      }
      commands.push_back(compiler + flag + (commands.empty() ? "" : " -rdynamic") + " repro.m" +
                         link);
    }
    commands.push_back(request_.run_prefix + "./repro");
    return commands;
  }

  Lines Header() const {
    Lines lines;
    for (const Failure& failure : request_.failures) {
      const std::optional<Rule> rule = ReportedRule(failure);
      lines.push_back("// " + Signature(failure));
      if (rule) lines.push_back("//   " + std::string(InfoOf(*rule).sentence));
    }
    if (!lines.empty()) lines.emplace_back("//");
    lines.push_back("// For the " + request_.family +
                    " runtime. It exits with 0 if the runtime is right.");
    for (const std::string& command : Commands()) lines.push_back("//   $ " + command);
    Append(lines, {"//", "// objcfuzz made it from this script:"});
    for (const std::string& step : SplitLines(PrintSteps(request_.script, request_.names))) {
      lines.push_back("//   " + step);
    }
    return lines;
  }

  Lines Includes() const {
    Lines lines = {If("gtest", "#include <gtest/gtest.h>"),
                   If("load_library", "#include <dlfcn.h>")};
    const bool signals = prelude_.Uses("expect_no_crash") || prelude_.Uses("aborts");
    if (signals) lines.emplace_back("#include <signal.h>");
    for (const std::string header : {"stdbool", "stddef", "stdint", "stdio", "stdlib", "string"}) {
      lines.push_back("#include <" + header + ".h>");
    }
    Append(lines, {If("place", "#include <sys/mman.h>"), If("aborts", "#include <sys/wait.h>")});
    if (signals) lines.emplace_back("#include <unistd.h>");
    for (const std::string header :
         {"dlfcn", "link", "pthread", "signal", "sys/mman", "sys/syscall", "sys/wait", "unistd"}) {
      lines.push_back(If("race", "#include <" + header + ".h>"));
    }
    for (const std::string header :
         {"errno", "pthread", "signal", "sys/prctl", "sys/wait", "unistd"}) {
      lines.push_back(If("CLAIM", "#include <" + header + ".h>"));
    }
    return prelude_.Filter(lines);
  }

  Lines Declarations() const {
    Lines lines = {"// The runtime's calls are declared here, so that its headers are not needed."};
    if (!program_.is_objc()) lines.emplace_back("typedef void *id, *Class, *SEL;");
    Append(lines,
           {"typedef void (*IMP)(void);", "typedef unsigned char BOOL;", "#define nil ((id)0)",
            "#define Nil ((Class)0)", If("send_super", "struct objc_super;"),
            If("probe_null_object", "struct objc_super;"),
            If("protocol_getMethodDescription",
               "struct method_description { SEL name; const char *types; };"),
            If("objc_msgSendSuper", "struct objc_super;"), If("gtest", R"(extern "C" {)")});
    Append(lines, prelude_.Prototypes());
    if (!request_.sanitizer_flag.empty() && !Leaks()) {
      lines.emplace_back(
          R"(const char *__asan_default_options(void) { return "detect_leaks=0"; })");
    }
    lines.push_back(If("gtest", "}"));
    if (program_.is_objc() && sends_) {
      AddParagraph(lines, {"@protocol Messages"});
      for (Selector number = 1; number <= kHotSelectors; ++number) {
        lines.push_back("- (const char *)" + SelectorName(number) + ";");
      }
      lines.emplace_back("@end");
    }
    return prelude_.Filter(lines);
  }

  const ExportRequest& request_;
  const Recording recording_;
  Program program_;
  Prelude prelude_;

  std::set<Ref> variables_;
  size_t record_count_ = 0;
  size_t call_count_ = 0;
  bool uses_protocols_ = false;
  bool sends_ = false;
  bool needs_compiled_classes_ = false;
  Lines main_;
  std::vector<Function> hooks_;
};

}  // namespace
}  // namespace exporting

std::string ExportProgram(const ExportRequest& request) {
  return exporting::Assembler(request).Text();
}

}  // namespace objcfuzz
