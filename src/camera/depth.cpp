#include "camera/depth.h"

#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/statistics.h"
#include "core/units.h"

namespace hairline {
namespace {

/// A point as the camera has it. A plane is then linear: inverse depth = a x + b y + c.
struct Seen {
  cv::Point2f ray;
  float inverse_depth;
};

/// Drops the points that lie well behind others in their part of the frame, as those on a pier's far side do.
void drop_hidden(std::vector<Seen>& seen, cv::Rect2d frame) {
  constexpr int kCells = 24;
  const auto cell_of = [&](const Seen& point) {
    const cv::Point cell(cvFloor((point.ray.x - frame.x) / frame.width * kCells),
                         cvFloor((point.ray.y - frame.y) / frame.height * kCells));
    return cv::Point(std::clamp(cell.x, 0, kCells - 1), std::clamp(cell.y, 0, kCells - 1));
  };
  cv::Mat1f nearest(kCells, kCells, 0.F);
  for (const Seen& point : seen) nearest(cell_of(point)) = std::max(nearest(cell_of(point)), point.inverse_depth);
  cv::medianBlur(nearest, nearest, 3);  // One stray point in front hides nothing.
  cv::dilate(nearest, nearest, cv::Mat());
  std::erase_if(seen, [&](const Seen& point) { return point.inverse_depth < 0.75F * nearest(cell_of(point)); });
}

std::vector<Seen> points_in_view(const Reconstruction& reconstruction, const PosedPhoto& photo, const Camera& camera,
                                 const Pose& pose) {
  constexpr size_t kMaxPoints = 6000;
  const cv::Rect2d frame(camera.ray_from_pixel({0, 0}) * 1.1, camera.ray_from_pixel(cv::Point(camera.size)) * 1.1);
  std::vector<Seen> seen;
  const auto consider = [&](const cv::Vec3d& world) {
    const cv::Vec3d point = pose.rotation * world + pose.translation;
    const cv::Point2d ray(point[0] / point[2], point[1] / point[2]);
    if (point[2] > 0 && frame.contains(ray))
      seen.push_back({.ray = ray, .inverse_depth = static_cast<float>(1 / point[2])});
  };
  for (const Observation& observation : photo.observations) consider(reconstruction.points[observation.point]);
  if (photo.observations.empty()) {
    std::ranges::for_each(reconstruction.points, consider);
    drop_hidden(seen, frame);
  }
  std::vector<Seen> thinned;
  for (size_t i = 0; i < seen.size(); i += 1 + seen.size() / kMaxPoints) thinned.push_back(seen[i]);
  return thinned;
}

/// The points nearest to a ray, less those behind a clear jump in depth, which the nearer ones hide.
std::vector<Seen> neighbours_of(const std::vector<Seen>& seen, cv::Point2f ray) {
  constexpr size_t kCount = 20;
  constexpr size_t kLeast = 6;
  constexpr float kMaxAngle = 0.12F;
  const auto distance = [ray](const Seen& point) { return (point.ray - ray).dot(point.ray - ray); };
  std::vector<Seen> near(kCount);
  near.erase(std::ranges::partial_sort_copy(seen, near, {}, distance, distance).out, near.end());
  if (near.size() < kLeast || distance(near[2]) > kMaxAngle * kMaxAngle) return {};
  std::ranges::sort(near, std::greater(), &Seen::inverse_depth);
  for (size_t i = kLeast; i < near.size(); ++i) {
    if (near[i].inverse_depth < 0.85F * near[i - 1].inverse_depth) near.resize(i);
  }
  return near;
}

struct Plane {
  cv::Vec3d coefficients;
  double roughness;  ///< The points' typical distance from it, as a share of their depth.
};

std::optional<Plane> fit_plane(const std::vector<Seen>& points, cv::Point2f ray) {
  if (points.empty()) return std::nullopt;
  std::vector<double> distances;
  distances.reserve(points.size());
  for (const Seen& point : points) distances.push_back(cv::norm(point.ray - ray));
  const double near = quantile(distances, 0.4) + 1e-9;
  std::vector<double> misses(points.size());
  Plane plane{.roughness = 1};
  for (int round = 0; round < 4; ++round) {  // Each round gives less weight to the points that strayed in the last.
    cv::Matx33d normal;
    cv::Vec3d moment;
    for (size_t i = 0; i < points.size(); ++i) {
      const cv::Vec3d row(points[i].ray.x, points[i].ray.y, 1);
      const double weight =
          1 / ((1 + std::pow(distances[i] / near, 4)) * (1 + std::pow(misses[i] / (2 * plane.roughness), 2)));
      normal += weight * row * row.t();
      moment += weight * points[i].inverse_depth * row;
    }
    if (!cv::solve(normal, moment, plane.coefficients, cv::DECOMP_CHOLESKY)) return std::nullopt;
    for (size_t i = 0; i < points.size(); ++i) {
      misses[i] = std::abs(plane.coefficients.dot({points[i].ray.x, points[i].ray.y, 1}) / points[i].inverse_depth - 1);
    }
    plane.roughness = median(misses) + 1e-6;
  }
  plane.roughness = quantile(misses, 0.8);
  return plane;
}

std::optional<Spot> spot_at(const std::vector<Seen>& seen, const Camera& camera, const Pose& pose, cv::Point2d pixel) {
  const cv::Point2d ray = camera.ray_from_pixel(pixel);
  const auto plane = fit_plane(neighbours_of(seen, ray), ray);
  if (!plane || plane->coefficients.dot({ray.x, ray.y, 1}) <= 0) return std::nullopt;
  const auto hit = [&](cv::Point2d along) {
    return cv::Vec3d(along.x, along.y, 1) / plane->coefficients.dot({along.x, along.y, 1});
  };
  const cv::Vec3d point = hit(ray);
  const cv::Vec3d right = hit(camera.ray_from_pixel(pixel + cv::Point2d(1, 0))) - point;
  const cv::Vec3d down = hit(camera.ray_from_pixel(pixel + cv::Point2d(0, 1))) - point;
  const cv::Vec3d across = cv::normalize(right);
  return Spot{.point = pose.rotation.t() * (point - pose.translation),
              .stretch = {cv::norm(right), across.dot(down), 0, cv::norm(across.cross(down))},
              .off_square_deg = degrees(std::acos(std::abs(cv::normalize(plane->coefficients)[2]))),
              .slack = point[2] * (plane->roughness + 3 / camera.focal.x)};
}

}  // namespace

Surface reconstructed_surface(const Reconstruction& reconstruction, const PosedPhoto& photo, const Camera& camera,
                              const Pose& pose) {
  constexpr double kDepthError = 0.03;
  const auto seen = std::make_shared<const std::vector<Seen>>(points_in_view(reconstruction, photo, camera, pose));
  return {.at = [=](cv::Point2d pixel) { return spot_at(*seen, camera, pose, pixel); },
          .error_at = [](cv::Point2d) { return kDepthError; }};
}

}  // namespace hairline
