#include "imaging/pixel_set.h"

#include <algorithm>

namespace hairline {
namespace {

constexpr uchar kOutside = 2;  // These marks leave bit 0 clear.
constexpr uchar kFlooded = 4;

cv::Mat1b blank(cv::Size size) { return cv::Mat1b(size + cv::Size(2, 2), 0)(cv::Rect({1, 1}, size)); }

/// Floods the background from `start`, appending to `flooded`. Returns whether it turned out to be a small hole.
bool flood(cv::Mat1b& image, cv::Point start, std::vector<cv::Point>& flooded) {
  constexpr size_t kMaxHoleArea = 1500;
  const cv::Rect frame({}, image.size());
  image(flooded.emplace_back(start)) = kFlooded;
  for (size_t next = 0; next < flooded.size(); ++next) {
    for (size_t side = 0; side < 8; side += 2) {
      const cv::Point pixel = flooded[next] + kNeighbours[side];
      if (!frame.contains(pixel) || image(pixel) == kOutside || flooded.size() > kMaxHoleArea) return false;
      if (image(pixel) == 0) image(flooded.emplace_back(pixel)) = kFlooded;
    }
  }
  return true;
}

/// Whether a hole is tiny, or its walls are mostly thicker than it is wide. An island between two branches is neither.
bool is_pinhole(const cv::Mat1b& image, const std::vector<cv::Point>& hole) {
  constexpr size_t kTinyArea = 16;
  if (hole.size() <= kTinyArea) return true;
  const cv::Rect frame({}, image.size());
  const auto thick = [&](cv::Point step) {
    cv::Point pixel = hole[hole.size() / 2];
    while (frame.contains(pixel) && image(pixel) == kFlooded) pixel += step;
    size_t wall = 0;
    for (; frame.contains(pixel) && image(pixel) == 1; pixel += step) ++wall;
    return wall * wall >= hole.size();
  };
  return std::ranges::count_if(kNeighbours, thick) > 4;
}

}  // namespace

PixelSet threshold(const cv::Mat1b& image, int level) {
  constexpr int kRun = 64;  // Masks are nearly empty, and a run's maximum takes a few vector instructions.
  PixelSet set{.image = blank(image.size())};
  for (int y = 0; y < image.rows; ++y) {
    const uchar* row = image[y];
    for (int start = 0; start < image.cols; start += kRun) {
      const int end = std::min(start + kRun, image.cols);
      uchar highest = 0;
      for (int x = start; x < end; ++x) highest = std::max(highest, row[x]);
      for (int x = start; highest >= level && x < end; ++x) {
        if (row[x] < level) continue;
        set.image(y, x) = 1;
        set.pixels.emplace_back(x, y);
      }
    }
  }
  return set;
}

unsigned neighbourhood(const PixelSet& set, cv::Point pixel) {
  const uchar* centre = &set.image(pixel);
  const auto step = static_cast<std::ptrdiff_t>(set.image.step);
  unsigned bits = 0;
  for (unsigned i = 0; i < 8; ++i) bits |= (centre[kNeighbours[i].y * step + kNeighbours[i].x] & 1U) << i;
  return bits;
}

void fill_pinholes(PixelSet& set) {
  std::vector<cv::Point> marked;
  for (size_t i = 0, count = set.pixels.size(); i < count; ++i) {
    // The first pixel of every hole has the set on its left and above it.
    const cv::Point start = set.pixels[i] + cv::Point(1, 0);
    if (start.x == set.image.cols || start.y == 0 || set.image(start) != 0 || set.image(start.y - 1, start.x) != 1)
      continue;
    std::vector<cv::Point> flooded;
    const bool fill = flood(set.image, start, flooded) && is_pinhole(set.image, flooded);
    for (const cv::Point pixel : flooded)
      set.image((fill ? set.pixels : marked).emplace_back(pixel)) = fill ? 1 : kOutside;
  }
  for (const cv::Point pixel : marked) set.image(pixel) = 0;
}

PixelSet clone(const PixelSet& set) {
  PixelSet copy{.image = blank(set.image.size()), .pixels = set.pixels};
  for (const cv::Point pixel : set.pixels) copy.image(pixel) = 1;
  return copy;
}

}  // namespace hairline
