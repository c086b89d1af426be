#include "mutants/tool/workshop.h"

#include <algorithm>

#include "cli/files.h"
#include "cli/strings.h"
#include "mutants/tool/shell.h"

namespace objcfuzz::mutants {
namespace {

constexpr char kCache[] = WORK_FOLDER "/cache";
constexpr size_t kHashDigits = 12;

std::string Flags(std::string_view name) { return fmt::format("@{}/flags/{}", WORK_FOLDER, name); }

std::string HashOfInputs() {
  std::string text = COMPILER;
  for (const char* folder :
       {kRuntimeSource, SOURCE_ROOT "/runtime/include", WORK_FOLDER "/flags"}) {
    for (const std::string& path : FilesUnder(folder)) text += path + ReadFile(path, kLargestFile);
  }
  return Sha1(text).substr(0, kHashDigits);
}

// Also writes OBJECT.d, which lists the files that it read.
void Compile(const std::string& source, const std::string& variant, const std::string& object) {
  std::vector<std::string> command = {COMPILER, Flags(variant), "-O1",         "-w", "-fPIC", "-c",
                                      "-MMD",   "-MF",          object + ".d", "-o", object};
  if (source.ends_with(".mm")) command.push_back(Flags("objc"));
  if (source.ends_with(".c")) command.emplace_back("-xc");
  if (source.ends_with(".cc") || source.ends_with(".mm")) command.emplace_back("-std=c++20");
  command.insert(command.end(), {"-fvisibility=hidden", source});
  const Ran ran = Run(command);
  if (ran.status != 0) throw DoesNotCompile(source + " does not compile:\n" + ran.output);
}

bool Reaches(const Fault& fault, const std::string& clean_object) {
  if (fault.files.empty()) return false;
  const std::string inputs = ReadFile(clean_object + ".d", kLargestFile);
  return std::ranges::any_of(fault.files, [&](const std::string& file) {
    return inputs.find("/src/" + file) != std::string::npos;
  });
}

}  // namespace

void Plant(const Fault& fault, const std::string& folder) {
  RemoveTree(folder);
  MakeFolders(folder);
  Require({"cp", "-R", std::string(kRuntimeSource) + "/.", folder});
  if (fault.patch.empty()) return;
  WriteFile(folder + "/fault.patch", fault.patch);
  const Ran ran =
      Run({"patch", "--force", "--fuzz=0", "--strip=3", "-d", folder, "-i", "fault.patch"});
  if (ran.status != 0) Fail("{} no longer applies:\n{}", fault.name, ran.output);
}

Workshop::Workshop(size_t jobs)
    : jobs_(jobs), folder_(fmt::format("{}/{}", kCache, HashOfInputs())) {
  for (const std::string& path : FilesUnder(kRuntimeSource)) {
    for (const char* suffix : {".cc", ".mm", ".c", ".S"}) {
      if (path.ends_with(suffix)) sources_.emplace_back(FileName(path));
    }
  }
  if (!IsFolder(folder_)) RemoveTree(kCache);
}

std::string Workshop::CleanObjects(const std::string& variant) {
  const std::lock_guard lock(clean_objects_mutex_);
  std::string folder = fmt::format("{}/{}/clean", folder_, variant);
  MakeFolders(folder);
  InParallel(sources_.size(), jobs_, [&](size_t index) {
    const std::string object = fmt::format("{}/{}.o", folder, sources_[index]);
    if (Exists(object)) return;
    Compile(fmt::format("{}/{}", kRuntimeSource, sources_[index]), variant, object);
  });
  return folder;
}

std::string Workshop::Library(const Fault& fault, const std::string& variant) {
  // The header lines do not change the library.
  const std::string diff = fault.patch.substr(fault.patch.empty() ? 0 : fault.patch.find("\n--- "));
  const std::string scratch =
      fmt::format("{}/{}/{}-{}", folder_, variant, fault.name, Sha1(diff).substr(0, kHashDigits));
  std::string library = scratch + ".so";
  if (Exists(library)) return library;

  const std::string clean = CleanObjects(variant);
  Plant(fault, scratch);
  std::vector<std::string> link = {COMPILER, "-shared", Flags("link"), "-o", scratch + "/lib.so"};
  for (const std::string& source : sources_) {
    std::string object = fmt::format("{}/{}.o", clean, source);
    if (Reaches(fault, object)) {
      object = fmt::format("{}/{}.o", scratch, source);
      Compile(fmt::format("{}/{}", scratch, source), variant, object);
    }
    link.push_back(std::move(object));
  }
  Require(link);
  Require({"mv", scratch + "/lib.so", library});
  RemoveTree(scratch);
  return library;
}

}  // namespace objcfuzz::mutants
