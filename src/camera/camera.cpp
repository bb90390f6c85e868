#include "camera/camera.h"

#include <opencv2/core.hpp>

#include "core/units.h"

namespace hairline {
namespace {

cv::Point2d middle(cv::Size size) { return {(size.width - 1) / 2., (size.height - 1) / 2.}; }

/// The radial factor and the tangential shift that distortion applies to a ray.
std::pair<double, cv::Point2d> bend(const cv::Vec<double, 8>& d, cv::Point2d ray) {
  const double r2 = ray.dot(ray);
  const double xy = 2 * ray.x * ray.y;
  return {(1 + r2 * (d[0] + r2 * (d[1] + r2 * d[4]))) / (1 + r2 * (d[5] + r2 * (d[6] + r2 * d[7]))),
          {d[2] * xy + d[3] * (r2 + 2 * ray.x * ray.x), d[3] * xy + d[2] * (r2 + 2 * ray.y * ray.y)}};
}

std::optional<cv::Point2d> project(cv::Vec3d point) {
  if (point[2] <= 0) return std::nullopt;
  return cv::Point2d(point[0], point[1]) / point[2];
}

}  // namespace

Camera Camera::ideal(cv::Size size, double focal_px, double focal_error, std::string source) {
  return {.size = size,
          .focal = {focal_px, focal_px},
          .centre = middle(size),
          .focal_error = focal_error,
          .source = std::move(source)};
}

cv::Point2d Camera::pixel_from_ray(cv::Point2d ray) const {
  const auto [radial, shift] = bend(distortion, ray);
  const cv::Point2d bent = ray * radial + shift;
  return {centre.x + focal.x * bent.x, centre.y + focal.y * bent.y};
}

cv::Point2d Camera::ray_from_pixel(cv::Point2d pixel) const {
  const cv::Point2d bent((pixel.x - centre.x) / focal.x, (pixel.y - centre.y) / focal.y);
  cv::Point2d ray = bent;
  for (int round = 0; round < 200; ++round) {
    const auto [radial, shift] = bend(distortion, ray);
    const cv::Point2d change = (bent - shift) / radial - ray;
    ray += change;
    if (change.dot(change) < 1e-20) break;
  }
  return ray;
}

Camera Camera::rescaled(double factor, cv::Size new_size) const {
  Camera result = *this;
  result.size = new_size;
  result.focal *= factor;
  result.centre = middle(new_size) + (centre - middle(size)) * factor;
  return result;
}

Camera Camera::upright(Orientation orientation) const {
  Camera result = *this;
  result.size = orientation.turned(size);
  if (orientation.transposed) {
    std::swap(result.focal.x, result.focal.y);
    std::swap(result.centre.x, result.centre.y);
    std::swap(result.distortion[2], result.distortion[3]);
  }
  if (orientation.mirrored_x) {
    result.centre.x = result.size.width - 1 - result.centre.x;
    result.distortion[3] *= -1;
  }
  if (orientation.mirrored_y) {
    result.centre.y = result.size.height - 1 - result.centre.y;
    result.distortion[2] *= -1;
  }
  return result;
}

cv::Matx33d Pose::ray_from_plane() const {
  cv::Matx33d homography = rotation;
  for (int row = 0; row < 3; ++row) homography(row, 2) = translation[row];
  return homography;
}

Pose Pose::upright(Orientation orientation) const {
  const cv::Matx33d turn =
      cv::Matx33d::diag({orientation.mirrored_x ? -1. : 1., orientation.mirrored_y ? -1. : 1., 1}) *
      (orientation.transposed ? cv::Matx33d(0, 1, 0, 1, 0, 0, 0, 0, 1) : cv::Matx33d::eye());
  return {.rotation = turn * rotation, .translation = turn * translation};
}

cv::Matx33d frame_rotation(double x, double y, double z) {
  using std::cos;
  using std::sin;
  return cv::Matx33d(1, 0, 0, 0, cos(x), sin(x), 0, -sin(x), cos(x)) *
         cv::Matx33d(cos(y), 0, -sin(y), 0, 1, 0, sin(y), 0, cos(y)) *
         cv::Matx33d(cos(z), sin(z), 0, -sin(z), cos(z), 0, 0, 0, 1);
}

Pose facing_plane(double distance, double tilt_up_deg, double tilt_right_deg) {
  return {.rotation = frame_rotation(radians(tilt_up_deg), radians(tilt_right_deg), 0),
          .translation = {0, 0, distance}};
}

std::optional<cv::Point2d> pixel_from_world(const Camera& camera, const Pose& pose, cv::Vec3d point) {
  const auto ray = project(pose.rotation * point + pose.translation);
  return ray ? std::optional(camera.pixel_from_ray(*ray)) : std::nullopt;
}

std::optional<cv::Point2d> apply(const cv::Matx33d& homography, cv::Point2d point) {
  return project(homography * cv::Vec3d(point.x, point.y, 1));
}

}  // namespace hairline
