#pragma once

#include <map>

#include "synth/wall.h"

namespace hairline {

/// What a camera does to the light, in the order that it does it.
struct Optics {
  float exposure = 1;
  cv::Vec3f tint = cv::Vec3f::all(1);  ///< Of the light, in blue, green and red.
  float blur_px = 0.6F;                ///< The deviation of the lens's blur, on top of the pixel's own area.
  float noise = 0.012F;                ///< The deviation of shot noise at mid grey, as a share of the light.
  /// A camera's JPEG has an S-shaped tone curve and is sharpened. Without this, it has a plain gamma of 2.2, as a raw
  /// file developed flat does.
  bool finished = true;
};

struct Shot {
  cv::Mat3b photo;
  cv::Mat1b mask;                                ///< The true cracks, at least two pixels thick.
  std::map<size_t, std::vector<Stroke>> cracks;  ///< Those in view, by their place in the wall's list, in pixels.
};

Shot shoot(const Wall& wall, const Camera& camera, const Pose& pose, const Optics& optics, Random& random);

/// The pixel that shows a place on the wall, which may lie a little outside the photo. Empty where none does.
std::optional<cv::Point2d> pixel_from_wall(const Wall& wall, const Camera& camera, const Pose& pose,
                                           cv::Point2d on_wall);

/// The pose `distance_mm` from a point in space, with the tilts of `facing_plane` and a roll about its axis.
Pose aim_at(cv::Vec3d target_mm, double distance_mm, cv::Point2d tilt_deg = {}, double roll_deg = 0);

}  // namespace hairline
