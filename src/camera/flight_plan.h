#pragma once

#include "camera/camera_table.h"

namespace hairline {

struct FlightRequest {
  cv::Size2d surface_mm;
  std::optional<double> distance_mm;   ///< Worked out from `min_width_mm` where it is empty.
  std::optional<double> min_width_mm;  ///< The narrowest crack that must be seen.
  double min_width_px = 1;             ///< The narrowest that the detector finds.
  double overlap = 0.5;
  double shutter_s = 1. / 500;
};

/// Square-on photos of a flat surface, row by row, turning back at each row's end.
struct FlightPlan {
  KnownCamera drone;
  double distance_mm = 0;
  double mm_per_px = 0;
  double min_width_mm = 0;
  cv::Size2d footprint_mm;
  cv::Size grid;
  std::vector<cv::Point2d> waypoints_mm;  ///< Photo centres, to the right of and above the surface's lower left corner.
  double sharp_speed_m_s = 0;             ///< The fastest that smears a photo by no more than a pixel.
  double speed_m_s = 0;                   ///< That, or less where the camera could not keep up.
  double minutes = 0;
  int batteries = 0;
  double storage_gb = 0;
  std::vector<std::string> warnings;
};

FlightPlan plan_flight(const KnownCamera& drone, const FlightRequest& request);

}  // namespace hairline
