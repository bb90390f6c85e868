#include "imaging/draw.h"

#include <format>
#include <opencv2/imgproc.hpp>

namespace hairline {
namespace {

int pen_for(const cv::Mat& picture) { return 1 + std::max(picture.cols, picture.rows) / 2000; }

void draw_captioned(cv::Mat3b& picture, cv::Rect box, const std::string& caption, const cv::Scalar& colour,
                    bool below) {
  const int pen = pen_for(picture);
  const int width = cv::getTextSize(caption, cv::FONT_HERSHEY_SIMPLEX, 0.45 * pen, pen, nullptr).width;
  const int baseline =
      below ? std::min(box.br().y + 14 * pen, picture.rows - 4 * pen) : std::max(box.y - 4 * pen, 14 * pen);
  cv::rectangle(picture, box, colour, (pen + 1) / 2);
  cv::putText(picture, caption, {std::min(box.x, picture.cols - width), baseline}, cv::FONT_HERSHEY_SIMPLEX, 0.45 * pen,
              colour, pen, cv::LINE_AA);
}

}  // namespace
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
  const int pen = pen_for(photo);
  cv::Mat3b overlay = photo.clone();
  for (size_t i = 0; i < cracks.size(); ++i) {
    for (const Branch& branch : cracks[i].branches) {
      cv::polylines(overlay, std::vector<cv::Point>(branch.points.begin(), branch.points.end()), false, red, pen,
                    cv::LINE_AA);
    }
    draw_captioned(overlay, bounds(cracks[i], photo.size()), std::format("{} ({:.2f})", i + 1, cracks[i].confidence),
                   blue, false);
  }
  return overlay;
}

cv::Mat3b draw_boxes(cv::Mat3b picture, const std::vector<Box>& boxes, const std::vector<std::string>& classes) {
  const cv::Scalar green(30, 140, 0);
  for (const Box& box : boxes) {
    draw_captioned(picture, box.rect, std::format("{} {:.2f}", classes.at(box.label), box.confidence), green, true);
  }
  return picture;
}

cv::Mat1b disc(int radius) {
  cv::Mat1b element(2 * radius + 1, 2 * radius + 1, uchar{0});
  fill_circle(element, cv::Point(radius, radius), static_cast<float>(radius), 255);
  return element;
}

}  // namespace hairline
