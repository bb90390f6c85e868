#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

/// Trimmed and on one line, as a list of classes needs it.
std::string class_name_of(std::string_view text);

/// Whether tools use this name for what is not an object, as in `_background_` and `__ignore__`.
bool is_background(std::string_view name);

/// Whether a file is, by its name, a list of classes and not a photo's labels.
bool is_class_list(const fs::path& file);

/// The names, in order, in a folder's `data.yaml` or its like, or else in its `classes.txt`. Empty where it has
/// neither.
std::vector<std::string> read_class_list(const std::vector<fs::path>& files_of_folder);

/// The classes of a whole set. Names that differ only in letter case are one class.
class ClassNames {
 public:
  /// Classes that are `listed` keep the order in which they come. The others follow, by the alphabet.
  /// The background is none.
  void add(const std::string& name, bool listed);
  /// Ends the adding.
  std::vector<std::string> settle();
  [[nodiscard]] int label(const std::string& name) const;

 private:
  struct Known {
    std::string name;
    size_t rank;
  };
  std::map<std::string, Known> known_;
  size_t listed_ = 0;
};

}  // namespace hairline
