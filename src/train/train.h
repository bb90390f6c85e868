#pragma once

#include <optional>

#include "core/progress.h"
#include "train/learner.h"
#include "train/recipe.h"

namespace hairline {

struct TrainOptions {
  fs::path output;
  fs::path from;  ///< Weights to start from: a safetensors file or `default`. Empty to start from scratch.
  bool resume = false;
  int checkpoint_every = 1000;  ///< Steps between checkpoints, each with a validation and a row of metrics.
  Hardware hardware;
};

struct TrainSummary {
  std::optional<double> f32_centreline_iou;  ///< On the recipe's validation set, where it has one.
  std::optional<double> int8_centreline_iou;
};

/// Trains by `recipe`, and leaves model.int8.onnx, model.f32.onnx and weights.safetensors in the output folder.
TrainSummary train(const Recipe& recipe, const TrainOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
