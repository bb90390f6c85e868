#pragma once

#include "camera/camera.h"
#include "synth/wall.h"

namespace hairline {

/// What a camera does to the light, in the order that it does it.
struct Optics {
  float blur_px = 0.6F;  ///< The deviation of the lens's blur, on top of the pixel's own area.
  float noise = 0.012F;  ///< The deviation of shot noise at mid grey, as a share of the light.
  /// A camera's JPEG has an S-shaped tone curve and is sharpened. Without this, it has a plain gamma of 2.2, as a raw
  /// file developed flat does.
  bool finished = true;
};

struct Shot {
  cv::Mat3b photo;
  cv::Mat1b mask;  ///< The true cracks, at least two pixels thick.
};

/// A crack as it lies in a photo, in pixels.
std::vector<Stroke> project(const WallCrack& crack, const Camera& camera, const Pose& pose);

/// Photographs a wall, which is the plane z = 0 of the pose's world, in millimetres.
Shot shoot(const Wall& wall, const Camera& camera, const Pose& pose, const Optics& optics, Random& random);

/// The pose `distance_mm` from the point `target_mm` of a wall, with the tilts of `facing_plane`.
Pose aim_at(cv::Point2d target_mm, double distance_mm, cv::Point2d tilt_deg);

}  // namespace hairline
