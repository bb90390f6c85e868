#include "camera/scale_sources.h"

#include <algorithm>
#include <numbers>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/text.h"

namespace hairline {
namespace {

Camera camera_or_stand_in(const ScaleEvidence& evidence) {
  return evidence.camera.camera.value_or(Camera::stand_in(evidence.size));
}

cv::Matx33d surface_from_marker(const Polyline& corners, double side_mm, const Camera& camera, bool calibrated) {
  const double h = side_mm / 2;
  std::vector<cv::Point2d> rays;
  for (const cv::Point2f corner : corners) rays.push_back(camera.ray_from_pixel(corner));
  const std::vector<cv::Point3d> square = {{-h, -h, 0}, {h, -h, 0}, {h, h, 0}, {-h, h, 0}};
  if (calibrated) {  // A pose has six unknowns to a homography's eight, and holds far better away from the marker.
    cv::Vec3d rotation;
    Pose pose;
    cv::solvePnP(square, rays, cv::Matx33d::eye(), cv::noArray(), rotation, pose.translation, false,
                 cv::SOLVEPNP_SQPNP);
    cv::solvePnPRefineLM(square, rays, cv::Matx33d::eye(), cv::noArray(), rotation, pose.translation,
                         {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 50, 1e-14});
    cv::Rodrigues(rotation, pose.rotation);
    return pose.ray_from_plane().inv();
  }
  const cv::Matx33d homography = cv::getPerspectiveTransform(
      Polyline(rays.begin(), rays.end()),
      Polyline{cv::Point2d(-h, -h), cv::Point2d(h, -h), cv::Point2d(h, h), cv::Point2d(-h, h)});
  return apply(homography, rays[0]) ? homography : -homography;
}

Scale from_marker(const ScaleEvidence& evidence, UncertainLength side) {
  constexpr float kCornerErrorPx = 0.25F;
  const Polyline& corners = evidence.markers[0];
  const bool calibrated = evidence.camera.camera.has_value();
  Scale scale{
      .source = "marker", .camera = camera_or_stand_in(evidence), .error = side.error, .knows_range = calibrated};
  scale.surface_from_ray = surface_from_marker(corners, side.mm, scale.camera, calibrated);
  for (size_t i = 0; i < 8; ++i) {
    Polyline moved = corners;
    (i < 4 ? moved[i].x : moved[i - 4].y) += kCornerErrorPx;
    scale.alternatives.push_back(surface_from_marker(moved, side.mm, scale.camera, calibrated));
  }
  if (calibrated) {
    const double longer = 1 + scale.camera.focal_error;
    Camera other = scale.camera;
    other.focal *= longer;
    scale.alternatives.push_back(surface_from_marker(corners, side.mm, other, true) *
                                 cv::Matx33d::diag({1 / longer, 1 / longer, 1}));
  }
  scale.ruler = {.from = corners[0], .to = corners[2], .mm = side.mm * std::numbers::sqrt2};
  return levelled(scale);
}

/// The surface at the user's tilt, `distance_mm` along the camera's axis.
Scale from_range(std::string source, const ScaleSettings& settings, const ScaleEvidence& evidence, double distance_mm,
                 double error) {
  constexpr double kTiltErrorDeg = 3;
  const cv::Point2d tilt = settings.tilt_deg.value_or(cv::Point2d());
  const auto mapping = [&](double up, double right) {
    return facing_plane(distance_mm, tilt.y + up, tilt.x + right).ray_from_plane().inv();
  };
  Scale scale{.source = std::move(source),
              .camera = camera_or_stand_in(evidence),
              .surface_from_ray = mapping(0, 0),
              .error = error};
  scale.knows_range = evidence.camera.camera.has_value();
  if (scale.knows_range) scale.alternatives = {mapping(kTiltErrorDeg, 0), mapping(0, kTiltErrorDeg)};
  return scale;
}

std::optional<Scale> from_known_length(const ScaleSettings& settings, const ScaleEvidence& evidence,
                                       const KnownLength& known) {
  constexpr double kClickErrorPx = 3;
  const Scale unit = from_range("", settings, evidence, 1, 0);
  const auto from = unit.surface_at(known.from);
  const auto to = unit.surface_at(known.to);
  if (!from || !to) return std::nullopt;
  Scale scale = from_range("known-length", settings, evidence, known.length.mm / cv::norm(*to - *from),
                           std::hypot(known.length.error, kClickErrorPx / cv::norm(known.to - known.from)));
  scale.ruler = {.from = known.from, .to = known.to, .mm = known.length.mm};
  return scale;
}

std::vector<Scale> available_scales(const ScaleSettings& settings, const ScaleEvidence& evidence) {
  constexpr double kLaserErrorMm = 200;  // DJI states 0.2 m plus 0.15 % for its range finders.
  const std::optional<Camera>& camera = evidence.camera.camera;
  std::vector<Scale> scales;
  if (settings.marker && !evidence.markers.empty()) scales.push_back(from_marker(evidence, *settings.marker));
  if (!camera && settings.tilt_deg.value_or(cv::Point2d()) != cv::Point2d()) return scales;
  if (evidence.known_length) {
    if (auto scale = from_known_length(settings, evidence, *evidence.known_length)) scales.push_back(*scale);
  }
  if (settings.gsd) {
    const double distance = settings.gsd->mm * camera_or_stand_in(evidence).focal.x;
    scales.push_back(from_range("gsd", settings, evidence, distance, settings.gsd->error));
  }
  if (camera && evidence.metadata.laser_range_m) {
    const double range = *evidence.metadata.laser_range_m * 1000;
    scales.push_back(from_range("laser", settings, evidence, range,
                                std::hypot(kLaserErrorMm / range + 0.0015, camera->focal_error)));
  }
  if (camera && settings.distance) {
    scales.push_back(from_range("distance", settings, evidence, settings.distance->mm,
                                std::hypot(settings.distance->error, camera->focal_error)));
  }
  return scales;
}

/// A gimbal that is neither level nor plumb is square to neither a wall nor a deck.
void allow_for_oblique_view(const Attitude& attitude, Scale& scale, std::vector<std::string>& notes) {
  const double off_square = std::abs(std::remainder(attitude.pitch_deg, 90));
  if (off_square < 10) return;
  scale.error = std::hypot(scale.error, 1 / std::cos(radians(off_square)) - 1);
  notes.push_back(std::format("the gimbal was pitched {:.0f} degrees, but the view is taken as square on; give --tilt",
                              attitude.pitch_deg));
}

}  // namespace

size_t rank_of(const std::string& source) {
  constexpr std::array kOrder = {"marker", "known-length", "gsd", "laser", "distance"};
  return std::ranges::find(kOrder, source) - kOrder.begin();
}

PhotoScale find_scale(const ScaleSettings& settings, const ScaleEvidence& evidence) {
  const std::vector<Scale> scales = available_scales(settings, evidence);
  PhotoScale result;
  const bool needs_camera = settings.distance || settings.tilt_deg || evidence.metadata.laser_range_m;
  if (!settings.camera.empty() || (scales.empty() && needs_camera)) result.notes = evidence.camera.notes;
  if (settings.marker && evidence.markers.empty()) result.notes.emplace_back("no marker was found");
  if (scales.empty()) return result;

  Scale& chosen = result.scale.emplace(scales[0]);
  const cv::Point2d where = chosen.source == "marker" ? cv::Point2d(evidence.markers[0][0]) : chosen.camera.centre;
  for (const Scale& other : scales) {
    const auto first = chosen.mm_per_px(where);
    const auto second = other.mm_per_px(where);
    if (!first || !second || std::abs(*second / *first - 1) <= chosen.error_at(where) + other.error_at(where)) continue;
    result.notes.push_back(std::format("scales disagree: {} gives {:.3g} mm a pixel, and {} gives {:.3g}",
                                       chosen.source, *first, other.source, *second));
  }
  if (chosen.source != "marker" && !settings.tilt_deg && evidence.metadata.attitude) {
    allow_for_oblique_view(*evidence.metadata.attitude, chosen, result.notes);
  }
  return result;
}

}  // namespace hairline
