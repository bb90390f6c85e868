#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "core/progress.h"

namespace hairline {

struct DetectOptions {
  std::vector<fs::path> inputs;
  fs::path output;
  std::string model = "default";
  bool overlays = false;
  bool masks = false;
};

struct DetectSummary {
  size_t photos = 0;
  size_t cracks = 0;
  std::vector<std::string> unreadable;  ///< For each such photo, its path and the cause.
};

/// Writes detections.json, and the pictures asked for, to the output folder.
DetectSummary detect(const DetectOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
