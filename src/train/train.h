#pragma once

#include <optional>

#include "core/error.h"
#include "core/progress.h"
#include "train/hardware.h"

namespace hairline {

struct Recipe;
struct BoxRecipe;

struct TrainOptions {
  fs::path output;
  bool resume = false;
  /// A dense model's steps between checkpoints, each with a validation and a row of metrics. 0 stands for a tenth of
  /// the run, from 100 to 1,000.
  int checkpoint_every = 0;
  Hardware hardware;
};

struct TrainSummary {
  fs::path model;  ///< What to give as --model.
  std::string score_name;
  std::optional<double> f32_score;  ///< On the recipe's validation set, where it has one.
  std::optional<double> int8_score;
};

/// Trains by `recipe`, and leaves model.int8.onnx, model.f32.onnx and weights.safetensors in the output folder.
TrainSummary train(const Recipe& recipe, const TrainOptions& options, const Progress& progress = no_progress);
TrainSummary train(const BoxRecipe& recipe, const TrainOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
