#pragma once

#include <deque>
#include <unordered_set>
#include <vector>

#include "core/error.h"

namespace hairline {

inline constexpr std::string_view kMaskSuffix = "_mask";

inline std::string stem_of(std::string_view name) { return std::string(name.substr(0, name.rfind('.'))); }

/// A folder of a labelled set, and what its path says of the files in it.
struct SetFolder {
  fs::path path;
  std::string key;   ///< Its path in the set without names such as images/ and labels/, so shared by such a pair.
  std::string name;  ///< The same, also without the side.
  std::string side;
  bool of_photos = false;  ///< It lies in images/ or its like.
  bool of_labels = false;
  bool of_masks = false;  ///< Its name says so, whatever its pictures look like.
  bool named = false;     ///< It lies inside the input, so its own name has counted.
  const SetFolder* parent = nullptr;
  std::vector<fs::path> class_lists;
};

struct SetFile {
  const SetFolder* folder;
  std::string name;

  [[nodiscard]] fs::path path() const { return folder->path / name; }
};

/// The files of a labelled set, sorted by path.
class SetFiles {
 public:
  /// Where `input` is one half of a pair such as images/train and labels/train, the other half is found too.
  /// `photo_folder` may be empty.
  SetFiles(const fs::path& input, const fs::path& photo_folder);
  SetFiles(const SetFiles&) = delete;
  SetFiles& operator=(const SetFiles&) = delete;
  ~SetFiles() = default;

  std::vector<SetFile> photos;
  std::vector<SetFile> masks;
  std::vector<SetFile> texts;  ///< Any of these may be a label file.
  bool whole_folder;           ///< False where the input is one label file.

  /// Moves to `masks` the pictures of each folder whose first few look like masks.
  void find_masks_by_content();

 private:
  SetFolder& enter(const SetFolder* parent, const fs::path& path, const std::string& name);
  void search(SetFolder& folder, int depth);
  void search_around(const fs::path& scope);

  std::deque<SetFolder> folders_;
  std::unordered_set<std::string> visited_;
};

}  // namespace hairline
