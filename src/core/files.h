#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace hairline {

std::string read_file(const fs::path& path);

/// Creates missing folders, and replaces `path` in one step, so that a killed run leaves the old file or the new one.
void write_file(const fs::path& path, std::string_view bytes);

/// Files that belong together. All are written before any takes its place, so a full disk changes none of them.
class FileSet {
 public:
  FileSet() = default;
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;
  ~FileSet();

  void add(const fs::path& path, std::string_view bytes);
  /// Puts each in its place, in the order of adding.
  void commit();

 private:
  std::vector<std::pair<fs::path, fs::path>> partial_and_final_;
};

/// 32 hex digits that identify `bytes`. Not a defence against forgery.
std::string fingerprint(std::string_view bytes);

/// Removes the files of `folder` that are named by a fingerprint and are not among those to `keep`.
void remove_other_files(const fs::path& folder, const std::set<fs::path>& keep);

/// Keeps other processes out of an output folder, which it creates, and clears away what a killed run left half
/// written there. The system releases the lock when the process dies.
class FolderLock {
 public:
  /// Shards of one job may hold a folder together. They leave half-written files alone, since those may be another's.
  enum Sharing : uint8_t { kAlone, kWithShards };

  /// The run will fill the `subfolders`. It is refused where one of them holds files that Hairline did not put there.
  explicit FolderLock(const fs::path& folder, const std::vector<std::string>& subfolders = {},
                      Sharing sharing = kAlone);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// An empty temporary folder that lasts as long as the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

/// Whether `folder` is a subfolder that a run has filled, so that its pictures are not the user's photos.
bool is_output_folder(const fs::path& folder);

}  // namespace hairline
