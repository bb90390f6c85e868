#include <algorithm>
#include <array>
#include <bit>
#include <opencv2/imgproc.hpp>

#include "labels/outlines.h"

namespace hairline {
namespace {

/// Right, down, left and up.
const std::array<cv::Point, 4> kSteps = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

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
