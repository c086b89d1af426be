#include "cli/runtime.h"

#include <algorithm>

#include "cli/files.h"
#include "cli/strings.h"
#include "execute/elf_file.h"
#include "execute/explain.h"
#include "script/operations.h"

namespace objcfuzz {
namespace {

constexpr std::string_view kRebuildAdvice =
    "build it with clang and -fsanitize=address or thread, or with no sanitizer";

Sanitizer RequiredSanitizer(const std::string& library) {
  const ElfFile file(library);
  if (file.truncated()) Fail("cannot load {}: the file is cut short", library);
  for (const std::string& needed : file.NeededLibraries()) {
    for (const char* name : {"libasan.", "libtsan.", "liblsan.", "libhwasan.", "libclang_rt."}) {
      if (!needed.starts_with(name)) continue;
      Fail("cannot host {}, which links {}: {}, and without -shared-libsan", library, needed,
           kRebuildAdvice);
    }
  }
  Sanitizer sanitizer = Sanitizer::kNone;
  for (const std::string& symbol : file.UndefinedSymbols()) {
    sanitizer = SanitizerFor(symbol, library).value_or(sanitizer);
  }
  return sanitizer;
}

}  // namespace

std::optional<Feature> Runtime::Lacks(const Script& script) const {
  for (const Step& step : script) {
    if (const std::optional<Feature> missing = MissingFeature(step, hello.features)) return missing;
  }
  return std::nullopt;
}

std::string Runtime::Title() const {
  return fmt::format("{} ({})", hello.family, runtime_option.empty() ? "built in" : runtime_option);
}

std::string Runtime::CommandOptions() const {
  std::string text;
  if (!runtime_option.empty()) text += " --runtime " + ShellQuote(runtime_option);
  if (!family_option.empty()) text += " --family " + family_option;
  if (strict_option) text += " --strict";
  return text;
}

std::string_view Runtime::HostSuffix() const {
  constexpr std::string_view kSuffixes[] = {"", "-asan", "-tsan"};
  return kSuffixes[static_cast<int>(sanitizer)];
}

Runtime LocateRuntime(const Options& options, std::string_view built_in_library) {
  Runtime runtime{
      .library = options.runtime.empty() ? PrivatePath(built_in_library) : options.runtime,
      .runtime_option = options.runtime,
      .family_option = options.family,
      .strict_option = options.strict};
  if (IsFolder(runtime.library)) Fail("{} is a folder, not a shared library", runtime.library);
  if (Exists(runtime.library)) {
    runtime.library = AbsolutePath(runtime.library);
    runtime.sanitizer = RequiredSanitizer(runtime.library);
  } else if (runtime.library.find('/') != std::string::npos) {
    ThrowSystemError("cannot load " + runtime.library);
  }
  return runtime;
}

std::optional<Sanitizer> SanitizerFor(std::string_view symbol, const std::string& library) {
  const auto has = [&](std::string_view prefix) {
    return symbol.find(prefix) != std::string_view::npos;
  };
  for (const std::string_view prefix : {"__msan_", "__hwasan_", "__dfsan_"}) {
    if (has(prefix)) Fail("cannot host {}, which needs {}*: {}", library, prefix, kRebuildAdvice);
  }
  if (has("__asan_")) return Sanitizer::kAddress;
  if (has("__tsan_")) return Sanitizer::kThread;
  return std::nullopt;
}

}  // namespace objcfuzz
