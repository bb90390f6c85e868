#pragma once

#include <opencv2/core/matx.hpp>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

#include "media/orientation.h"

namespace hairline {

/// A pinhole camera with OpenCV's lens distortion. Its frame has x to the right, y down and z forward.
struct Camera {
  cv::Size size;
  cv::Point2d focal;  ///< In pixels.
  cv::Point2d centre;
  cv::Vec<double, 8> distortion;  ///< k1, k2, p1, p2, k3, k4, k5, k6.
  double focal_error = 0;         ///< Half its 95 % interval, as a share.
  std::string source;

  static Camera ideal(cv::Size size, double focal_px, double focal_error = 0, std::string source = {});

  /// For a photo whose focal length is unknown. It is right for a square view, and for any homography.
  static Camera stand_in(cv::Size size) { return ideal(size, std::max(size.width, size.height), 0.4); }

  /// A ray is the (x, y) at which it crosses z = 1.
  [[nodiscard]] cv::Point2d pixel_from_ray(cv::Point2d ray) const;
  [[nodiscard]] cv::Point2d ray_from_pixel(cv::Point2d pixel) const;
  [[nodiscard]] cv::Matx33d matrix() const { return {focal.x, 0, centre.x, 0, focal.y, centre.y, 0, 0, 1}; }

  /// The camera of a picture enlarged by `factor` and cut to `new_size` about its middle.
  [[nodiscard]] Camera rescaled(double factor, cv::Size new_size) const;
  /// The camera of the stored picture once it is turned upright.
  [[nodiscard]] Camera upright(Orientation orientation) const;
};

/// Where a camera is: `point_in_camera = rotation * point_in_world + translation`.
struct Pose {
  cv::Matx33d rotation = cv::Matx33d::eye();
  cv::Vec3d translation;

  /// For points of the world's plane z = 0.
  [[nodiscard]] cv::Matx33d ray_from_plane() const;
  [[nodiscard]] cv::Vec3d centre() const { return -(rotation.t() * translation); }
  /// The pose that goes with `Camera::upright`.
  [[nodiscard]] Pose upright(Orientation orientation) const;
};

/// `Rx(x) Ry(y) Rz(z)`, each a rotation of the frame by an angle in radians, as in Yang et al. (2024).
cv::Matx33d frame_rotation(double x, double y, double z);

/// A camera `distance` along its axis from the origin of the plane z = 0, which has x to the right and y down. Positive
/// tilts aim it up and to the right, so that the top and the right of the photo are further away.
Pose facing_plane(double distance, double tilt_up_deg, double tilt_right_deg);

/// Empty for a point behind the camera.
std::optional<cv::Point2d> pixel_from_world(const Camera& camera, const Pose& pose, cv::Vec3d point);

/// Empty where the homography gives a third coordinate that is not positive.
std::optional<cv::Point2d> apply(const cv::Matx33d& homography, cv::Point2d point);

}  // namespace hairline
