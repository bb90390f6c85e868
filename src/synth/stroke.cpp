#include "synth/stroke.h"

#include <algorithm>
#include <utility>

namespace hairline {

Stroke Stroke::uniform(Polyline points, float width, float opacity) {
  const size_t count = points.size();
  return {std::move(points), std::vector(count, width), std::vector(count, opacity)};
}

Stroke Stroke::shifted(cv::Point2f offset) const {
  Stroke copy = *this;
  for (cv::Point2f& point : copy.points) point += offset;
  return copy;
}

Stroke Stroke::widened(float factor, float extra, float opacity_factor) const {
  Stroke copy = *this;
  for (float& width : copy.widths) width = width * factor + extra;
  for (float& opacity : copy.opacities) opacity = std::min(1.F, opacity * opacity_factor);
  return copy;
}

std::vector<Covered> rasterise(const std::vector<Stroke>& strokes, cv::Size size, float softness,
                               const cv::Mat1f& raggedness) {
  const float most_pushed = raggedness.empty() ? 0 : 0.4F;
  thread_local std::vector<float> scratch;  // All zero between calls, so the cost is that of the strokes alone.
  scratch.resize(std::max<size_t>(scratch.size(), size.area()));
  cv::Mat1f amounts(size.height, size.width, scratch.data());
  std::vector<Covered> cover;
  for (const auto& [points, widths, opacities] : strokes) {
    for (size_t i = 1; i < points.size(); ++i) {
      const cv::Point2f start = points[i - 1];
      const cv::Point2f along = points[i] - start;
      const float inverse = 1 / std::max(along.dot(along), 1e-6F);
      const float reach = (std::max(widths[i - 1], widths[i]) * (1 + most_pushed) + softness) / 2;
      const auto [left, right] = std::minmax(start.x, points[i].x);
      const auto [top, bottom] = std::minmax(start.y, points[i].y);
      const int last_x = std::min(cvFloor(right + reach), size.width - 1);
      for (int y = std::max(cvCeil(top - reach), 0); y <= std::min(cvFloor(bottom + reach), size.height - 1); ++y) {
        for (int x = std::max(cvCeil(left - reach), 0); x <= last_x; ++x) {
          const cv::Point2f offset = cv::Point2f(cv::Point(x, y)) - start;
          const float t = std::clamp(offset.dot(along) * inverse, 0.F, 1.F);
          const cv::Point2f away = offset - along * t;
          if (away.dot(away) >= reach * reach) continue;
          const float distance = std::sqrt(away.dot(away));
          const float pushed = most_pushed > 0 ? std::clamp(raggedness(y, x), -most_pushed, most_pushed) : 0;
          const float half = (widths[i - 1] + (widths[i] - widths[i - 1]) * t) * (1 + pushed) / 2;
          const float overlap =
              (std::min(distance + half, softness / 2) - std::max(distance - half, -softness / 2)) / softness;
          const float amount = overlap * (opacities[i - 1] + (opacities[i] - opacities[i - 1]) * t);
          if (amount <= amounts(y, x)) continue;
          if (std::exchange(amounts(y, x), amount) == 0) cover.push_back({{x, y}, 0});
        }
      }
    }
  }
  for (Covered& covered : cover) covered.amount = std::exchange(amounts(covered.pixel), 0.F);
  return cover;
}

void shade(cv::Mat3f& image, const std::vector<Covered>& cover, cv::Vec3f factor) {
  for (const auto& [pixel, amount] : cover) {
    for (int c = 0; c < 3; ++c) image(pixel)[c] *= 1 + (factor[c] - 1) * amount;
  }
}

void paint(cv::Mat3f& image, const std::vector<Covered>& cover, cv::Vec3f colour) {
  for (const auto& [pixel, amount] : cover) image(pixel) += (colour - image(pixel)) * amount;
}

}  // namespace hairline
