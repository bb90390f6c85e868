#pragma once

#include "camera/camera.h"
#include "core/error.h"

namespace hairline {

/// A camera as calibrated, for pictures as stored, with what tells its photos from another camera's.
struct Calibration {
  Camera camera;
  std::string model;  ///< Empty where unknown, as `focal_mm` is 0.
  double focal_mm = 0;
  double digital_zoom = 1;
  double rms_px = 0;
};

/// Reads OpenCV's YAML, or the same keys as other tools write them.
Calibration read_calibration(const fs::path& file);

void write_calibration(const fs::path& file, const Calibration& calibration);

}  // namespace hairline
