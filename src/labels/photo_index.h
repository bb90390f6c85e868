#pragma once

#include <unordered_map>

#include "labels/set_files.h"

namespace hairline {

/// Finds the photo that a label is for.
class PhotoIndex {
 public:
  explicit PhotoIndex(const std::vector<SetFile>& photos);

  /// The photos that fit best: one, unless it is missing or in doubt. A file of one photo's labels is for the photo of
  /// its own name before the one that it has `written` inside, which is stale once files are renamed.
  [[nodiscard]] std::vector<size_t> find(const SetFile& label, std::string written, bool one_photo) const;

 private:
  [[nodiscard]] std::vector<size_t> best(const SetFile& label, const std::string& stem, const std::string& written,
                                         bool one_photo) const;

  const std::vector<SetFile>& photos_;
  std::unordered_map<std::string, std::vector<size_t>> by_stem_;
  std::unordered_set<std::string> keys_;
};

}  // namespace hairline
