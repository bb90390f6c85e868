#pragma once

#include "core/error.h"
#include "runtime/model.h"
#include "train/provenance.h"
#include "zoo/architectures.h"

namespace hairline {

/// A loss, a gradient or a weight is not finite.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// What a run keeps for `--resume`, beside the averaged weights.
struct TrainingState {
  int step = 0;
  graph::Weights live;
  graph::Weights first_moments;
  graph::Weights second_moments;
  graph::Weights teacher;  ///< The averaged weights at the start of the stage, which label and mine for it.
  graph::Weights best;     ///< The averaged weights that have validated best, in a box model's run.
  std::string metrics;     ///< The rows of metrics.csv so far.
};

/// A safetensors file. A finished run's has the averaged weights alone.
struct Checkpoint {
  static constexpr int kFormatVersion = 1;

  Design design;
  ModelInfo info;  ///< What its exported models will say of themselves.
  graph::Weights weights;
  Provenance provenance;
  TrainingState state;
};

inline constexpr const char* kWeightsFile = "weights.safetensors";  ///< Written last, so it marks a finished run.
inline constexpr const char* kCheckpointFile = "checkpoint.safetensors";

/// Whether every number in it is.
bool is_finite(const Checkpoint& checkpoint);

/// The description of a dense network.
ModelInfo dense_info(const std::string& architecture, const Thresholds& thresholds, const std::string& credit);

/// What a checkpoint and its exported models record, and the design that such a record describes.
ModelMetadata describe(const Design& design, const ModelInfo& info);
Design design_of(ModelMetadata metadata, const std::string& origin);

std::string to_bytes(const Checkpoint& checkpoint);

/// `source` is a file, a finished run's folder, or `default` for the built-in model's weights.
std::string checkpoint_bytes(const fs::path& source);
Checkpoint load_checkpoint(const fs::path& source);

}  // namespace hairline
