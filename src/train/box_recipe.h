#pragma once

#include "core/error.h"
#include "runtime/model.h"
#include "train/optimiser.h"
#include "train/schedule.h"
#include "zoo/architectures.h"

namespace hairline {

struct RecipeFile;

enum class BoxLoss : uint8_t { kCiou, kEiou, kFocalEiou };

struct LossSettings {
  BoxLoss box = BoxLoss::kCiou;
  double focal_gamma = 0;       ///< Above 0, objectness and class use the focal loss.
  double label_smoothing = 0;   ///< Class targets are half of this away from 0 and 1.
  double no_object_weight = 1;  ///< Of the objectness of anchors that hold no object.
  bool iou_objectness = false;  ///< Objectness learns the box's IoU rather than 1, as it always does in YOLOv7.
};

struct Augmentation {
  bool flips = true;       ///< Mirrorings and quarter turns.
  double rotation = 0;     ///< Half the photos are turned by up to this many degrees.
  double colour = 1;       ///< The strength of changes to exposure, contrast, tint and saturation.
  double zoom = 0.2;       ///< Photos are scaled by up to 1 + this, or its inverse, and shifted.
  double mosaic = 0;       ///< The share of inputs made of four photos.
  double multi_scale = 0;  ///< Each batch's side is within this share of the input size.
};

struct BoxStage {
  int epochs = 0;
  int batch = 8;
  LearningRates rates;
  bool frozen = false;
};

enum class AnchorSource : uint8_t { kKMeans, kCoco, kGiven };

/// Everything that decides what a box model learns. docs/box-models.md lists the keys.
struct BoxRecipe {
  std::string name;  ///< The variant's, or else the file's.
  Design design;     ///< Its classes come from the labels.
  BoxSettings boxes;
  AnchorSource anchors = AnchorSource::kKMeans;
  int seed = 1;
  std::string credit;
  fs::path train;
  fs::path validation;
  std::string pretrained;  ///< For `transfer_from_timm`.
  fs::path from;           ///< For `transfer_from_run`.
  LossSettings loss;
  Optimiser optimiser{.max_gradient = 10};
  Augmentation augment;
  int validate_every = 1;  ///< Epochs between checkpoints, each with a validation.
  int patience = 0;  ///< Stop once the last stage has gone this many epochs without a better validation. 0 never does.
  std::vector<BoxStage> stages;

  /// Shares `epochs` among the stages, in the proportions that they have.
  void set_epochs(int epochs);
};

/// Whether a recipe file names a box model's architecture.
bool is_box_recipe(const RecipeFile& file);

/// The file's own recipe, and then each of its variants.
std::vector<BoxRecipe> load_box_recipes(const RecipeFile& file);

/// The file's own recipe, or the `variant` of that name.
BoxRecipe load_box_recipe(const RecipeFile& file, const std::string& variant);

/// A recipe file with every default filled in and every path absolute.
std::string to_yaml(const BoxRecipe& recipe);

}  // namespace hairline
