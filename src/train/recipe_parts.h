#pragma once

#include "core/settings.h"
#include "train/schedule.h"

/// What the recipes of dense and box models read and write alike.
namespace hairline {

/// A file or folder that must exist. A relative path starts from `base`.
inline fs::path read_path(const Setting& setting, const fs::path& base) {
  std::string text = setting.text();
  std::ranges::replace(text, '\\', '/');
  fs::path path = fs::weakly_canonical(fs::absolute(base / text));
  if (!fs::exists(path)) setting.fail(std::format("{} does not exist; see --data", path.string()));
  return path;
}

inline LearningRates read_rates(const Setting& stage, double usual) {
  const double highest = stage.has("learning-rate") ? stage["learning-rate"].number(1e-9, 1) : usual;
  return {highest, stage.has("final-learning-rate") ? stage["final-learning-rate"].number(0, 1) : highest / 100};
}

/// The shortest text that reads back as the same number.
std::string exact(auto number) { return std::format("{}", number); }

}  // namespace hairline
