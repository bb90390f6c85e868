#pragma once

#include <algorithm>

#include "core/settings.h"
#include "train/schedule.h"

/// What the recipes of dense and box models read and write alike.
namespace hairline {

struct RecipeFile {
  /// Relative paths start from `data`, or from the file's folder where that is empty.
  RecipeFile(const fs::path& file, const fs::path& data)
      : path(file), base(data.empty() ? file.parent_path() : data), root(Setting::load(file)) {}

  /// A file or folder that must exist.
  [[nodiscard]] fs::path read_path(const Setting& setting) const {
    std::string text = setting.text();
    std::ranges::replace(text, '\\', '/');
    fs::path found = fs::weakly_canonical(fs::absolute(base / text));
    if (!fs::exists(found)) setting.fail(std::format("{} does not exist; see --data", found.string()));
    return found;
  }

  /// The weights to start from: `default`, or a path.
  [[nodiscard]] fs::path read_start(const Setting& setting) const {
    return setting.text() == "default" ? "default" : read_path(setting);
  }

  fs::path path;
  fs::path base;
  Setting root;
};

inline constexpr double kLeastWidth = 0.01;
inline constexpr double kMostWidth = 4;

inline LearningRates read_rates(const Setting& stage, double usual) {
  const double highest = stage.has("learning-rate") ? stage["learning-rate"].number(1e-9, 1) : usual;
  return {highest, stage.has("final-learning-rate") ? stage["final-learning-rate"].number(0, 1) : highest / 100};
}

/// The shortest text that reads back as the same number.
std::string exact(auto number) { return std::format("{}", number); }

}  // namespace hairline
