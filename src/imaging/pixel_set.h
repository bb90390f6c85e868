#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace hairline {

/// A mask as both an image and a list, so that the work on it grows with its pixels and not with the photo.
struct PixelSet {
  cv::Mat1b image;  ///< 1 on the set. A view into a larger image: one pixel beyond it reads as 0.
  std::vector<cv::Point> pixels;
};

/// The eight neighbours of a pixel, clockwise from the one above.
inline const std::array<cv::Point, 8> kNeighbours = {
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

/// The pixels of `image` that are at least `level`, which is 1 or more.
PixelSet threshold(const cv::Mat1b& image, int level);

PixelSet clone(const PixelSet& set);

/// Bit `i` is set where `kNeighbours[i]` of `pixel` is in the set.
unsigned neighbourhood(const PixelSet& set, cv::Point pixel);

/// Fills the holes that grit and noise leave in a crack's mask, each of which would split its centreline in two.
void fill_pinholes(PixelSet& set);

}  // namespace hairline
