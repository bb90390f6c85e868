#include "imaging/sample.h"

#include <bit>
#include <opencv2/imgproc.hpp>
#include <span>

namespace hairline {

cv::Mat3b shrink(const cv::Mat3b& image, int factor) {
  while (factor > std::min(image.cols, image.rows)) factor /= 2;
  if (factor <= 1) return image;
  // Summing rows first takes most of the work in vector instructions, which OpenCV does not for three channels.
  cv::Mat3b small(image.size() / factor);
  const int bytes = 3 * small.cols * factor;
  const int shift = 2 * std::countr_zero(static_cast<unsigned>(factor));
  std::vector<uint16_t> sums(bytes);
  for (int y = 0; y < small.rows; ++y) {
    std::ranges::fill(sums, 0);
    for (int row = y * factor; row < (y + 1) * factor; ++row) {
      std::transform(sums.begin(), sums.end(), image.ptr(row), sums.begin(), std::plus<uint16_t>());
    }
    const uint16_t* sum = sums.data();
    for (cv::Vec3b& pixel : std::span(small[y], small.cols)) {
      cv::Vec3i total = cv::Vec3i::all(factor * factor / 2);
      for (int i = 0; i < factor; ++i, sum += 3) total += cv::Vec3i(sum[0], sum[1], sum[2]);
      pixel = cv::Vec3b(total[0] >> shift, total[1] >> shift, total[2] >> shift);
    }
  }
  return small;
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
