#pragma once

#include <optional>

#include "core/files.h"

namespace hairline {

/// A folder that is filled under a hidden name and then renamed, so that half a set is never taken for a whole one.
class NewFolder {
 public:
  /// Refuses a `path` that holds anything. One among the `inputs` is marked as output, so later runs pass over it.
  NewFolder(const fs::path& path, const std::vector<fs::path>& inputs);
  NewFolder(const NewFolder&) = delete;
  NewFolder& operator=(const NewFolder&) = delete;
  ~NewFolder();

  [[nodiscard]] fs::path draft() const { return hidden_ / "draft"; }
  /// For files on the way, which go when the object does.
  [[nodiscard]] fs::path scratch() const { return hidden_ / "scratch"; }
  void finish();

 private:
  fs::path path_;
  fs::path hidden_;
  bool inside_input_ = false;
  std::optional<FolderLock> lock_;
};

}  // namespace hairline
