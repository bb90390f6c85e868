#pragma once

#include "camera/camera.h"

namespace hairline {

/// Two pixels whose distance on the surface is known.
struct Ruler {
  cv::Point2d from;
  cv::Point2d to;
  double mm;
};

/// How a photo's pixels map to millimetres on a flat surface.
struct Scale {
  std::string source;  ///< `marker`, `known-length`, `gsd`, `laser` or `distance`.
  Camera camera;
  cv::Matx33d surface_from_ray;
  double error = 0;  ///< Half the 95 % interval of any length, as a share.
  /// The mapping as it would be with each of its inputs at the end of its interval. Their effect varies over the photo.
  std::vector<cv::Matx33d> alternatives;
  std::optional<Ruler> ruler;  ///< What the scale was read from, unless that was a range.
  bool knows_range = false;    ///< Whether the camera's distance is known, and with it positions in space.

  [[nodiscard]] std::optional<cv::Point2d> surface_at(cv::Point2d pixel) const;
  /// The surface's unit normal in the camera's frame, pointing away from the camera.
  [[nodiscard]] cv::Vec3d normal() const;
  /// The millimetres on the surface that a pixel's step right and down become, as columns. Empty where the surface is
  /// seen too obliquely to measure on, or not at all.
  [[nodiscard]] std::optional<cv::Matx22d> stretch_at(cv::Point2d pixel) const;
  /// The side of a square with a pixel's area.
  [[nodiscard]] std::optional<double> mm_per_px(cv::Point2d pixel) const;
  /// `error` together with the alternatives' effect at a pixel.
  [[nodiscard]] double error_at(cv::Point2d pixel) const;
  /// Where the point that a pixel shows is in the camera's frame, in millimetres.
  [[nodiscard]] std::optional<cv::Vec3d> point_in_camera(cv::Point2d pixel) const;
};

/// What a unit step becomes at most and at least.
struct Extremes {
  double longest;
  double shortest;
};
Extremes extremes(const cv::Matx22d& stretch);

/// The scale turned about its origin so that the photo's horizontal, at its centre, runs along the surface's x axis.
Scale levelled(Scale scale);

/// The width on the surface of a line that is one pixel wide and runs in the unit direction `along`.
double mm_across(const cv::Matx22d& stretch, cv::Point2d along);

}  // namespace hairline
