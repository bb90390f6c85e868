#include "camera/scale.h"

#include <opencv2/core.hpp>

namespace hairline {
namespace {

std::optional<cv::Matx22d> stretch(const Camera& camera, const cv::Matx33d& surface_from_ray, cv::Point2d pixel) {
  constexpr double kMaxForeshortening = 6;  // About 80 degrees off square.
  const cv::Point2d ray = camera.ray_from_pixel(pixel);
  // Lens models fold back on themselves beyond the area that they were fitted on.
  if (const double miss = cv::norm(camera.pixel_from_ray(ray) - pixel); std::isnan(miss) || miss > 0.01)
    return std::nullopt;
  const auto here = apply(surface_from_ray, ray);
  const auto right = apply(surface_from_ray, camera.ray_from_pixel(pixel + cv::Point2d(1, 0)));
  const auto below = apply(surface_from_ray, camera.ray_from_pixel(pixel + cv::Point2d(0, 1)));
  if (!here || !right || !below) return std::nullopt;
  const cv::Matx22d result(right->x - here->x, below->x - here->x, right->y - here->y, below->y - here->y);
  const auto [longest, shortest] = extremes(result);
  return longest < kMaxForeshortening * shortest ? std::optional(result) : std::nullopt;
}

}  // namespace

std::optional<cv::Matx22d> Scale::stretch_at(cv::Point2d pixel) const {
  return stretch(camera, surface_from_ray, pixel);
}

std::optional<double> Scale::mm_per_px(cv::Point2d pixel) const {
  const auto local = stretch_at(pixel);
  return local ? std::optional(std::sqrt(std::abs(cv::determinant(*local)))) : std::nullopt;
}

std::optional<cv::Point2d> Scale::surface_at(cv::Point2d pixel) const {
  return apply(surface_from_ray, camera.ray_from_pixel(pixel));
}

cv::Vec3d Scale::normal() const {
  return cv::normalize(cv::Vec3d(surface_from_ray(2, 0), surface_from_ray(2, 1), surface_from_ray(2, 2)));
}

double Scale::error_at(cv::Point2d pixel) const {
  const auto nominal = stretch_at(pixel);
  double variance = error * error;
  for (const cv::Matx33d& alternative : alternatives) {
    const auto other = stretch(camera, alternative, pixel);
    if (!nominal || !other) return 1;
    const auto [longest, shortest] = extremes(*other * nominal->inv());
    variance += std::pow(std::max(longest - 1, 1 - shortest), 2);
  }
  return std::sqrt(variance);
}

std::optional<cv::Vec3d> Scale::point_in_camera(cv::Point2d pixel) const {
  const auto on_surface = surface_at(pixel);
  if (!knows_range || !on_surface) return std::nullopt;
  return surface_from_ray.inv() * cv::Vec3d(on_surface->x, on_surface->y, 1);
}

Extremes extremes(const cv::Matx22d& stretch) {
  const cv::Matx22d& m = stretch;
  const double conformal = std::hypot(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)) / 2;
  const double shear = std::hypot(m(0, 0) - m(1, 1), m(1, 0) + m(0, 1)) / 2;
  return {.longest = conformal + shear, .shortest = std::abs(conformal - shear)};
}

Scale levelled(Scale scale) {
  const cv::Matx22d centre = scale.stretch_at(scale.camera.centre).value_or(cv::Matx22d::eye());
  const cv::Matx33d turn = frame_rotation(0, 0, std::atan2(centre(1, 0), centre(0, 0)));
  scale.surface_from_ray = turn * scale.surface_from_ray;
  for (cv::Matx33d& alternative : scale.alternatives) alternative = turn * alternative;
  return scale;
}

double mm_across(const cv::Matx22d& stretch, cv::Point2d along) {
  return std::abs(cv::determinant(stretch)) / cv::norm(stretch * cv::Vec2d(along));
}

}  // namespace hairline
