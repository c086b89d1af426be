#include "export/definitions.h"

#include <algorithm>

#include "check/image_builder.h"
#include "export/methods.h"
#include "subject/records/layout.h"

namespace objcfuzz::exporting {
namespace {

// More than this many come from a bulk step, and read better as a loop.
constexpr size_t kMostWrittenCategories = 8;

Lines NameClass(const Program& program, Ref cls) {
  Lines lines;
  for (const Ref side : {cls, cls.as_metaclass()}) {
    lines.push_back(If("name_of", Do("give_name", {program.names.Expression(side),
                                                   Quote(program.names.Text(side))})));
  }
  return lines;
}

// Offsets are from the end of the superclass.
std::vector<PlacedIvar> IvarsOf(const Call& record) {
  const bool is_root = !record.value && record.target != kObjectClass;
  const ClassSpec spec{.superclass = {is_root ? nullptr : ""},
                       .ivars = DescribeIvars(record.members)};
  return LayOutIvars(spec, 0).ivars;
}

bool IsMerged(const Call& record) {
  return record.op == Op::kCategory && record.mode_as<Linking>() == Linking::kMerged;
}

class ImageWriter {
 public:
  ImageWriter(Program& program, const Statement& image) : program_(program), image_(image) {
    for (const Call& record : image.records) {
      (record.op == Op::kClass ? classes_ : categories_).push_back(record);
    }
    listed_classes_ = classes_;
    std::ranges::sort(listed_classes_, {}, &Call::count);
  }

  bool CanBeCompiled() const {
    constexpr uint32_t kBeyondSyntax = member::kTwice | member::kCxx | member::kPadded |
                                       member::kForbidsAssociations | member::kProtocols |
                                       member::kProperties;
    const auto is_compiled = [this](Ref cls) {
      return program_.compiled_classes.contains(NameOf(cls)) ||
             std::ranges::count(classes_, cls, &Call::target) != 0;
    };
    return categories_.size() <= kMostWrittenCategories &&
           std::ranges::all_of(image_.records, [&](const Call& record) {
             const Ref needed = record.op == Op::kClass ? record.value : record.target;
             return !(record.members & kBeyondSyntax) && !IsMerged(record) &&
                    record.target != kObjectClass && (!needed || is_compiled(needed));
           });
  }

  Lines WriteRecords() {
    for (const Call& cls : classes_) WriteClass(cls);
    if (!std::ranges::equal(classes_, listed_classes_, {}, &Call::target, &Call::target)) {
      for (const Call& cls : listed_classes_) Add("move_to_end_of_image", {Variable(cls.target)});
    }
    for (const Call& category : categories_) {
      if (IsMerged(category)) continue;
      // A category of a missing class has that class as its value.
      Add("begin_category",
          {Quote(NameOf(category.target)), category.value ? "Nil" : Variable(category.target)});
      WriteMembers(category, "category->", "category->class_");
    }
    Add("load_image", {});
    return lines_;
  }

  Lines WriteSource() {
    Lines lookups;
    for (const Call& cls : classes_) {
      WriteInterface(cls);
      lookups.push_back(Variable(cls.target) + " = " +
                        Do("objc_lookUpClass", {Quote(NameOf(cls.target))}));
      Append(lookups, NameClass(program_, cls.target));
    }
    if (!FitsInProgram()) {
      Add("load_library", {Quote("./image" + std::to_string(program_.images.size()) + ".so")});
      program_.images.emplace_back();
      program_.image_imports.emplace_back();
      in_library_ = program_.has_run_a_step = true;
    }
    for (const Call& cls : listed_classes_) WriteImplementation(cls, "", lookups);
    for (const Call& category : categories_) {
      WriteImplementation(category, " (Extra" + std::to_string(category.body) + ")", lookups);
    }
    Append(lines_, lookups);
    return lines_;
  }

 private:
  std::string NameOf(Ref cls) const { return Names::OfClass(cls, image_.script); }
  std::string Variable(Ref cls) const { return program_.names.Expression(cls); }
  void Add(std::string_view function, const Lines& arguments) {
    lines_.push_back(Do(function, arguments));
  }

  // `instance` and `meta` begin the names of the lists that each side's members go to.
  void WriteMembers(const Call& record, const std::string& instance, const std::string& meta) {
    std::vector<MethodCode> methods =
        MethodsOf(program_, image_.script, record, categories_.size() > kMostWrittenCategories);
    program_.longest_list = std::max(program_.longest_list, list_length_ += methods.size() + 3);
    for (MethodCode& method : methods) {
      if (method.name == "load" && program_.dialect.is("objfw") && !image_.hooks.empty()) {
        method.body.insert(method.body.begin(), "link_classes();");
      }
      Add("METHOD", {(method.is_class_method ? meta : instance) + "methods", method.name_text,
                     std::string(method.signature.types), DefineFunction(program_, method)});
    }
    for (int number = 1; number <= kProtocolCount; ++number) {
      if (!(record.members & member::kFirstProtocol << (number - 1))) continue;
      Add("add_protocol_record", {"&" + instance + "protocols", "P" + std::to_string(number)});
    }
    for (const auto& [bit, list, name] : {std::tuple{member::kFirstProperty, instance, "p1"},
                                          {member::kFirstProperty << 1, instance, "p2"},
                                          {member::kFirstClassProperty, meta, "p1"}}) {
      if (!(record.members & bit)) continue;
      Add("add_property_record",
          {"&" + list + "properties", Quote(name), std::to_string(record.body)});
    }
    if (!IsMerged(record)) list_length_ = 0;
  }

  void WriteClass(const Call& cls) {
    const std::string variable = Variable(cls.target);
    std::string superclass = cls.value ? Variable(cls.value) : "Nil";
    if (cls.target == kObjectClass) superclass = R"(objc_lookUpClass("NSObject"))";
    lines_.push_back(variable + " = " + Do("new_class", {Quote(NameOf(cls.target)), superclass}));
    Append(lines_, NameClass(program_, cls.target));
    for (const PlacedIvar& ivar : IvarsOf(cls)) {
      Add("add_ivar_record",
          {variable, Quote(ivar.name), Quote(ivar.types), std::to_string(ivar.offset),
           std::to_string(ivar.size), std::to_string(ivar.alignment_log2)});
    }
    const std::string instance = "record_of(" + variable + ")->";
    const std::string meta = "meta_of(" + variable + ")->";
    const std::vector<Call> latest_first(categories_.rbegin(), categories_.rend());
    for (const Call& category : latest_first) {
      if (IsMerged(category) && category.target == cls.target)
        WriteMembers(category, instance, meta);
    }
    WriteMembers(cls, instance, meta);
    if (!program_.dialect.is("objcref")) return;
    if (cls.members & member::kCxx) {
      Append(lines_, {instance + "flags |= HAS_CXX_METHODS;", meta + "flags |= HAS_CXX_METHODS;"});
    }
    if (cls.members & member::kForbidsAssociations) {
      lines_.push_back(instance + "flags |= FORBIDS_ASSOCIATIONS;");
    }
    if (cls.members & member::kProtocols) {
      lines_.push_back(meta + "protocols = " + instance + "protocols;");
    }
  }

  // The program's own image loads before main, which can then see only that its +load methods ran.
  bool FitsInProgram() const {
    if (program_.has_run_a_step) return false;
    const bool has_load = std::ranges::any_of(
        image_.records, [](const Call& record) { return (record.members & member::kLoad) != 0; });
    return !has_load || (image_.hooks.empty() && program_.recording.main.size() == 1 &&
                         !program_.recording.symptoms.contains("+load on the wrong class"));
  }

  void WriteInterface(const Call& cls) {
    std::string line = "@interface " + NameOf(cls.target);
    line =
        cls.value ? line + " : " + NameOf(cls.value) : "__attribute__((objc_root_class)) " + line;
    std::string ivars = cls.value || cls.target == kObjectClass ? "" : "Class isa; ";
    for (const CompiledIvar& ivar : kCompiledIvars) {
      if (cls.members & ivar.member) ivars.append(ivar.declaration).append("; ");
    }
    program_.interfaces.push_back(line + (ivars.empty() ? "" : " { " + ivars + "}") + " @end");
    if (cls.value && (cls.members & member::kDealloc)) {
      // As in the harness, each dealloc frees the object itself.
      program_.interfaces.emplace_back(
          R"(#pragma clang diagnostic ignored "-Wobjc-missing-super-calls")");
    }
    program_.compiled_classes.insert(NameOf(cls.target));
  }

  // A library's methods reach the program's helpers through functions that the program exports.
  void Delegate(MethodCode& method) {
    const std::string name = DefineFunction(program_, method, true);
    program_.image_imports.back().push_back(FunctionHeading(method, name) + ";");
    Lines arguments = {"self", "_cmd"};
    if (!method.signature.argument.empty()) arguments.emplace_back(method.signature.argument);
    method.body = {(method.signature.result == "void " ? "" : "return ") + Do(name, arguments)};
  }

  void WriteImplementation(const Call& record, const std::string& suffix, const Lines& lookups) {
    const std::string name = NameOf(record.target) + suffix;
    if (!suffix.empty()) program_.interfaces.push_back("@interface " + name + " @end");
    Implementation implementation{"@implementation " + name};
    for (MethodCode& method : MethodsOf(program_, image_.script, record)) {
      if (method.name == "load" && in_library_ &&
          (!image_.hooks.empty() ||
           program_.recording.symptoms.contains("+load on the wrong class"))) {
        method.body.insert(method.body.begin(), lookups.begin(), lookups.end());
      }
      if (in_library_ && !method.returns_its_name) Delegate(method);
      implementation.methods.push_back({MethodHeading(method), method.body});
    }
    (in_library_ ? program_.images.back() : program_.images.front()).push_back(implementation);
  }

  Program& program_;
  const Statement& image_;
  // Each after its superclass, and in the image's order.
  std::vector<Call> classes_;
  std::vector<Call> listed_classes_;
  std::vector<Call> categories_;
  Lines lines_;
  size_t list_length_ = 0;
  bool in_library_ = false;
};

}  // namespace

Lines DefineImage(Program& program, const Statement& image) {
  ImageWriter writer(program, image);
  if (program.is_objc() && writer.CanBeCompiled()) return writer.WriteSource();
  if (!image.records.front().target.is_built_in()) program.has_run_a_step = true;
  return writer.WriteRecords();
}

Lines FillClassPair(Program& program, const Statement& allocation) {
  const Call& call = allocation.call;
  const std::string cls = program.names.Expression(call.target);
  Lines lines = NameClass(program, call.target);
  if (!call.value && program.dialect.is("gcc")) {
    lines.push_back(Do("class_addIvar", {cls, Quote("isa"), "8", "3", Quote("#")}));
  }
  const bool checked = program.recording.symptoms.contains("method refused");
  for (const MethodCode& method : MethodsOf(program, allocation.script, call)) {
    const std::string side = method.is_class_method ? CallOf("object_getClass", {cls}) : cls;
    const std::string function = "(IMP)" + DefineFunction(program, method);
    const std::string types(method.signature.types);
    lines.push_back(
        checked ? Do("add_to_new_class", {side, method.name_text, types, function})
                : Do("class_addMethod",
                     {side, CallOf("sel_registerName", {method.name_text}), function, types}));
  }
  return lines;
}

}  // namespace objcfuzz::exporting
