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

std::vector<cv::Mat1f> interpolate_map(cv::Size size, const std::function<cv::Vec3f(cv::Point2d)>& function) {
  constexpr int kCell = 8;
  cv::Mat3f coarse(size / kCell + cv::Size(3, 3));
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x) coarse(y, x) = function({(x - 0.5) * kCell - 0.5, (y - 0.5) * kCell - 0.5});
  }
  std::vector<cv::Mat1f> planes;
  cv::split(coarse, planes);
  for (cv::Mat1f& plane : planes) {
    cv::resize(plane.clone(), plane, {}, kCell, kCell, cv::INTER_LINEAR);
    plane = plane(cv::Rect({kCell, kCell}, size));
  }
  return planes;
}

}  // namespace hairline
