#pragma once

#include <opencv2/core/mat.hpp>

#include "core/progress.h"
#include "labels/labelled_set.h"
#include "train/recipe.h"

namespace hairline {

/// A training photo, held in memory.
struct Example {
  cv::Mat3b photo;
  cv::Mat1b mask;                   ///< 255 on cracks, 128 where unsure. Empty for a crack-free photo.
  std::vector<cv::Point> hotspots;  ///< Where most crops are centred: on cracks, or on the model's mistakes.
  double weight = 1;                ///< How often it is drawn, against the others of its source.
};

using Examples = std::vector<Example>;

/// A source's files. Only a labelled one's have labels.
LabelledSet list_examples(SourceKind kind, const fs::path& folder);

Examples load_examples(SourceKind kind, const fs::path& folder, const Progress& progress);

/// Outlines the cracks in photos known to hold one. Those in which `model` sees none get a weight of 0.
void label_with_model(Examples& cracked, const Model& model, const Progress& progress);

/// Weights crack-free photos by how much crack `model` sees in them.
void mine_mistakes(Examples& crack_free, const Model& model, const Progress& progress);

}  // namespace hairline
