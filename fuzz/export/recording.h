// A run as a tree of the calls that a program has to make, with the checks that follow each.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "export/code.h"
#include "export/export.h"

namespace objcfuzz::exporting {

// Two expressions that should give equal strings.
struct Probe {
  std::string expected;
  std::string actual;
};

struct Hook;

struct Statement {
  Call call;
  // Counts the next_script steps before it.
  int script = 0;
  uint32_t step = 0;
  // An image's classes, each after its superclass, and categories.
  std::vector<Call> records;
  // The class of the instance that it creates, and where the instance that it names lives.
  Ref cls;
  bool in_place = false;
  bool weak_variable_is_live = false;
  bool category_waits = false;
  // The whole of a call about type encodings.
  Lines written;

  // Those that ran inside it.
  std::vector<const Hook*> hooks;
  // An expression for what the call should give, if that is to be checked.
  std::optional<std::string> expected;
  std::vector<Probe> probes;
  // What is called with `expected` and the result, and with each probe.
  std::string_view checker = "CHECK";
  bool watches_events = false;
};

using Statements = std::deque<Statement>;

struct Hook {
  Call call;
  int number;
  // The +load that it ran in.
  std::string method;
  Statements body;
  // It ran in a resolver, and the method was then there.
  bool resolves = false;
};

struct MethodFacts {
  // What the oracle calls it.
  std::string text;
  bool custom_counting = false;
};

struct Recording {
  std::vector<Call> built_ins;
  Statements main;
  std::deque<Hook> hooks;
  // By script and body.
  std::map<std::pair<int, Body>, MethodFacts> methods;
  // The symptoms to check. Each is a flag of the prelude.
  std::set<std::string> symptoms;
  // Those whose answers are checked.
  std::set<std::string> questions;
  // The texts of the checks, which say what methods have to be told apart.
  std::string mentioned;
  size_t most_events = 0;

  template <typename Visit>
  void ForEachStatement(Visit visit) const {
    for (const Statement& statement : main) visit(statement);
    for (const Hook& hook : hooks) {
      for (const Statement& statement : hook.body) visit(statement);
    }
  }
};

// Replays the journal through an oracle.
Recording Replay(const ExportRequest& request);

}  // namespace objcfuzz::exporting
