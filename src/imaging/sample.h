#pragma once

#include <algorithm>
#include <functional>
#include <opencv2/core/mat.hpp>

namespace hairline {

/// The mean of each square of `factor` pixels, a power of two up to 256. Rows and columns left over are dropped.
cv::Mat3b shrink(const cv::Mat3b& image, int factor);

/// The three planes of a smooth function of position, worked out at every eighth pixel and interpolated between.
std::vector<cv::Mat1f> interpolate_map(cv::Size size, const std::function<cv::Vec3f(cv::Point2d)>& function);

/// Where a point of an image lies once the image is `factor` times as large. Pixel centres are whole numbers.
inline cv::Point2f enlarged(cv::Point2f point, double factor) {
  const cv::Point2f half(0.5F, 0.5F);
  return (point + half) * factor - half;
}

/// The grey value between pixels, by bilinear interpolation. The border repeats beyond the frame.
inline float grey_at(const cv::Mat3b& photo, cv::Point2f point) {
  const float x = std::clamp(point.x, 0.F, static_cast<float>(photo.cols - 1));
  const float y = std::clamp(point.y, 0.F, static_cast<float>(photo.rows - 1));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto grey = [](cv::Vec3f colour) { return 0.114F * colour[0] + 0.587F * colour[1] + 0.299F * colour[2]; };
  const auto in_row = [&](int row) {
    const float first = grey(photo(row, left));
    return first + (grey(photo(row, std::min(left + 1, photo.cols - 1))) - first) * (x - static_cast<float>(left));
  };
  const float upper = in_row(top);
  return upper + (in_row(std::min(top + 1, photo.rows - 1)) - upper) * (y - static_cast<float>(top));
}

}  // namespace hairline
