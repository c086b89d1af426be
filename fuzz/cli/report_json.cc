#include <nlohmann/json.hpp>

#include "cli/command_table.h"
#include "cli/report.h"
#include "execute/elf_file.h"

namespace objcfuzz {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

Json EntryJson(const Entry& entry) {
  const Finding& finding = entry.finding;
  const Failure& failure = finding.failure;
  return {{"id", entry.id},
          {"rule", RuleLabel(failure)},
          {"signature", entry.signature},
          {"variant_of", entry.variant_of},
          {"kind", NameOf(failure.kind)},
          {"symptom", failure.symptom},
          {"expected", failure.expected},
          {"actual", failure.actual},
          {"target", entry.target},
          {"seconds", entry.seconds},
          {"steps", finding.script.size()},
          {"original_steps", finding.original_steps},
          {"shrink_seconds", finding.shrink_time.count()},
          {"fully_shrunk", finding.fully_shrunk},
          {"replays", finding.replays},
          {"replay_attempts", finding.attempts},
          {"script", PrintText(finding.script)},
          {"path", entry.path},
          {"command", entry.command}};
}

Json EntriesJson(const Report& report, Standing standing) {
  Json list = Json::array();
  for (const Entry* entry : report.With(standing)) list.push_back(EntryJson(*entry));
  return list;
}

Json LeftOutJson(const std::vector<LeftOut>& items) {
  Json object = Json::object();
  for (const LeftOut& item : items) object[item.name] = Describe(item.needs);
  return object;
}

void AddCounts(const Report& report, Json& json) {
  for (const Operation& operation : Operations()) {
    json["operation_counts"][std::string(operation.name)] =
        report.operation_counts[static_cast<size_t>(operation.op)];
  }
  for (const RuleInfo& rule : Rules()) {
    if (!IsFuzzed(rule)) continue;
    json["rule_counts"][std::string(rule.id)] = report.rule_counts[static_cast<size_t>(rule.rule)];
  }
  for (const TargetTotals& target : report.targets) {
    json["targets"][target.name] = {{"executions", target.executions},
                                    {"operations", target.operations},
                                    {"coverage", target.counters_reached},
                                    {"corpus", target.corpus_size}};
  }
  for (const Moment& moment : report.timeline) {
    json["timeline"].push_back({{"seconds", moment.seconds},
                                {"executions", moment.executions},
                                {"coverage", moment.counters_reached}});
  }
}

}  // namespace

std::string ReportJson(const Report& report) {
  const Runtime& runtime = report.runtime;
  Json json = {{"format", kFormatVersion},
               {"objcfuzz", kVersion},
               {"runtime",
                {{"family", runtime.hello.family},
                 {"library", runtime.library},
                 {"build_id", ElfFile(runtime.library).BuildId()},
                 {"instrumented", !runtime.hello.code.empty()},
                 {"counters", runtime.hello.counters}}},
               {"seed", report.seed},
               {"jobs", report.jobs},
               {"interrupted", report.interrupted},
               {"seconds", report.seconds},
               {"executions", report.executions},
               {"undecided_histories", report.undecided_histories},
               {"operations", report.operations},
               {"findings", EntriesJson(report, Standing::kFinding)},
               {"known", EntriesJson(report, Standing::kKnown)},
               {"differences", EntriesJson(report, Standing::kDifference)},
               {"variants", EntriesJson(report, Standing::kVariant)},
               {"unconfirmed", EntriesJson(report, Standing::kUnconfirmed)},
               {"no_longer_failing", report.no_longer_failing},
               {"pending", report.pending},
               {"targets_left_out", LeftOutJson(report.targets_left_out)},
               {"operations_left_out", LeftOutJson(report.operations_left_out)}};
  AddCounts(report, json);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace objcfuzz
