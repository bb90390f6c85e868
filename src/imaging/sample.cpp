#include "imaging/sample.h"

#include <bit>
#include <opencv2/imgproc.hpp>
#include <span>

namespace hairline {
namespace {

/// Adds to each of the first `count` sums the one `apart` further on.
void add_shifted(std::vector<uint16_t>& sums, std::vector<uint16_t>& spare, int count, int apart) {
  std::transform(sums.begin(), sums.begin() + count, sums.begin() + apart, spare.begin(), std::plus<uint16_t>());
  sums.swap(spare);
}

}  // namespace

cv::Mat3b shrink(const cv::Mat3b& image, int factor) {
  constexpr int kMostInShorts = 16;  // The sum of 16 x 16 bytes fits in 16 bits.
  while (factor > std::min(image.cols, image.rows)) factor /= 2;
  if (factor <= 1) return image;
  if (factor > kMostInShorts) return shrink(shrink(image, kMostInShorts), factor / kMostInShorts);
  // Whole rows are summed, and then shifted copies of the sums, all in vector instructions. OpenCV has none for three
  // channels.
  cv::Mat3b small(image.size() / factor);
  const int bytes = 3 * small.cols * factor;
  const int shift = 2 * std::countr_zero(static_cast<unsigned>(factor));
  std::vector<uint16_t> sums(bytes);
  std::vector<uint16_t> spare(bytes);
  for (int y = 0; y < small.rows; ++y) {
    std::copy_n(image.ptr(y * factor), bytes, sums.begin());
    for (int row = y * factor + 1; row < (y + 1) * factor; ++row) {
      std::transform(sums.begin(), sums.end(), image.ptr(row), sums.begin(), std::plus<uint16_t>());
    }
    for (int apart = 3; apart < 3 * factor; apart *= 2) add_shifted(sums, spare, bytes - apart, apart);
    const uint16_t* sum = sums.data();
    const auto mean = [&, half = factor * factor / 2](int channel) {
      return static_cast<uchar>((sum[channel] + half) >> shift);
    };
    for (cv::Vec3b& pixel : std::span(small[y], small.cols)) {
      pixel = cv::Vec3b(mean(0), mean(1), mean(2));
      sum += 3 * factor;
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
