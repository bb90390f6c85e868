#include "core/boxes.h"

#include <algorithm>
#include <numbers>

namespace hairline {

cv::Rect2f enclosing(const std::vector<cv::Point2f>& points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &cv::Point2f::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &cv::Point2f::y);
  return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

float iou(const cv::Rect2f& a, const cv::Rect2f& b) {
  const float shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

float overlap(Overlap kind, const cv::Rect2f& a, const cv::Rect2f& b) {
  const float plain = iou(a, b);
  if (kind == Overlap::kIou || (a | b).empty()) return plain;
  const cv::Point2f apart = centre(a) - centre(b);
  const cv::Point2f diagonal((a | b).size());
  const float near = plain - apart.dot(apart) / diagonal.dot(diagonal);
  if (kind == Overlap::kDiou) return near;
  const float turn = (std::atan2(a.width, a.height) - std::atan2(b.width, b.height)) * 2 / std::numbers::pi_v<float>;
  const float unlike = turn * turn;
  return near - unlike * unlike / (1 - plain + unlike + 1e-7F);
}

std::vector<Box> suppress(std::vector<Box> boxes, Overlap kind, float most, size_t limit) {
  std::ranges::stable_sort(boxes, std::greater(), &Box::confidence);
  std::vector<Box> kept;
  for (const Box& box : boxes) {
    if (kept.size() == limit) break;
    const auto hides = [&](const Box& other) {
      return other.label == box.label && overlap(kind, other.rect, box.rect) > most;
    };
    if (std::ranges::none_of(kept, hides)) kept.push_back(box);
  }
  return kept;
}

}  // namespace hairline
