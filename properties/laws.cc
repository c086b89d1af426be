// The named laws. Each holds after any context, so a context can shrink while its law stays.
#include <algorithm>

#include "properties/races.h"
#include "properties/trial.h"
#include "script/binary.h"
#include "script/members.h"
#include "script/modes.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

Script operator+(Script first, const Script& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Another operation on the same owner and key, or class and selector.
Step Alike(Op op, const Step& step) { return {.op = op, .target = step.target, .name = step.name}; }
Step Release(Ref object) { return {.op = Op::kRelease, .target = object}; }
Step NewFresh(Ref cls) { return {.op = Op::kNew, .target = kFreshObject, .value = cls}; }

Step Nested(Step step) {
  ++step.depth;
  return step;
}

Script LookUpBothSides(Ref cls, Selector name) {
  return {{.op = Op::kLookup, .target = cls.as_class(), .name = name},
          {.op = Op::kLookup, .target = cls.as_metaclass(), .name = name}};
}

void GetAfterSet(Trial& trial) {
  const Step set = trial.ending[0];
  Trial::Assume(!Copies(set.mode_as<Policy>()));
  trial.Expect({PrintRef(set.value)}, trial.Watch({set, Alike(Op::kGet, set)}).answers);
}

void NilRemoveEqualsNeverSet(Trial& trial) {
  Step set = trial.ending[0];
  set.value = kFreshObject;
  const Step remove = Alike(Op::kSet, set);
  const Script start = trial.context + Script{remove, NewFresh(kCustomClass)};
  const Script probes{Alike(Op::kGet, set), Release(kFreshObject)};
  const Events never_set = trial.WatchAfter(start, probes);
  const Events removed = trial.WatchAfter(start + Script{set, remove}, probes);
  trial.Expect(never_set.answers, removed.answers);
  trial.Expect(never_set.deaths, removed.deaths);
}

void OwnersAreIndependent(Trial& trial) {
  const Step mine = trial.ending[0];
  Step theirs = trial.ending[1];
  theirs.name = mine.name;
  Trial::Assume(mine.target != theirs.target);
  const Step get = Alike(Op::kGet, mine);
  const Lines answers =
      trial.Watch({mine, get, theirs, get, {.op = Op::kRemoveAll, .target = theirs.target}, get})
          .answers;
  trial.Expect(Lines(3, answers.at(0)), answers);
}

void DeathReleasesEachValueOnce(Trial& trial) {
  Step own = trial.ending[0];
  own.target = kFreshObject;
  const Lines deaths = trial.Watch({NewFresh(kRootClass), own, Release(kFreshObject)}).deaths;
  const std::set distinct(deaths.begin(), deaths.end());
  const auto count = [](size_t number) { return std::to_string(number) + " deallocs"; };
  trial.Expect(Lines(2, count(own.count + 1U)), {count(deaths.size()), count(distinct.size())});
}

void LastCategoryWins(Trial& trial) {
  Step earlier = trial.ending[0];
  Step last = trial.ending[1];
  last.target = earlier.target;
  last.members |= member::kFirstInstanceMethod;
  const Step lookup{.op = Op::kLookup, .target = last.target, .name = 1};
  const Lines unopposed = trial.Watch({Alike(Op::kCategory, earlier), last, lookup}).answers;
  earlier.members |= member::kFirstInstanceMethod;
  trial.Expect(unopposed, trial.Watch({earlier, last, lookup}).answers);
}

void BatchedAttachEqualsOneByOne(Trial& trial) {
  Step batch = trial.ending[0];
  const Step define{.op = Op::kClass,
                    .target = kFreshClass,
                    .value = batch.target,
                    .members = member::kFirstInstanceMethod};
  batch.target = kFreshClass;
  const Script probes = LookUpBothSides(kFreshClass, 1);
  const Script singles(batch.count,
                       {.op = Op::kCategory, .target = kFreshClass, .members = batch.members});
  // A class that is in use takes each category as it comes.
  const Lines one_by_one = trial.Watch(Script{define} + probes + singles + probes).answers;
  trial.Expect({one_by_one.begin() + std::ssize(probes), one_by_one.end()},
               trial.Watch(Script{define, batch} + probes).answers);
}

void RealizationOrderIsInvisible(Trial& trial) {
  Script eager;
  for (const Step& step : trial.context) {
    eager.push_back(step);
    if (step.op == Op::kClass && step.depth == 0)
      eager = eager + LookUpBothSides(step.target, trial.ending[0].name);
  }
  Trial::Assume(static_cast<bool>(trial.ending[0].target));
  const Script probes = LookUpBothSides(trial.ending[0].target, trial.ending[0].name);
  const Lines lazily = trial.Watch(probes).answers;
  trial.Expect(lazily, trial.WatchAfter(eager, probes).answers);
}

void MergingKeepsDispatch(Trial& trial) {
  Trial::Assume(static_cast<bool>(trial.ending[0].target));
  const auto linked = [&](Linking linking) {
    Script context = trial.context;
    for (Step& step : context) {
      if (step.op == Op::kImage) step.mode = static_cast<uint16_t>(linking);
    }
    return trial.WatchAfter(context, LookUpBothSides(trial.ending[0].target, trial.ending[0].name))
        .answers;
  };
  const Lines separate = linked(Linking::kSeparate);
  trial.Expect(separate, linked(Linking::kMerged));
}

void ClassLoadsBeforeItsCategory(Trial& trial) {
  Step cls = trial.ending[0];
  Step category = trial.ending[1];
  for (Step* record : {&cls, &category}) {
    record->target = kFreshClass;
    record->members |= member::kLoad;
  }
  Lines loads;
  for (const std::string& line :
       trial.Watch({{.op = Op::kImage}, Nested(category), Nested(cls)}).callbacks) {
    if (!line.ends_with(" load] on Fresh")) continue;
    loads.emplace_back(line.starts_with("+[Fresh ") ? "the class" : "the category");
  }
  trial.Expect({"the class", "the category"}, loads);
}

void OnlyTheFirstSendInitializes(Trial& trial) {
  const Step send = trial.ending[0];
  trial.Expect({}, trial.WatchAfter(trial.context + Script{send}, {send}).callbacks);
}

void ExchangingTwiceChangesNothing(Trial& trial) {
  const Step exchange = trial.ending[0];
  const Script probes = LookUpBothSides(exchange.target, exchange.name) +
                        LookUpBothSides(exchange.value, exchange.other_name);
  const Lines before = trial.Watch(probes).answers;
  trial.Expect(before, trial.Watch(Script{exchange, exchange} + probes).answers);
}

void AddingAgainChangesNothing(Trial& trial) {
  const Step add = trial.ending[0];
  const Step lookup = Alike(Op::kLookup, add);
  const Lines answers = trial.Watch({add, lookup, add, lookup}).answers;
  trial.Expect({answers.at(0), answers.at(1), "no", answers.at(1)}, answers);
}

void GetterAfterSetter(Trial& trial) {
  const Step set = trial.ending[0];
  Trial::Assume(ShouldCopy(set.mode_as<Setter>()) == 0);
  trial.Expect({PrintRef(set.value)}, trial.Watch({set, Alike(Op::kGetProperty, set)}).answers);
}

void WeakReferenceEndsWithItsTarget(Trial& trial) {
  Step store = trial.ending[1];
  store.value = kFreshObject;
  const Step load = Alike(Op::kWeakLoad, store);
  // A load may leave a reference in the pool.
  const Events events = trial.Watch({NewFresh(trial.ending[0].value),
                                     {.op = Op::kPoolPush},
                                     store,
                                     load,
                                     {.op = Op::kPoolPop, .count = 1},
                                     Release(kFreshObject),
                                     load});
  trial.Expect({"fresh", "nil"}, events.answers);
  trial.Expect({"fresh"}, events.deaths);
}

void WrappingKeepsLayout(Trial& trial) {
  const Script& type = trial.block;
  const auto fits = [](const Step& step) {
    return step.depth < kMaxDepth && !(step.members & trait::kBitField);
  };
  Trial::Assume(!type.empty() && BlockEnd(type, 0) == type.size() &&
                std::ranges::all_of(type, fits));
  Script steps = trial.ending + type;
  for (const Op wrapper : {Op::kStruct, Op::kUnion, Op::kArray}) {
    steps.push_back({.op = wrapper, .depth = 1, .count = wrapper == Op::kArray});
    std::ranges::transform(type, std::back_inserter(steps), Nested);
  }
  const Lines answers = trial.Watch(steps).answers;
  trial.Expect(Lines(4, answers.at(0)), answers);
}

void PrintThenParseIsTheIdentity(Trial& trial) {
  const auto bytes = [](const Script& script) {
    const std::vector<uint8_t> encoded = Encode(script);
    return Lines{std::string(encoded.begin(), encoded.end())};
  };
  const std::string text = PrintText(trial.context);
  const Script parsed = ParseText(text).script;
  trial.Expect({text}, {PrintText(parsed)});
  trial.Expect(bytes(trial.context), bytes(parsed));
}

}  // namespace

std::span<const Law> Laws() {
  using F = Feature;
  // clang-format off
  static const Law laws[] = {
    {"get after set", Rule::kAssoc01, "associations", {Op::kSet}, GetAfterSet},
    {"nil-remove equals never set", Rule::kAssoc03, "associations", {Op::kSet}, NilRemoveEqualsNeverSet},
    {"owners are independent", Rule::kAssoc02, "associations", {Op::kSet, Op::kSet}, OwnersAreIndependent},
    {"death releases each value once", Rule::kAssoc10, "associations", {Op::kOwnMany}, DeathReleasesEachValueOnce},
    {"the last category wins", Rule::kCat04, "categories", {Op::kCategory, Op::kCategory}, LastCategoryWins},
    {"batched attach equals one by one", Rule::kCat06, "categories", {Op::kCategoryMany}, BatchedAttachEqualsOneByOne},
    {"realization order is invisible", Rule::kCat08, "categories", {Op::kLookup}, RealizationOrderIsInvisible},
    {"merging keeps dispatch", Rule::kLoad03, "loading", {Op::kLookup}, MergingKeepsDispatch, F::kAppleProfile},
    {"a class loads before its category", Rule::kLoad05, "loading", {Op::kClass, Op::kCategory}, ClassLoadsBeforeItsCategory},
    {"only the first send initializes", Rule::kLoad11, "loading", {Op::kSend}, OnlyTheFirstSendInitializes},
    {"exchanging twice changes nothing", Rule::kClass15, "classes", {Op::kExchange}, ExchangingTwiceChangesNothing, F::kMethodHandles},
    {"adding again changes nothing", Rule::kClass12, "classes", {Op::kAddMethod}, AddingAgainChangesNothing},
    {"getter after setter", Rule::kProp01, "accessors", {Op::kSetProperty}, GetterAfterSetter},
    {"a weak reference ends with its target", Rule::kLife13, "weak", {Op::kNew, Op::kWeakStore}, WeakReferenceEndsWithItsTarget},
    {"wrapping a type keeps its layout", Rule::kEnc05, "encodings", {Op::kLayout}, WrappingKeepsLayout},
    {"racing sets end as one order", Rule::kThread01, "associations", {Op::kSet, Op::kSet}, RacingSetsEndAsOneOrder},
    {"racing sets of two keys both stay", Rule::kThread02, "associations", {Op::kSet, Op::kSet}, RacingSetsOfTwoKeysBothStay},
    {"a raced weak reference ends as nil", Rule::kThread06, "weak", {Op::kWeakLoad}, RacedWeakReferenceEndsAsNil},
    {"racing exchanges end as one order", Rule::kThread11, "classes", {Op::kExchange, Op::kExchange}, RacingExchangesEndAsOneOrder, F::kMethodHandles},
    {"print then parse is the identity", std::nullopt, "mixed", {}, PrintThenParseIsTheIdentity},
  };
  // clang-format on
  return laws;
}

}  // namespace objcfuzz
