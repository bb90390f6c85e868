#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hairline {

struct GeoPosition {
  double latitude;
  double longitude;
  std::optional<double> altitude_m;  ///< On whatever datum the camera uses.
};

/// Nothing for a position that is off the globe, or the 0, 0 that receivers write before they have a fix.
std::optional<GeoPosition> checked_position(const GeoPosition& position);

/// Where a camera points, in world angles: north-east-down, yaw then pitch then roll. Pitch 0 is level, -90 is down.
struct Attitude {
  double yaw_deg;
  double pitch_deg;
  double roll_deg;
};

/// What a photo's EXIF and XMP say. Sizes and lens data refer to the full-size picture as stored, before rotation.
struct Metadata {
  std::string make;
  std::string model;
  std::string taken;
  int orientation = 1;
  cv::Size recorded_size;  ///< Empty where unknown. Editors leave it stale when they resize.
  std::optional<double> focal_mm;
  std::optional<double> focal_35mm;
  std::optional<double> sensor_px_per_mm;
  double digital_zoom = 1;
  std::optional<double> maker_focal_px;  ///< From the maker's XMP; for DJI, a design value.
  std::vector<double> dewarp;            ///< DJI's fx, fy, cx, cy (from the centre), k1, k2, p1, p2, k3; or empty.
  bool dewarped = false;
  bool thermal = false;
  std::optional<GeoPosition> position;
  bool rtk = false;  ///< Whether the position has a fixed RTK solution, good to centimetres.
  std::optional<Attitude> attitude;
  std::optional<double> laser_range_m;
};

Metadata read_metadata(std::string_view file_bytes);

}  // namespace hairline
