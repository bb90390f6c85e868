#include "detect/follow.h"

#include <algorithm>
#include <optional>

#include "imaging/sample.h"

namespace hairline {
namespace {

/// The pixels on a crack's side of the grey that lies half-way between its inside and the concrete.
struct Band {
  const cv::Mat3b& photo;
  float level;
  bool dark;

  [[nodiscard]] bool contains(cv::Point2f point) const {
    return cv::Rect({}, photo.size()).contains(point) && (grey_at(photo, point) < level) == dark;
  }

  /// The middle and half the length of the band's cut through `point`; empty where that is over twice `limit`.
  [[nodiscard]] std::optional<std::pair<cv::Point2f, float>> cut(cv::Point2f point, cv::Point2f across,
                                                                 float limit) const {
    if (!contains(point)) return std::nullopt;
    float left = 0;
    float right = 0;
    while (left < 2 * limit && contains(point - across * (left + 1))) ++left;
    while (right < 2 * limit && contains(point + across * (right + 1))) ++right;
    if (left + right >= 2 * limit) return std::nullopt;
    return std::pair(point + across * ((right - left) / 2), (left + right + 1) / 2);
  }
};

Branch follow(const cv::Mat3b& photo, cv::Point2f start, cv::Point2f direction, float radius, double max_length) {
  constexpr float kMinContrast = 1.4F;
  const cv::Point2f side = perpendicular(direction) * (1.5F * radius + 3);
  const float inside = grey_at(photo, start) + 1;
  const float outside = (grey_at(photo, start + side) + grey_at(photo, start - side)) / 2 + 1;
  if (std::max(inside / outside, outside / inside) < kMinContrast) return {};
  const Band band{.photo = photo, .level = (inside + outside) / 2, .dark = inside < outside};
  const auto first = band.cut(start, perpendicular(direction), 2 * radius);
  if (!first || first->second < radius / 2) return {};

  const float step = std::max(2.F, first->second / 2);
  Branch path{.points = {first->first}, .radii = {first->second}};
  while (static_cast<double>(path.points.size()) * step < max_length) {
    const auto next = band.cut(path.points.back() + direction * step, perpendicular(direction), 1.8F * first->second);
    if (!next || next->second < 0.35F * first->second) break;
    const cv::Point2f turned = direction * step + (next->first - path.points.back());
    direction = turned / cv::norm(turned);
    path.points.push_back(next->first);
    path.radii.push_back(next->second);
  }
  return path;
}

}  // namespace

Crack follow_wide_ends(const Crack& crack, const cv::Mat3b& photo) {
  constexpr float kMinRadius = 4.5F;
  Crack added;
  for (const auto& [points, radii] : crack.branches) {
    for (const bool at_start : {true, false}) {
      const cv::Point2f tip = at_start ? points.front() : points.back();
      const auto meets = [&](const Branch& other) { return other.points.front() == tip || other.points.back() == tip; };
      // The mask narrows towards its tip, so the start is the widest point a little way in.
      const auto inset = static_cast<std::ptrdiff_t>(std::min<size_t>(radii.size(), 12));
      const auto widest = at_start ? std::max_element(radii.begin(), radii.begin() + inset)
                                   : std::max_element(radii.end() - inset, radii.end());
      if (*widest < kMinRadius || std::ranges::count_if(crack.branches, meets) > 1) continue;
      const size_t index = widest - radii.begin();
      const cv::Point2f along = tangent(points, index, *widest);
      Branch path = follow(photo, points[index], at_start ? -along : along, *widest, length(crack));
      if (length(path.points) > cv::norm(points[index] - tip) + 2 * *widest) added.branches.push_back(std::move(path));
    }
  }
  return added;
}

}  // namespace hairline
