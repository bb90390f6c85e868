#pragma once

#include <mutex>

#include "core/files.h"
#include "core/json.h"

namespace hairline {

/// Writes assets under names made from their content, so that the page of an earlier run never meets this run's.
class Assets {
 public:
  explicit Assets(fs::path folder) : folder_(std::move(folder)) {}

  std::string add(const std::string& bytes, const std::string& extension) {
    const std::string name = fingerprint(bytes) + extension;
    write_file(folder_ / name, bytes);
    keep(folder_ / name);
    return name;
  }
  /// What the page loads only once it shows a picture. A page on disk may load scripts, but not JSON.
  std::string add_script(const Json& data) {
    return add("document.currentScript.data = " + to_text(data) + ";\n", ".js");
  }

  void keep(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    used_.insert(file);
  }
  void remove_the_rest() const { remove_other_files(folder_, used_); }
  [[nodiscard]] const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_;
  std::mutex mutex_;
  std::set<fs::path> used_;
};

}  // namespace hairline
