#include "labels/outlines.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/boxes.h"
#include "core/crack.h"

namespace hairline {
namespace {

cv::Point2f unit(cv::Point2f vector) { return vector / cv::norm(vector); }

/// One step of Sutherland and Hodgman's clipping: keeps the side of `limit` on which `sign` times an `axis` is less.
Outline clip_side(const Outline& outline, float cv::Point2f::* axis, float limit, float sign) {
  Outline kept;
  for (size_t i = 0; i < outline.size(); ++i) {
    const cv::Point2f a = outline[i];
    const cv::Point2f b = outline[(i + 1) % outline.size()];
    const float beyond_a = sign * (a.*axis - limit);
    const float beyond_b = sign * (b.*axis - limit);
    if (beyond_a <= 0) kept.push_back(a);
    if (beyond_a * beyond_b < 0) kept.emplace_back(a + (b - a) * (beyond_a / (beyond_a - beyond_b))).*axis = limit;
  }
  return kept;
}

}  // namespace

Outline corners(const cv::Rect2f& box) { return {box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}}; }

Outline ellipse(cv::Point2f middle, cv::Point2f first, cv::Point2f second) {
  constexpr int kPoints = 48;
  Outline outline;
  for (int i = 0; i < kPoints; ++i) {
    const cv::Point2f along = heading(static_cast<float>(CV_2PI * i / kPoints));
    outline.push_back(middle + first * along.x + second * along.y);
  }
  return outline;
}

Outline stroke(Outline line, float width) {
  line.erase(std::unique(line.begin(), line.end()), line.end());
  if (line.size() > 2 && is_flat(line)) {
    const cv::Rect2f box = enclosing(line);
    const auto [first, last] =
        std::ranges::minmax(line, {}, box.width > box.height ? &cv::Point2f::x : &cv::Point2f::y);
    line = {first, last};
  }
  Outline outline;
  for (int side = 0; side < 2; ++side) {
    for (size_t i = 1; i < line.size(); ++i) {
      const cv::Point2f aside = perpendicular(unit(line[i] - line[i - 1])) * (width / 2);
      outline.insert(outline.end(), {line[i - 1] - aside, line[i] - aside});
    }
    std::ranges::reverse(line);
  }
  return outline;
}

Outline joined(const std::vector<Outline>& parts) {
  Outline all;
  for (const Outline& part : parts) {
    const bool first = all.empty();
    if (!first) all.push_back(all[0]);
    all.insert(all.end(), part.begin(), part.end());
    if (!first && !part.empty()) all.push_back(part[0]);
  }
  return all;
}

cv::Rect2f bounds(const Mark& mark) { return enclosing(joined(mark.parts)); }

bool is_flat(const Outline& outline) {
  constexpr float kFlatPx = 0.01F;
  if (outline.size() < 3) return true;
  const auto from_first = [&](cv::Point2f point) { return (point - outline[0]).dot(point - outline[0]); };
  const cv::Point2f along = std::ranges::max(outline, {}, from_first) - outline[0];
  const double most = kFlatPx * cv::norm(along);
  return std::ranges::all_of(outline,
                             [&](cv::Point2f point) { return std::abs(along.cross(point - outline[0])) <= most; });
}

float overhang(const std::vector<Outline>& parts, cv::Size photo) {
  const cv::Point2f end(photo);
  float most = 0;
  for (const Outline& part : parts) {
    for (const cv::Point2f point : part) most = std::max({most, -point.x, -point.y, point.x - end.x, point.y - end.y});
  }
  return most;
}

Outline clip(Outline outline, cv::Size photo) {
  if (overhang({outline}, photo) == 0) return outline;
  for (const auto& [axis, end] : {std::pair(&cv::Point2f::x, photo.width), std::pair(&cv::Point2f::y, photo.height)}) {
    outline = clip_side(clip_side(outline, axis, 0, -1), axis, static_cast<float>(end), 1);
  }
  return outline;
}

void fill(cv::Mat1b& mask, const std::vector<Outline>& parts, uchar value, cv::Point origin) {
  constexpr float kInsetPx = 0.03F;  // An edge that lies between two pixels belongs to the inner one.
  for (const Outline& part : parts) {
    if (part.empty()) continue;
    const float inward = cv::contourArea(part, true) < 0 ? -kInsetPx : kInsetPx;
    std::vector<cv::Point> pixels;
    for (size_t i = 0; i < part.size(); ++i) {
      const cv::Point2f a = part[i];
      const cv::Point2f b = part[(i + 1) % part.size()];
      if (a == b) continue;
      const cv::Point2f along = unit(b - a);
      for (const cv::Point2f end : {a + along * kInsetPx, b - along * kInsetPx}) {
        const cv::Point2f inside = end + perpendicular(along) * inward;
        pixels.push_back(cv::Point(cvFloor(inside.x), cvFloor(inside.y)) - origin);
      }
    }
    // One part at a time, since overlaps within a call cancel.
    if (!pixels.empty()) cv::fillPoly(mask, pixels, value);
  }
}

}  // namespace hairline
