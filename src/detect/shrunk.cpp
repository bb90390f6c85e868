#include "detect/shrunk.h"

#include <opencv2/imgproc.hpp>

#include "imaging/sample.h"

namespace hairline {

Detections detect_shrunk(const Model& model, const cv::Mat3b& photo, int size_px) {
  const int longer = std::max(photo.cols, photo.rows);
  if (size_px == 0 || longer <= size_px) return detect_objects(model, photo);
  // Averaging takes it to under twice the size, from where interpolation misses no thin line.
  int factor = 1;
  while (factor < 256 && longer / (2 * factor) >= size_px && 2 * factor <= std::min(photo.cols, photo.rows))
    factor *= 2;
  const cv::Mat3b averaged = shrink(photo, factor);
  const double scale = 1. * size_px / std::max(averaged.cols, averaged.rows);
  if (std::min(averaged.cols, averaged.rows) * scale < 1) return {};
  cv::Mat3b small;
  cv::resize(averaged, small, {}, scale, scale, cv::INTER_LINEAR);

  Detections found = detect_objects(model, small);
  const double back = factor / scale;
  for (Crack& crack : found.cracks) {
    for (auto& [points, radii] : crack.branches) {
      for (cv::Point2f& point : points) point = enlarged(point, back);
      for (float& radius : radii) radius *= static_cast<float>(back);
    }
  }
  for (Box& box : found.boxes) box.rect = {box.rect.tl() * back, box.rect.br() * back};
  return found;
}

}  // namespace hairline
