#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "runtime/model.h"
#include "train/schedule.h"

namespace hairline {

struct RecipeFile;

enum class SourceKind : uint8_t {
  kLabelled,   ///< Photos with masks or YOLO polygons.
  kCrackFree,  ///< Photos with no crack.
  kCracked,    ///< Photos with a crack somewhere, which the model being trained outlines before each stage.
  kRendered,   ///< Cracks and look-alikes drawn on other sources, or on made-up concrete.
};

struct Source {
  std::string name;
  SourceKind kind = SourceKind::kRendered;
  fs::path path;
  float zoom_low = 0.7F;
  float zoom_high = 1.3F;
  std::vector<size_t> backgrounds;   ///< Rendered only, as positions in the recipe's sources.
  std::vector<size_t> surroundings;  ///< What shows past a structure's edge.
  std::vector<size_t> cuttings;      ///< Labelled sources whose cracks are laid on the backgrounds.
};

struct Stage {
  int steps = 0;
  int batch = 16;
  int crop = 192;
  LearningRates rates;
  bool mine = false;        ///< Draw more often the crack-free photos that the model still gets wrong.
  std::vector<double> mix;  ///< The weight of each source.
};

/// Everything that decides what a training run learns. docs/training.md lists the keys.
struct Recipe {
  std::string architecture = "dense";
  double width = 1;
  fs::path from;  ///< For `transfer_from_run`. Empty to start from scratch.
  int seed = 1;
  double weight_decay = 0.02;
  Thresholds thresholds;
  std::string credit;
  fs::path validation;
  std::vector<Source> sources;
  std::vector<Stage> stages;

  [[nodiscard]] int total_steps() const;
};

Recipe load_recipe(const RecipeFile& file);

/// A recipe file with every default filled in and every path absolute.
std::string to_yaml(const Recipe& recipe);

}  // namespace hairline
