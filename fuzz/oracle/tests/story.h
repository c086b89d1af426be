// Feeds an oracle a run that is written out, with no runtime behind it.
//
// A story's events are separated by '|'. Each is one of:
//   STEP              a call that returns nothing
//   STEP -> REPLY     a call and its reply
//   STEP (            a call that begins, and `)` or `) -> REPLY` that ends it
//   ~STEP             the same, made by the harness: a hook that fires, or a teardown
//   !KIND REF [BODY]  a callback
//   REF has COUNT     the count that is found when the last call has returned
// A reply has a reference, a number, `malformed`, and items as NAME:VALUE, in any order. A call's
// new functions are numbered from 100, 110, 120 and so on. Those of Root are 1 and 2.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include "oracle/oracle.h"

namespace objcfuzz {

class Story {
 public:
  explicit Story(Features features = Features::All()) : oracle_(features) {
    for (uint32_t index = 0; index < std::size(kBuiltInClasses); ++index) {
      const BuiltInClass& built_in = kBuiltInClasses[index];
      oracle_.DefineBuiltIn({{.op = Op::kClass,
                              .target = {Ref::kClass, index},
                              .value = built_in.superclass,
                              .members = built_in.members},
                             static_cast<Body>(1 + index * 5)});
    }
  }

  // The first violation as "ID: symptom", or the first refusal, or else "accepted".
  std::string Tell(const std::string& events) {
    std::istringstream in(events);
    for (std::string event; std::getline(in >> std::ws, event, '|');) {
      if (const Refusal refusal = Feed(event.substr(0, event.find_last_not_of(' ') + 1))) {
        return std::string("refused: ") + refusal;
      }
      if (!oracle_.verdict().violations.empty()) break;
    }
    return FirstViolation();
  }

  std::string Answer(const Step& step, const Reply& reply) {
    oracle_.Begin({step});
    oracle_.Finish(reply);
    return FirstViolation();
  }

 private:
  static Ref RefNamed(const std::string& word) {
    return ParseText("retain " + word).script[0].target;
  }

  std::string FirstViolation() {
    const std::vector<Violation> violations = std::exchange(oracle_.verdict().violations, {});
    if (violations.empty()) return "accepted";
    const Violation& first = violations[0];
    return std::string(InfoOf(first.rule).id) + ": " + first.symptom +
           (first.relies_on ? ", relying on " + std::string(InfoOf(*first.relies_on).id) : "");
  }

  Refusal Feed(const std::string& event) {
    if (event[0] == '!') {
      Observe(event.substr(1));
    } else if (const size_t has = event.find(" has "); has != std::string::npos) {
      const Ref counted = RefNamed(event.substr(0, has));
      oracle_.Settle([&](Ref ref, const Object& object) {
        return ref == counted ? std::stoi(event.substr(has + 5)) : object.references();
      });
    } else {
      const size_t arrow = std::min(event.find(" -> "), event.size());
      const bool stays_open = event.ends_with('(');
      if (event[0] != ')') {
        if (const Refusal refusal = Begin(event.substr(0, arrow - stays_open))) return refusal;
      }
      if (!stays_open) Finish(event.substr(std::min(arrow + 4, event.size())));
    }
    return nullptr;
  }

  Refusal Begin(const std::string& text) {
    const bool internal = text[0] == '~';
    const bool has_block = text.find("on_") <= 1 || text.starts_with("image");
    Call call{ParseText(text.substr(internal) + (has_block ? "{}" : "")).script[0], 0, internal};
    if (const Refusal refusal = internal ? nullptr : oracle_.Refuses(call)) return refusal;
    constexpr Op kBringFunctions[] = {Op::kClass,         Op::kCategory,     Op::kDynamicClass,
                                      Op::kAddMethod,     Op::kAddProperty,  Op::kSetImplementation,
                                      Op::kReplaceMethod, Op::kAllocateClass};
    if (std::ranges::count(kBringFunctions, call.op) > 0) {
      call.body = 100 + 10 * definitions_;
      call.count = definitions_++;
    }
    oracle_.Begin(call);
    return nullptr;
  }

  void Finish(const std::string& text) {
    const Call& call = oracle_.model().frames.back().call;
    Reply reply;
    // Unless the story says otherwise, what a call makes has an address of its own.
    if (text.empty() && OperationOf(call.op).defines_variable()) reply.number = call.target.bits();
    std::vector<Item> items;
    std::istringstream in(text);
    for (std::string word; in >> word;) {
      if (const size_t colon = word.find(':'); colon != std::string::npos) {
        items.push_back({static_cast<uint32_t>(std::stoi(word)),
                         static_cast<uint32_t>(std::stoi(word.substr(colon + 1))), call.target});
      } else if (word == "malformed") {
        reply.well_formed = false;
      } else if (std::isdigit(word[0])) {
        reply.number = std::stoi(word);
      } else {
        reply.ref = RefNamed(word);
      }
    }
    reply.items = items;
    oracle_.Finish(reply);
  }

  void Observe(const std::string& text) {
    constexpr std::string_view kKinds[] = {
        "retain",   "release", "autorelease", "copy",       "copied",      "dealloc", "construct",
        "destruct", "load",    "loaded",      "initialize", "initialized", "resolve"};
    std::istringstream in(text);
    std::string kind;
    std::string name;
    Body number = 0;
    in >> kind >> name >> number;
    const auto index = std::ranges::find(kKinds, kind) - std::begin(kKinds);
    oracle_.Observe({static_cast<Callback::Kind>(index), RefNamed(name), number, number});
  }

  Oracle oracle_;
  uint16_t definitions_ = 0;
};

}  // namespace objcfuzz
