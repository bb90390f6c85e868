#pragma once

#include <opencv2/core/mat.hpp>

namespace hairline {

/// An EXIF orientation as what turns the stored picture upright: a transposition, then mirrorings.
struct Orientation {
  explicit Orientation(int tag);

  [[nodiscard]] cv::Mat3b upright(const cv::Mat3b& stored) const;
  [[nodiscard]] cv::Mat3b stored(const cv::Mat3b& upright) const;
  /// The stored size of an upright one, or the reverse.
  [[nodiscard]] cv::Size turned(cv::Size size) const { return transposed ? cv::Size(size.height, size.width) : size; }

  bool transposed;
  bool mirrored_x;
  bool mirrored_y;
};

}  // namespace hairline
