// What the parts of the translation share.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "export/code.h"
#include "export/dialect.h"
#include "export/names.h"
#include "export/recording.h"

namespace objcfuzz::exporting {

// What the calls ask of the root classes.
struct Usage {
  bool counts = false;
  bool counts_classes = false;
  bool autoreleases = false;
  bool copies = false;
  bool weak = false;
  bool kind_of = false;
};

struct Function {
  std::string heading;
  // Its lines may have conditions.
  Lines body;
};

// An @implementation block.
struct Implementation {
  std::string heading;
  std::vector<Function> methods;
};

struct Program {
  const ExportRequest& request;
  const Recording& recording;
  const Dialect& dialect;
  const Names names;
  Usage usage;

  std::vector<Function> functions;
  // The name of the function that has each heading and body.
  std::map<Lines, std::string> function_names;
  std::set<std::string> taken_names;
  size_t longest_list = 0;

  // The rest is for Objective-C. Image 0 is the program itself, and the others are libraries.
  Lines interfaces;
  std::vector<std::vector<Implementation>> images = {{}};
  std::vector<Lines> image_imports = {{}};
  std::set<std::string> compiled_classes;
  bool has_run_a_step = false;

  bool is_objc() const { return request.form == ExportForm::kObjectiveC; }
};

}  // namespace objcfuzz::exporting
