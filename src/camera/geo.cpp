#include "camera/geo.h"

#include <opencv2/calib3d.hpp>

#include "camera/camera.h"
#include "core/units.h"

namespace hairline {
namespace {

/// Metres in a degree northwards and eastwards.
cv::Vec2d degree_lengths(const GeoPosition& at) {
  constexpr double kEquatorRadius = 6378137;
  constexpr double kEccentricitySquared = 6.69437999014e-3;
  const double latitude = radians(at.latitude);
  const double flattening = 1 - kEccentricitySquared * std::pow(std::sin(latitude), 2);
  const double east_radius = kEquatorRadius / std::sqrt(flattening);
  return {radians(east_radius * (1 - kEccentricitySquared) / flattening), radians(east_radius * std::cos(latitude))};
}

}  // namespace

GeoPosition displaced(const GeoPosition& origin, cv::Vec3d north_east_down_m) {
  const cv::Vec2d degree = degree_lengths(origin);
  return {.latitude = origin.latitude + north_east_down_m[0] / degree[0],
          .longitude = std::remainder(origin.longitude + north_east_down_m[1] / degree[1], 360),
          .altitude_m = origin.altitude_m ? std::optional(*origin.altitude_m - north_east_down_m[2]) : std::nullopt};
}

cv::Vec3d offset_between(const GeoPosition& origin, const GeoPosition& other) {
  const cv::Vec2d degree = degree_lengths(origin);
  return {(other.latitude - origin.latitude) * degree[0],
          std::remainder(other.longitude - origin.longitude, 360) * degree[1],
          origin.altitude_m && other.altitude_m ? *origin.altitude_m - *other.altitude_m : 0};
}

GeoPosition locate(const GeoPosition& camera, const Attitude& attitude, cv::Vec3d point_m) {
  const cv::Matx33d body_from_world =
      frame_rotation(radians(attitude.roll_deg), radians(attitude.pitch_deg), radians(attitude.yaw_deg));
  return displaced(camera, body_from_world.t() * cv::Vec3d(point_m[2], point_m[0], point_m[1]));
}

GeoPosition Georeference::position_of(cv::Vec3d point) const {
  return displaced(origin, metres_per_unit * (rotation * point) + translation);
}

std::optional<Georeference> fit_georeference(const std::vector<cv::Vec3d>& centres,
                                             const std::vector<GeoPosition>& positions) {
  if (centres.size() < 3) return std::nullopt;
  // Umeyama's solution.
  const auto count = static_cast<double>(centres.size());
  Georeference fit{.origin = positions[0]};
  std::vector<cv::Vec3d> targets;
  cv::Vec3d centre_mean;
  cv::Vec3d target_mean;
  for (size_t i = 0; i < centres.size(); ++i) {
    centre_mean += centres[i] / count;
    target_mean += targets.emplace_back(offset_between(fit.origin, positions[i])) / count;
  }
  cv::Matx33d covariance;
  double variance = 0;
  for (size_t i = 0; i < centres.size(); ++i) {
    covariance += (targets[i] - target_mean) * (centres[i] - centre_mean).t() * (1 / count);
    variance += cv::norm(centres[i] - centre_mean, cv::NORM_L2SQR) / count;
  }
  cv::Vec3d singular;
  cv::Matx33d u;
  cv::Matx33d vt;
  cv::SVD::compute(covariance, singular, u, vt);
  if (singular[0] <= 0) return std::nullopt;
  const cv::Vec3d signs(1, 1, cv::determinant(u * vt) < 0 ? -1 : 1);
  fit.rotation = u * cv::Matx33d::diag(signs) * vt;
  fit.metres_per_unit = singular.dot(signs) / variance;
  fit.translation = target_mean - fit.metres_per_unit * (fit.rotation * centre_mean);
  fit.spread_m = fit.metres_per_unit * std::sqrt(variance);
  for (size_t i = 0; i < centres.size(); ++i) {
    fit.worst_miss_m = std::max(fit.worst_miss_m, cv::norm(offset_between(positions[i], fit.position_of(centres[i]))));
  }
  fit.oriented = std::sqrt(singular[1] * fit.metres_per_unit) > std::max(0.02 * fit.spread_m, fit.worst_miss_m);
  return fit;
}

}  // namespace hairline
