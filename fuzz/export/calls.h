// The C for each operation's call, before any check is put round it.
#pragma once

#include <string>

#include "export/program.h"

namespace objcfuzz::exporting {

struct Code {
  // The one whose value is the call's result. May be empty.
  std::string expression;
  Lines after;
  Lines before;
  // The statement's probes, if it has any, make this call themselves.
  bool is_repeated_by_probes = false;
};

Code CodeOf(Program& program, const Statement& statement);

}  // namespace objcfuzz::exporting
