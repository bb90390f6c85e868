#pragma once

#include <opencv2/core/types.hpp>
#include <optional>

#include "core/error.h"
#include "core/progress.h"

namespace hairline {

struct SimulateOptions {
  fs::path output;
  cv::Size photos{3, 2};
  cv::Size pixels{2400, 1800};
  double gsd_mm = 0.1;  ///< At each photo's centre.
  double overlap = 0.5;
  std::string shape = "flat";  ///< Or `pier` or `girder`.
  double tilt_deg = 0;
  double jitter =
      0;  ///< At 1, each photo is off by about 3 degrees, 4 % in distance and position, and 15 % in exposure.
  bool poses = false;     ///< Whether to write colmap/ and opensfm/ too.
  double distortion = 0;  ///< OpenCV's k1.
  double blur_px = 0.6;
  bool plain_gamma = false;
  int cracks = 6;
  double min_width_mm = 0.1;
  double max_width_mm = 1.6;
  bool lime_filled = false;
  double marker_mm = 0;
  fs::path texture;  ///< Photos of sound concrete to cover the wall with; empty for made-up concrete.
  int seed = 1;
  /// Where given, the wall is flown again into later/, with this share of its cracks changed.
  std::optional<double> later;
  double later_gsd_mm = 0;  ///< 0 for a quarter more than `gsd_mm`.
};

/// Writes photos/ of a cracked wall, with masks/, truth.csv, truth.json and camera.yml beside them. Returns the
/// camera's distance in millimetres.
double simulate(const SimulateOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
