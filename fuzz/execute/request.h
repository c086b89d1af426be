// One call of ScriptExecutor::Run, as a message.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "execute/channel.h"
#include "execute/outcome.h"

namespace objcfuzz {

struct Request {
  Script script;
  ExecuteOptions options;
  VariableNames names;

  static void Send(Channel& channel, const Script& script, const ExecuteOptions& options,
                   const VariableNames& names) {
    std::vector<Ref> refs;
    std::vector<std::string> words;
    for (const auto& [ref, word] : names) {
      refs.push_back(ref);
      words.push_back(word);
    }
    channel.Send(Tag::kRequest, script, options, refs, words);
  }

  // False once the other end is gone.
  bool Receive(Channel& channel) {
    const std::optional<Message> message = channel.Receive();
    if (!message) return false;
    std::vector<Ref> refs;
    std::vector<std::string> words;
    message->Read(script, options, refs, words);
    names.clear();
    for (size_t index = 0; index < refs.size(); ++index) names[refs[index]] = words[index];
    return true;
  }
};

}  // namespace objcfuzz
