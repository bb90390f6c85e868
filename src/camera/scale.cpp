#include "camera/scale.h"

#include <opencv2/core.hpp>

namespace hairline {
namespace {

/// The longest and shortest that a unit step becomes.
std::pair<double, double> extremes(const cv::Matx22d& m) {
  const double conformal = std::hypot(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)) / 2;
  const double shear = std::hypot(m(0, 0) - m(1, 1), m(1, 0) + m(0, 1)) / 2;
  return {conformal + shear, std::abs(conformal - shear)};
}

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

std::optional<double> Scale::coarsest_mm_per_px() const {
  std::optional<double> coarsest;
  for (const double y : {1. / 6, 0.5, 5. / 6}) {
    for (const double x : {1. / 6, 0.5, 5. / 6}) {
      const auto local = stretch_at({x * camera.size.width, y * camera.size.height});
      if (local) coarsest = std::max(coarsest.value_or(0), extremes(*local).first);
    }
  }
  return coarsest;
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
  const auto on_surface = apply(surface_from_ray, camera.ray_from_pixel(pixel));
  if (!knows_range || !on_surface) return std::nullopt;
  return surface_from_ray.inv() * cv::Vec3d(on_surface->x, on_surface->y, 1);
}

double mm_across(const cv::Matx22d& stretch, cv::Point2d along) {
  return std::abs(cv::determinant(stretch)) / cv::norm(stretch * cv::Vec2d(along));
}

}  // namespace hairline
