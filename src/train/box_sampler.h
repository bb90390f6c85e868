#pragma once

#include "core/progress.h"
#include "labels/labelled_set.h"
#include "train/box_recipe.h"

namespace hairline {

/// A training photo, held in memory no larger than the network will see it.
struct BoxExample {
  cv::Mat3b photo;
  std::vector<Shape> shapes;
  int original_px = 0;  ///< The file's longer side.
};

std::vector<BoxExample> load_box_examples(const LabelledSet& set, const BoxRecipe& recipe, const Progress& progress);

/// The size of each labelled box once its photo's longer side is `input_px`.
std::vector<cv::Size2f> box_sizes(const std::vector<BoxExample>& examples, int input_px);

/// Square inputs stacked one below the other, and the boxes in each.
struct BoxBatch {
  cv::Mat3b photos;
  std::vector<std::vector<Box>> boxes;
};

/// Batch `index` of an `epoch`, which shows each example once; the last is filled from the start. It depends on these
/// arguments alone. Boxes are drawn around the moved outlines, so they stay tight where the labels are polygons.
BoxBatch draw_batch(const BoxRecipe& recipe, const std::vector<BoxExample>& examples, int epoch, int index, int size);

}  // namespace hairline
