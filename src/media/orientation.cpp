#include "media/orientation.h"

#include <opencv2/core.hpp>

namespace hairline {
namespace {

cv::Mat3b mirror(const cv::Mat3b& image, bool x, bool y) {
  if (!x && !y) return image;
  cv::Mat3b mirrored;
  cv::flip(image, mirrored, x && y ? -1 : static_cast<int>(x));
  return mirrored;
}

}  // namespace

Orientation::Orientation(int tag)
    : transposed(tag > 4), mirrored_x(tag % 4 == 2 || tag % 4 == 3), mirrored_y(tag % 4 == 3 || tag % 4 == 0) {}

cv::Mat3b Orientation::upright(const cv::Mat3b& stored) const {
  return mirror(transposed ? cv::Mat3b(stored.t()) : stored, mirrored_x, mirrored_y);
}

cv::Mat3b Orientation::stored(const cv::Mat3b& upright) const {
  const cv::Mat3b unmirrored = mirror(upright, mirrored_x, mirrored_y);
  return transposed ? cv::Mat3b(unmirrored.t()) : unmirrored;
}

}  // namespace hairline
