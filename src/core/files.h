#pragma once

#include <string>
#include <string_view>

#include "core/error.h"

namespace hairline {

std::string read_file(const fs::path& path);

/// Creates missing folders, and replaces `path` in one step, so that a killed run leaves the old file or the new one.
void write_file(const fs::path& path, std::string_view bytes);

/// 32 hex digits that identify `bytes`. Not a defence against forgery.
std::string fingerprint(std::string_view bytes);

/// Keeps other processes out of an output folder, which it creates, and clears away what a killed run left half
/// written there. The system releases the lock when the process dies.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// Whether Hairline has written to `folder` as an output folder, so that its pictures are not the user's photos.
bool is_output_folder(const fs::path& folder);

}  // namespace hairline
