#include "properties/races.h"

#include <array>

#include "script/members.h"
#include "script/schedules.h"

namespace objcfuzz {
namespace {

// Each run costs a process, so a case tries two switch points: the first inside the call, and one
// that its context picks.
std::array<uint16_t, 2> PointsFor(const Script& context) {
  return {2, static_cast<uint16_t>(3 + context.size() % 10)};
}

// The answers to `probes`, after `steps`.
Lines Probe(Trial& trial, Script steps, const Script& probes) {
  steps.insert(steps.end(), probes.begin(), probes.end());
  const Lines answers = trial.Watch(steps).answers;
  return {answers.end() - std::ssize(probes), answers.end()};
}

// However the two steps race, the probes must find what one order of them leaves.
void ExpectOneOrder(Trial& trial, const Script& set_up, const Step& first, const Step& second,
                    const Script& probes) {
  const auto in_order = [&](const Step& earlier, const Step& later) {
    Script steps = set_up;
    steps.insert(steps.end(), {earlier, later});
    return Probe(trial, steps, probes);
  };
  const Lines one_way = in_order(first, second);
  for (const uint16_t point : PointsFor(trial.context)) {
    const Step preemption{.op = Op::kPreempt, .count = point};
    const Lines raced =
        Probe(trial, Join({.set_up = set_up, .threads = {{preemption, first}, {second}}}), probes);
    if (raced != one_way) trial.Expect(in_order(second, first), raced);
  }
}

// Both of the ending's sets, made atomic and given one owner.
void RaceSets(Trial& trial, uint16_t second_key) {
  Step first = trial.ending[0];
  Step second = trial.ending[1];
  first.mode = second.mode = static_cast<uint16_t>(Policy::kRetain);
  second.target = first.target;
  second.name = second_key;
  ExpectOneOrder(trial, {}, first, second,
                 {{.op = Op::kGet, .target = first.target, .name = first.name},
                  {.op = Op::kGet, .target = first.target, .name = second_key}});
}

}  // namespace

void RacingSetsEndAsOneOrder(Trial& trial) { RaceSets(trial, trial.ending[0].name); }

void RacingSetsOfTwoKeysBothStay(Trial& trial) { RaceSets(trial, trial.ending[0].name + 1); }

void RacingExchangesEndAsOneOrder(Trial& trial) {
  Script probes;
  for (const Step& exchange : trial.ending) {
    probes.push_back({.op = Op::kLookup, .target = exchange.target, .name = exchange.name});
    probes.push_back({.op = Op::kLookup, .target = exchange.value, .name = exchange.other_name});
  }
  ExpectOneOrder(trial, {}, trial.ending[0], trial.ending[1], probes);
}

void RacedWeakReferenceEndsAsNil(Trial& trial) {
  const Step load = trial.ending[0];
  const Script set_up{{.op = Op::kNew, .target = kFreshObject, .value = kRootClass},
                      {.op = Op::kWeakStore, .value = kFreshObject, .name = load.name}};
  ExpectOneOrder(trial, set_up, {.op = Op::kRelease, .target = kFreshObject}, load, {load});
}

}  // namespace objcfuzz
