#include "measure/stations.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "core/statistics.h"
#include "imaging/sample.h"
#include "measure/profile.h"

namespace hairline {
namespace {

std::optional<float> width_across(const cv::Mat3b& photo, cv::Point2f point, cv::Point2f along, float radius,
                                  float flatness) {
  const float step = std::max(1.F, radius / 16);
  const cv::Point2f across = perpendicular(along);
  const cv::Rect2f frame(0, 0, static_cast<float>(photo.cols - 1), static_cast<float>(photo.rows - 1));
  if (!frame.contains(point + across * (radius + 4)) || !frame.contains(point - across * (radius + 4)))
    return std::nullopt;
  const int half = cvCeil((2 * radius + 13) / step);
  std::vector<float> grey;
  for (int i = -half; i <= half; ++i) {
    const cv::Point2f centre = point + across * step * i;
    grey.push_back(
        (grey_at(photo, centre - along * step) + grey_at(photo, centre) + grey_at(photo, centre + along * step)) / 3);
  }
  const auto width = dip_width(grey, radius / step, flatness);
  return width ? std::optional(*width * step) : std::nullopt;
}

struct Ends {
  bool first_is_junction;
  bool last_is_junction;
};

std::vector<Station> measure_branch(const cv::Mat3b& photo, const Branch& branch, Ends ends, float least_radius,
                                    float flatness) {
  const Polyline& points = branch.points;
  const auto clearance = [](bool junction, float radius) { return junction ? 3 + 1.6F * radius : 2; };
  std::vector<Station> stations;
  for (size_t i = 0; i < points.size(); ++i) {
    if (i % 2 == 1 && i + 1 < points.size()) continue;
    Station& station = stations.emplace_back(points[i], branch.radii[i]);
    if (cv::norm(points[i] - points.front()) < clearance(ends.first_is_junction, branch.radii.front()) ||
        cv::norm(points[i] - points.back()) < clearance(ends.last_is_junction, branch.radii.back())) {
      continue;
    }
    const float radius = std::max(station.radius, least_radius);
    const cv::Point2f along = direction_at(points, i, radius);
    station.width_px = width_across(photo, station.point, along, radius, flatness);
    if (station.width_px > 2 * radius + 4)
      station.width_px = width_across(photo, station.point, along, *station.width_px / 2, flatness);
    if (least_radius > 0 && station.width_px < least_radius / 2) station.width_px.reset();
  }
  return stations;
}

double measured_share(const std::vector<Station>& stations) {
  const auto count =
      std::ranges::count_if(stations, [](const Station& station) { return station.width_px.has_value(); });
  return static_cast<double>(count) / static_cast<double>(stations.size());
}

/// How dark the centreline is against what lies `distance` to its sides.
float darkness(const cv::Mat3b& photo, const Polyline& line, float distance) {
  std::vector<float> losses;
  for (size_t i = 0; i < line.size(); ++i) {
    const cv::Point2f across = perpendicular(direction_at(line, i, distance)) * distance;
    losses.push_back(1 - (grey_at(photo, line[i]) + 1) /
                             (std::min(grey_at(photo, line[i] + across), grey_at(photo, line[i] - across)) + 1));
  }
  return median(losses);
}

/// The radius at which a crack's edges appear, for a line that lies on an even, dark floor; otherwise 0.
float hidden_radius(const cv::Mat3b& photo, const Branch& branch) {
  constexpr float kDark = 0.35F;
  const float near = median(branch.radii) + 3;
  if (darkness(photo, branch.points, near) > 0.08F) return 0;
  for (int doublings = 1; doublings <= 5; ++doublings) {
    if (const float distance = std::ldexp(near, doublings); darkness(photo, branch.points, distance) > kDark)
      return 0.75F * distance;
  }
  return 0;
}

MeasuredCrack measure_along(const cv::Mat3b& photo, const Crack& crack, const Development& development,
                            bool thin_mask) {
  std::map<std::pair<float, float>, int> meetings;
  for (const Branch& branch : crack.branches) {
    for (const cv::Point2f end : {branch.points.front(), branch.points.back()}) ++meetings[{end.x, end.y}];
  }
  const auto is_junction = [&](cv::Point2f end) { return meetings[{end.x, end.y}] > 2; };
  MeasuredCrack measured{.confidence = crack.confidence, .development = development};
  for (const Branch& branch : crack.branches) {
    const Ends ends{.first_is_junction = is_junction(branch.points.front()),
                    .last_is_junction = is_junction(branch.points.back())};
    const float radius = thin_mask ? hidden_radius(photo, branch) : 0;
    std::vector<Station> stations = measure_branch(photo, branch, ends, radius, development.flatness);
    if (radius > 0 && measured_share(stations) < 0.3)
      stations = measure_branch(photo, branch, ends, 0, development.flatness);
    measured.branches.push_back(std::move(stations));
  }
  return measured;
}

}  // namespace

Polyline centreline(const std::vector<Station>& branch) {
  Polyline line;
  for (const Station& station : branch) line.push_back(station.point);
  return line;
}

cv::Point2f direction_at(const Polyline& line, size_t index, float radius) {
  return tangent(line, index, std::max(3.F, 0.7F * radius));
}

std::vector<MeasuredCrack> measure_cracks(const cv::Mat3b& photo, const std::vector<Crack>& cracks, bool thin_mask) {
  const Development development = judge_development(photo, cracks);
  std::vector<MeasuredCrack> measured(cracks.size());
  parallel_for(cracks.size(), [&](size_t i) { measured[i] = measure_along(photo, cracks[i], development, thin_mask); });
  return measured;
}

}  // namespace hairline
