#include "imaging/draw.h"

#include <format>
#include <opencv2/imgproc.hpp>

namespace hairline {
namespace {

void fill_circle(cv::Mat1b& mask, cv::Point2f centre, float radius, uchar value) {
  const auto [low, high] = std::pair(cvCeil(centre.y - radius), cvFloor(centre.y + radius));
  for (int y = std::max(low, 0); y <= std::min(high, mask.rows - 1); ++y) {
    const float rise = static_cast<float>(y) - centre.y;
    const float half = std::sqrt(std::max(0.F, radius * radius - rise * rise));
    const int first = std::max(cvCeil(centre.x - half), 0);
    const int last = std::min(cvFloor(centre.x + half), mask.cols - 1);
    uchar* row = mask[y];
    for (int x = first; x <= last; ++x) row[x] = std::max(row[x], value);
  }
}

}  // namespace

void draw_crack(cv::Mat1b& image, const Crack& crack, uchar value) {
  constexpr float kMinRadius = 1.6F;  // Any thinner, and other tools' thinning erases diagonal stretches.
  for (const auto& [points, radii] : crack.branches) {
    for (size_t i = 1; i < points.size(); ++i) {
      const int steps = std::max(1, cvCeil(3 * cv::norm(points[i] - points[i - 1]) / std::max(kMinRadius, radii[i])));
      for (int step = 0; step <= steps; ++step) {
        const float t = static_cast<float>(step) / static_cast<float>(steps);
        const float radius = std::max(kMinRadius, std::lerp(radii[i - 1], radii[i], t));
        fill_circle(image, points[i - 1] + (points[i] - points[i - 1]) * t, radius, value);
      }
    }
  }
}

cv::Mat1b draw_mask(const std::vector<Crack>& cracks, cv::Size size) {
  cv::Mat1b mask(size, 0);
  for (const Crack& crack : cracks) draw_crack(mask, crack, 255);
  return mask;
}

cv::Mat3b draw_overlay(const cv::Mat3b& photo, const std::vector<Crack>& cracks) {
  const cv::Scalar red(40, 30, 230);
  const cv::Scalar blue(200, 90, 0);
  const int pen = 1 + std::max(photo.cols, photo.rows) / 2000;
  cv::Mat3b overlay = photo.clone();
  for (size_t i = 0; i < cracks.size(); ++i) {
    for (const Branch& branch : cracks[i].branches) {
      cv::polylines(overlay, std::vector<cv::Point>(branch.points.begin(), branch.points.end()), false, red, pen,
                    cv::LINE_AA);
    }
    const cv::Rect box = bounds(cracks[i], photo.size());
    cv::rectangle(overlay, box, blue, (pen + 1) / 2);
    cv::putText(overlay, std::format("{} ({:.2f})", i + 1, cracks[i].confidence),
                {std::min(box.x, photo.cols - 70 * pen), std::max(box.y - 4 * pen, 14 * pen)}, cv::FONT_HERSHEY_SIMPLEX,
                0.45 * pen, blue, pen, cv::LINE_AA);
  }
  return overlay;
}

cv::Mat1b disc(int radius) {
  cv::Mat1b element(2 * radius + 1, 2 * radius + 1, uchar{0});
  fill_circle(element, cv::Point(radius, radius), static_cast<float>(radius), 255);
  return element;
}

}  // namespace hairline
