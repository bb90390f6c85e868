#pragma once

#include <opencv2/core/matx.hpp>

#include "media/metadata.h"

/// Offsets take the WGS 84 ellipsoid as flat around their origin, which is good to a centimetre within 300 m.
namespace hairline {

GeoPosition displaced(const GeoPosition& origin, cv::Vec3d north_east_down_m);
cv::Vec3d offset_between(const GeoPosition& origin, const GeoPosition& other);

/// Where a point lies that is `point_m` from a camera, in the camera's frame.
GeoPosition locate(const GeoPosition& camera, const Attitude& attitude, cv::Vec3d point_m);

/// Ties a reconstruction's frame to the earth.
struct Georeference {
  GeoPosition origin;
  double metres_per_unit = 1;
  cv::Matx33d rotation;
  cv::Vec3d translation;
  double worst_miss_m = 0;  ///< Between a fitted camera and its recorded position.
  double spread_m = 0;      ///< Of the cameras about their middle.
  bool oriented = false;    ///< False where the cameras are nearly in one line, about which the frame could turn.

  [[nodiscard]] GeoPosition position_of(cv::Vec3d point) const;
};

/// The similarity that best takes camera `centres` to their recorded `positions`; empty for fewer than three.
std::optional<Georeference> fit_georeference(const std::vector<cv::Vec3d>& centres,
                                             const std::vector<GeoPosition>& positions);

}  // namespace hairline
