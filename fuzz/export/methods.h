// The methods of a program's classes. They do what the harness's own do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "export/program.h"

namespace objcfuzz::exporting {

struct Signature {
  std::string_view result;
  // The type and name of the one argument, if there is one.
  std::string_view argument_type;
  std::string_view argument;
  // An expression.
  std::string_view types;
};

struct MethodCode {
  bool is_class_method;
  std::string name;
  // An expression for the name.
  std::string name_text;
  Signature signature;
  Lines body;
  // What to call its function.
  std::string hint;
  bool returns_its_name = false;
};

// `interchangeable` lets it share a function with others, unless a check names it.
MethodCode MethodFor(const Program& program, int script, Ref side, Selector selector, Body body,
                     bool interchangeable);
// Those of a class or category, in list order.
std::vector<MethodCode> MethodsOf(const Program& program, int script, const Call& record,
                                  bool interchangeable = false);

// Adds a C function for the method, unless there is one just like it, and returns its name.
std::string DefineFunction(Program& program, const MethodCode& method, bool exported = false);
std::string FunctionHeading(const MethodCode& method, const std::string& name);
std::string MethodHeading(const MethodCode& method);

}  // namespace objcfuzz::exporting
