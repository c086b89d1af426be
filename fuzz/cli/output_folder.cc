#include "cli/output_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "cli/files.h"
#include "cli/inputs.h"
#include "execute/explain.h"

namespace objcfuzz {
namespace {

constexpr size_t kSha1Digits = 40;

// libFuzzer names a corpus file by the SHA-1 of what it means to write.
bool IsDamagedCorpusFile(const std::string& path) {
  const std::string_view name = FileName(path);
  return name.size() == kSha1Digits &&
         name.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         name != Sha1(ReadFile(path, kMaxScriptBytes));
}

// An earlier run's script is replaced only by one that is as short.
void KeepIfShorter(const std::string& folder, const Script& replacement) {
  if (!Exists(folder + "/repro.ops")) return;
  const std::string text = ReadFile(folder + "/repro.ops", kMaxScriptBytes);
  if (DecodeBytes(text).size() < replacement.size()) WriteFile(folder + "/earlier.ops", text);
}

}  // namespace

std::string_view FolderOf(Standing standing) {
  constexpr std::string_view kFolders[] = {"findings", "findings", "differences", "unconfirmed",
                                           "variants"};
  return kFolders[static_cast<size_t>(standing)];
}

OutputFolder::OutputFolder(std::string path) : path_(std::move(path)) {
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  // Paths below it are passed to programs, which would take them for options.
  if (path_.starts_with('-')) path_.insert(0, "./");
  MakeFolders(path_);
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) ThrowSystemError("cannot open " + path_);
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    Fail(
        "another objcfuzz run is using {}; give each run its own --out, and combine them with "
        "'objcfuzz corpus merge'",
        path_);
  }
  const std::string probe = path_ + "/.write-test";
  try {
    WriteFile(probe, "objcfuzz\n");
  } catch (const std::system_error& error) {
    Fail("cannot write to the output folder {}: {}", path_, error.code().message());
  }
  Remove(probe);
}

std::string OutputFolder::CorpusFolder(std::string_view target) const {
  return fmt::format("{}/corpus/{}", path_, target);
}

size_t OutputFolder::RemoveDamagedFiles() const {
  size_t removed = 0;
  const std::string corpus = CorpusFolder("");
  for (const std::string& file : FilesUnder(path_)) {
    if (IsUnfinishedFile(file) || (file.starts_with(corpus) && IsDamagedCorpusFile(file))) {
      Remove(file);
      ++removed;
    }
  }
  return removed;
}

std::string OutputFolder::SavePending(const Script& script) const {
  const std::string text = PrintText(script);
  std::string file = fmt::format("{}/pending/{}.ops", path_, Sha1(text).substr(0, 12));
  WriteFile(file, text);
  return file;
}

std::vector<std::string> OutputFolder::PendingFiles() const {
  return InputsUnder(path_ + "/pending");
}

void OutputFolder::Save(Entry& entry, const Runtime& runtime) const {
  const std::string folder = fmt::format("{}/{}/{}", path_, FolderOf(entry.standing), entry.id);
  if (entry.path.empty()) KeepIfShorter(folder, entry.finding.script);
  WriteFile(folder + "/repro.ops", ReproText(entry.finding, runtime));
  entry.path = folder + "/repro.ops";
  entry.command = "objcfuzz replay " + ShellQuote(entry.path) + runtime.CommandOptions();
  WriteFile(folder + "/report.md", EntryMarkdown(entry, runtime));
}

void OutputFolder::Discard(const Entry& entry) const {
  const std::string parent = fmt::format("{}/{}", path_, FolderOf(entry.standing));
  for (const char* part : {"/repro.ops", "/report.md", ""}) Remove(parent + "/" + entry.id + part);
  Remove(parent);
}

void OutputFolder::SaveReports(const Report& report) const {
  Remove(path_ + "/pending");
  WriteFile(path_ + "/report.json", ReportJson(report));
  WriteFile(path_ + "/junit.xml", ReportJunit(report));
  WriteFile(path_ + "/summary.md", ReportMarkdown(report));
  WriteFile(path_ + "/report.html", ReportHtml(report));
}

}  // namespace objcfuzz
