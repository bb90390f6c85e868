#include "imaging/sample.h"

#include <opencv2/imgproc.hpp>

namespace hairline {

/// Halving is several times faster than any other reduction.
cv::Mat3b shrink(cv::Mat3b image, int factor) {
  for (; factor > 1 && std::min(image.cols, image.rows) > 1; factor /= 2) {
    cv::Mat3b half;
    cv::resize(image(cv::Rect({}, image.size() / 2 * 2)), half, image.size() / 2, 0, 0, cv::INTER_LINEAR);
    image = half;
  }
  return image;
}

}  // namespace hairline
