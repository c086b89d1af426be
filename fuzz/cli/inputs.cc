#include "cli/inputs.h"

#include "cli/files.h"
#include "cli/strings.h"
#include "execute/posix.h"
#include "script/binary.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

std::span<const uint8_t> AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

}  // namespace

ParsedScript LoadInput(const std::string& path) {
  try {
    return ReadInput(path, AsBytes(ReadFile(path, kMaxScriptBytes)));
  } catch (const ScriptError& error) {
    throw std::runtime_error(Located(path, error.line(), error.what()));
  }
}

Script DecodeBytes(std::string_view bytes) {
  Script script;
  DecodeAnything(AsBytes(bytes), script);
  return script;
}

std::string Located(std::string_view path, uint32_t line, std::string_view cause) {
  return line == 0 ? fmt::format("{}: {}", path, cause)
                   : fmt::format("{}:{}: {}", path, line, cause);
}

void RefuseSkippedSteps(const std::string& path, const ParsedScript& parsed,
                        const Outcome& outcome) {
  for (const Skip& skip : outcome.skips) {
    if (skip.step >= parsed.lines.size()) continue;
    Fail("{}", Located(path, parsed.lines[skip.step], "this step cannot run: " + skip.reason));
  }
}

std::vector<std::string> InputsUnder(const std::string& folder) {
  std::vector<std::string> files = FilesUnder(folder);
  std::erase_if(files, [](const std::string& path) {
    const std::string name = Lowercase(FileName(path));
    return name.starts_with('.') ||
           (name.find('.') != std::string::npos && !name.ends_with(".ops"));
  });
  return files;
}

std::vector<InputPath> ExpandInputs(std::span<const std::string> paths) {
  std::vector<InputPath> inputs;
  for (const std::string& path : paths) {
    if (!Exists(path)) ThrowSystemError("cannot read " + path);
    if (!IsFolder(path)) {
      inputs.push_back({path, false});
      continue;
    }
    const std::vector<std::string> files = InputsUnder(path);
    if (files.empty()) Fail("{} holds no scripts (.ops) or fuzzer inputs", path);
    for (const std::string& file : files) inputs.push_back({file, true});
  }
  return inputs;
}

}  // namespace objcfuzz
