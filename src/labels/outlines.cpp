#include "labels/outlines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <opencv2/imgproc.hpp>

#include "core/boxes.h"
#include "core/crack.h"

namespace hairline {
namespace {

/// Right, down, left and up.
const std::array<cv::Point, 4> kSteps = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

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

/// For each corner of the pixels, one bit for each of `kSteps` that leaves it with the mask on its right alone. Each
/// hole gains a path up to the next edge and back. `mask` has an empty border.
cv::Mat1b find_edges(const cv::Mat1b& mask, const std::vector<cv::Point>& holes) {
  cv::Mat1b edges(mask.size(), 0);
  for (int y = 1; y < mask.rows; ++y) {
    const uchar* above = mask[y - 1];
    const uchar* below = mask[y];
    uchar* row = edges[y];
    for (int x = 1; x < mask.cols; ++x) {
      row[x] = (below[x] & ~above[x] & 1) | (below[x - 1] & ~below[x] & 2) | (above[x - 1] & ~below[x - 1] & 4) |
               (above[x] & ~above[x - 1] & 8);
    }
  }
  for (cv::Point at : holes) {
    for (; mask(at.y - 1, at.x - 1) != 0 && mask(at.y - 1, at.x) != 0; --at.y) {
      edges(at) |= 8U;
      edges(at.y - 1, at.x) |= 2U;
    }
  }
  return edges;
}

/// Uses up all the edges connected to `start`, in one closed walk (Hierholzer's), and returns its turning points.
Outline walk(cv::Mat1b& edges, cv::Point start, cv::Point origin) {
  std::vector<cv::Point> open = {start};
  std::vector<cv::Point> path;
  while (!open.empty()) {
    const cv::Point at = open.back();
    if (uchar& left = edges(at); left != 0) {
      open.push_back(at + kSteps[std::countr_zero(left)]);
      left &= left - 1;
    } else {
      path.push_back(at);
      open.pop_back();
    }
  }
  Outline outline = {start + origin};
  for (size_t i = path.size() - 2; i > 0; --i) {
    if (path[i - 1] - path[i] != path[i] - path[i + 1]) outline.emplace_back(path[i] + origin);
  }
  return outline;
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

std::vector<Outline> trace_outlines(const cv::Mat1b& mask, cv::Point origin) {
  const cv::Rect used = cv::boundingRect(mask);
  if (used.empty()) return {};
  cv::Mat1b padded;
  cv::copyMakeBorder(mask(used) > 0, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Vec4i> links;
  cv::findContours(padded, contours, links, cv::RETR_CCOMP, cv::CHAIN_APPROX_NONE);
  // A part's contour starts at its first pixel, and a hole's just left of its first.
  std::vector<cv::Point> starts;
  std::vector<cv::Point> holes;
  for (size_t i = 0; i < contours.size(); ++i) {
    if (links[i][3] < 0) {
      starts.push_back(contours[i][0]);
    } else {
      holes.push_back(contours[i][0] + cv::Point(1, 0));
    }
  }
  std::ranges::sort(starts, {}, [](cv::Point start) { return std::pair(start.y, start.x); });
  cv::Mat1b edges = find_edges(padded, holes);
  std::vector<Outline> outlines;
  outlines.reserve(starts.size());
  for (const cv::Point start : starts) outlines.push_back(walk(edges, start, origin + used.tl() - cv::Point(1, 1)));
  return outlines;
}

}  // namespace hairline
