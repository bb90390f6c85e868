#pragma once

#include <functional>

#include "camera/scale.h"

namespace hairline {

/// What one pixel of a photo shows.
struct Spot {
  cv::Vec3d point;            ///< A flat surface has x to the right, y down and z = 0.
  cv::Matx22d stretch;        ///< What a pixel's step right and down become along the surface, as columns.
  double off_square_deg = 0;  ///< Between the camera's axis and the surface's normal.
  double slack = 0;           ///< How far `point` may be from where another photo puts it.
};

/// The concrete that a photo shows, of any shape, in millimetres or in a unit whose size is unknown.
struct Surface {
  std::function<std::optional<Spot>(cv::Point2d pixel)> at;
  std::function<double(cv::Point2d pixel)> error_at;  ///< Half the 95 % interval of a length there, as a share.
  std::string scale_source;                           ///< Empty where the unit is not the millimetre.

  [[nodiscard]] bool metric() const { return !scale_source.empty(); }
};

Surface flat_surface(const Scale& scale, double slack_px = 0);

/// The photo itself, in pixels.
Surface pixel_surface();

/// The longest that a pixel gets, over nine points spread across the photo.
std::optional<double> coarsest_pixel(const Surface& surface, cv::Size photo);

/// The unit's size in millimetres by one photo's `own` scale, where `surface` is in an unknown unit.
std::optional<double> mm_per_unit(const Scale& own, const Surface& surface);

}  // namespace hairline
