#pragma once

#include "core/progress.h"
#include "runtime/model.h"

namespace hairline {

struct StageTime {
  std::string name;
  double milliseconds;
};

struct BenchResult {
  double megapixels = 0;
  std::vector<StageTime> stages;  ///< Of one photo on one core.
  double detect_ms = 0;           ///< From a file's bytes to its cracks, for each photo with every core busy.
};

/// Times what is done to each of the `photos`, or to a simulated one of 12 megapixels where none is given. Each figure
/// is the best of three for a photo, and the mean over the photos.
BenchResult bench(const Model& model, const std::vector<fs::path>& photos, const Progress& progress = no_progress);

}  // namespace hairline
