// Files and folders. Each function throws, naming the path and the cause, unless it says otherwise.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace objcfuzz {

bool Exists(const std::string& path);
bool IsFolder(const std::string& path);
// Its last part stays as it is, even if that is a symbolic link.
std::string AbsolutePath(const std::string& path);
// Without "." or "..", judging by the text alone.
std::string NormalPath(std::string_view path);
std::string_view FileName(std::string_view path);

std::string ReadFile(const std::string& path, size_t max_bytes);
// Makes the folders above it. Readers see the old contents or the new, never a part.
void WriteFile(const std::string& path, std::string_view contents);
// What WriteFile leaves behind if its process is killed.
bool IsUnfinishedFile(std::string_view path);
void MakeFolders(const std::string& path);
// A file or an empty folder. Never throws.
void Remove(const std::string& path);

// The files in a folder and below it, sorted. None if it does not exist.
std::vector<std::string> FilesUnder(const std::string& folder);

// Where the workers and the built-in runtimes are.
std::string PrivatePath(std::string_view name);
// The seed scripts of a target, or of all.
std::string SeedFolder(std::string_view target);

}  // namespace objcfuzz
