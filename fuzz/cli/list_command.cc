#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/strings.h"
#include "cli/terminal.h"
#include "cli/worker.h"

namespace objcfuzz {
namespace {

std::string Summary(std::string_view text, Feature needs, Features features) {
  if (features.Has(needs)) return std::string(text);
  return fmt::format("{} [left out: the runtime lacks {}]", text, Describe(needs));
}

Table Rows(std::string_view topic, Features features) {
  Table rows;
  if (topic == "targets") {
    for (const Target& target : Targets()) {
      rows.push_back({std::string(target.name), Summary(target.summary, target.needs, features)});
    }
  } else if (topic == "operations") {
    for (const Operation& operation : Operations()) {
      rows.push_back(
          {PrintSyntax(operation), Summary(operation.summary, operation.needs, features)});
    }
  } else {
    for (const RuleInfo& rule : Rules()) {
      const std::string checker =
          rule.checked_by == "oracle" ? "" : fmt::format(" [{}]", rule.checked_by);
      rows.push_back({std::string(rule.id), std::string(NameOf(rule.grade)),
                      std::string(rule.sentence) + checker});
    }
  }
  return rows;
}

}  // namespace

ExitStatus ListCommand(const Options& options) {
  const std::vector<std::string>& topics = CommandNamed("list").words;
  for (const std::string& topic : options.operands) RequireOneOf("list", topic, topics);
  const Features features =
      options.runtime.empty() ? Features::All() : RemoteExecutor(options).runtime().hello.features;
  if (!options.operands.empty()) {
    Print(AlignColumns(Rows(options.operands.front(), features)));
    return kNothingFound;
  }
  for (const std::string& topic : topics) {
    Print(fmt::format("{}{}:\n{}", topic == topics.front() ? "" : "\n", topic,
                      AlignColumns(Rows(topic, features), "  ")));
  }
  return kNothingFound;
}

}  // namespace objcfuzz
