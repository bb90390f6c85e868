#pragma once

#include "core/error.h"
#include "graph/weights.h"

namespace hairline {

/// What a run keeps for `--resume`, beside the averaged weights.
struct TrainingState {
  int step = 0;
  graph::Weights live;
  graph::Weights first_moments;
  graph::Weights second_moments;
  graph::Weights teacher;  ///< The averaged weights at the start of the stage, which label and mine for it.
  std::string metrics;     ///< The rows of metrics.csv so far.
};

/// A safetensors file. A finished run's has the averaged weights alone.
struct Checkpoint {
  static constexpr int kFormatVersion = 1;

  std::string architecture;
  std::string credit;
  graph::Weights weights;
  TrainingState state;
};

std::string to_bytes(const Checkpoint& checkpoint);

/// `source` is a file, or `default` for the built-in model's weights.
Checkpoint load_checkpoint(const fs::path& source);

}  // namespace hairline
