#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace hairline {

enum class Thinning : uint8_t {
  kGuoHall,    ///< Keeps every line. For tracing.
  kZhangSuen,  ///< Can erase diagonals two pixels thick, but published centreline scores are defined by it.
};

/// A mask thinned to lines one pixel wide.
struct Skeleton {
  cv::Mat1b image;                ///< 1 on the lines. A view into a larger image: one pixel beyond it reads as 0.
  std::vector<cv::Point> pixels;  ///< In row order.
};

/// The eight neighbours of a pixel, clockwise from the one above.
inline const std::array<cv::Point, 8> kNeighbours = {
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

/// Bit `i` is set where `kNeighbours[i]` of `pixel` is on the skeleton.
unsigned neighbourhood(const Skeleton& skeleton, cv::Point pixel);

/// Thins the pixels of `image` that are at least `level` (1 or more). After one pass over the image, the time depends
/// on the number of those pixels alone.
Skeleton thin(const cv::Mat1b& image, int level, Thinning rule);

}  // namespace hairline
