#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

/// A row of data/cameras.yaml.
struct KnownCamera {
  std::string name;
  std::string exif_model;
  double sensor_width_mm = 0;
  cv::Size pixels;
  double focal_mm = 0;
  std::optional<double> measured_focal_px;  ///< At `pixels` and `focal_mm`.
  std::optional<double> hover_minutes;      ///< Given for drones.
  double storage_gb = 0;

  [[nodiscard]] double focal_px() const {
    return measured_focal_px.value_or(focal_mm / sensor_width_mm * pixels.width);
  }
};

/// The built-in table, after the rows of `user_table` where that is not empty. A user's row replaces one of its name.
std::vector<KnownCamera> load_camera_table(const fs::path& user_table = {});

}  // namespace hairline
