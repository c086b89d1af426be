// The runtime under test, as the supervisor knows it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/options.h"
#include "execute/failure.h"
#include "script/script.h"
#include "targets/protocol.h"

namespace objcfuzz {

enum class Sanitizer { kNone, kAddress, kThread };

struct Runtime {
  // An absolute path, or a name for the dynamic linker to look up.
  std::string library;
  // As the user gave them. The first is empty for a built-in runtime.
  std::string runtime_option;
  std::string family_option;
  bool strict_option = false;
  Sanitizer sanitizer = Sanitizer::kNone;
  // Filled in once a worker has loaded it.
  Hello hello;

  bool IsFinding(const Failure& failure) const {
    return IsStrict(hello.family, strict_option) || !IsDifference(failure);
  }
  // The first feature that the script needs and the runtime lacks.
  std::optional<Feature> Lacks(const Script& script) const;
  // Such as "gcc (libobjc.so.4)".
  std::string Title() const;
  // The options that make another command use it in the same way, each after a space.
  std::string CommandOptions() const;
  // "", "-asan" or "-tsan": what the name of a program that can host it ends in.
  std::string_view HostSuffix() const;
};

// Loads nothing. Throws if the file is missing, or is built in a way that no worker can host.
Runtime LocateRuntime(const Options& options, std::string_view built_in_library);

// The sanitizer that a symbol's name, or a message that quotes one, calls for. Throws as above.
std::optional<Sanitizer> SanitizerFor(std::string_view symbol, const std::string& library);

}  // namespace objcfuzz
