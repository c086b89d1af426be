#include "cli/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cli/strings.h"
#include "execute/posix.h"

namespace objcfuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedSuffix = ".objcfuzz-tmp";

bool WriteAll(const std::string& path, std::string_view contents) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  while (file && !contents.empty()) {
    const ssize_t written = write(file.get(), contents.data(), contents.size());
    if (written < 0 && errno != EINTR) return false;
    contents.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return static_cast<bool>(file);
}

}  // namespace

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string AbsolutePath(const std::string& path) {
  const fs::path whole = fs::absolute(path);
  return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

std::string NormalPath(std::string_view path) { return fs::path(path).lexically_normal(); }

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string ReadFile(const std::string& path, size_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) ThrowSystemError("cannot read " + path);
  std::string contents = ReadAll(file, max_bytes + 1);
  if (errno != 0) ThrowSystemError("cannot read " + path);
  if (contents.size() > max_bytes)
    Fail("{}: the file is over the limit of {} MiB", path, max_bytes >> 20);
  return contents;
}

void WriteFile(const std::string& path, std::string_view contents) {
  // Renaming onto a symbolic link would replace the link and leave its file as it was.
  std::error_code ignored;
  const fs::path file = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : fs::path(path);
  const fs::path folder = file.parent_path();
  const bool is_new_folder = !folder.empty() && !Exists(folder);
  if (is_new_folder) MakeFolders(folder);
  const std::string temporary = folder / fmt::format(".{}{}", getpid(), kUnfinishedSuffix);
  if (WriteAll(temporary, contents) && std::rename(temporary.c_str(), file.c_str()) == 0) return;
  const int cause = errno;
  Remove(temporary);
  if (is_new_folder) Remove(folder);
  errno = cause;
  ThrowSystemError("cannot write " + path);
}

bool IsUnfinishedFile(std::string_view path) { return path.ends_with(kUnfinishedSuffix); }

void MakeFolders(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) Fail("cannot make the folder {}: {}", path, error.message());
}

void Remove(const std::string& path) { std::remove(path.c_str()); }

std::vector<std::string> FilesUnder(const std::string& folder) {
  std::vector<std::string> files;
  if (!Exists(folder)) return files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    // An engine may remove a file at any moment.
    std::error_code ignored;
    if (entry->is_regular_file(ignored)) files.push_back(entry->path());
    if (entry->path().filename().native().starts_with('.')) entry.disable_recursion_pending();
  }
  if (error) Fail("cannot list {}: {}", folder, error.message());
  std::ranges::sort(files);
  return files;
}

std::string PrivatePath(std::string_view name) {
  return (fs::path(ProgramDirectory()) / "../lib/objcfuzz" / name).lexically_normal();
}

std::string SeedFolder(std::string_view target) {
  return (fs::path(ProgramDirectory()) / "../share/objcfuzz/corpus" / target).lexically_normal();
}

}  // namespace objcfuzz
