#pragma once

#include "camera/camera.h"

namespace hairline {

/// How a photo's pixels map to millimetres on a flat surface.
struct Scale {
  std::string source;  ///< `marker`, `known-length`, `gsd`, `laser` or `distance`.
  Camera camera;
  cv::Matx33d surface_from_ray;
  double error = 0;  ///< Half the 95 % interval of any length, as a share.
  /// The mapping as it would be with each of its inputs at the end of its interval. Their effect varies over the photo.
  std::vector<cv::Matx33d> alternatives;
  bool knows_range = false;  ///< Whether the camera's distance is known, and with it positions in space.

  /// The millimetres on the surface that a pixel's step right and down become, as columns. Empty where the surface is
  /// seen too obliquely to measure on, or not at all.
  [[nodiscard]] std::optional<cv::Matx22d> stretch_at(cv::Point2d pixel) const;
  /// The side of a square with a pixel's area.
  [[nodiscard]] std::optional<double> mm_per_px(cv::Point2d pixel) const;
  /// The longest that a pixel gets, over nine points spread across the photo.
  [[nodiscard]] std::optional<double> coarsest_mm_per_px() const;
  /// `error` together with the alternatives' effect at a pixel.
  [[nodiscard]] double error_at(cv::Point2d pixel) const;
  /// Where the point that a pixel shows is in the camera's frame, in millimetres.
  [[nodiscard]] std::optional<cv::Vec3d> point_in_camera(cv::Point2d pixel) const;
};

/// The width on the surface of a line that is one pixel wide and runs in the unit direction `along`.
double mm_across(const cv::Matx22d& stretch, cv::Point2d along);

}  // namespace hairline
