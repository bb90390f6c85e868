#include "detect/tiles.h"

#include <algorithm>

namespace hairline {
namespace {

int divide_up(int a, int b) { return (a + b - 1) / b; }

std::vector<int> cuts(int length, int max_side, int stride) {
  const int strides = divide_up(length, stride);
  const int parts = divide_up(strides, std::max(1, max_side / stride));
  std::vector<int> positions;
  for (int i = 0; i <= parts; ++i) positions.push_back(static_cast<int>(int64_t{strides} * i / parts) * stride);
  return positions;
}

}  // namespace

std::vector<Tile> plan_tiles(cv::Size photo, cv::Size largest, int stride, int margin) {
  const std::vector<int> xs = cuts(photo.width, largest.width, stride);
  const std::vector<int> ys = cuts(photo.height, largest.height, stride);
  const cv::Rect padded(0, 0, xs.back(), ys.back());
  const cv::Point reach = cv::Point(stride, stride) * divide_up(margin, stride);
  std::vector<Tile> tiles;
  for (size_t row = 1; row < ys.size(); ++row) {
    for (size_t column = 1; column < xs.size(); ++column) {
      const cv::Rect kept(cv::Point(xs[column - 1], ys[row - 1]), cv::Point(xs[column], ys[row]));
      tiles.push_back({.seen = cv::Rect(kept.tl() - reach, kept.br() + reach) & padded, .kept = kept});
    }
  }
  return tiles;
}

}  // namespace hairline
