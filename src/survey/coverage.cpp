#include "survey/coverage.h"

#include <opencv2/imgproc.hpp>

namespace hairline {

cv::Rect2d footprint(const Scale& placement) {
  constexpr int kSteps = 8;
  const cv::Size size = placement.camera.size;
  cv::Point2d low(INFINITY, INFINITY);
  cv::Point2d high = -low;
  for (int y = 0; y <= kSteps; ++y) {
    for (int x = 0; x <= kSteps; ++x) {
      const cv::Point2d pixel(1. * x * size.width / kSteps - 0.5, 1. * y * size.height / kSteps - 0.5);
      const auto point = placement.stretch_at(pixel) ? placement.surface_at(pixel) : std::nullopt;
      if (!point) continue;
      low = {std::min(low.x, point->x), std::min(low.y, point->y)};
      high = {std::max(high.x, point->x), std::max(high.y, point->y)};
    }
  }
  return low.x < high.x ? cv::Rect2d(low, high) : cv::Rect2d();
}

PixelFinder::PixelFinder(const Scale& placement)
    : camera_(placement.camera),
      ray_from_face_(placement.surface_from_ray.inv()),
      widest_ray_(1.05 * std::max(cv::norm(camera_.ray_from_pixel({0, 0})),
                                  cv::norm(camera_.ray_from_pixel(cv::Point(camera_.size))))) {}

std::optional<cv::Point2f> PixelFinder::operator()(cv::Point2d on_face) const {
  const auto ray = apply(ray_from_face_, on_face);
  if (!ray || ray->dot(*ray) > widest_ray_ * widest_ray_) return std::nullopt;
  return camera_.pixel_from_ray(*ray);
}

cv::Mat1b coverage_of(const std::vector<std::pair<const SurveyPhoto*, Scale>>& photos, cv::Size2d size) {
  const double cell = std::sqrt(size.area() / std::min(4e6, 2e4 * static_cast<double>(photos.size())));
  cv::Mat1b coverage(cvCeil(size.height / cell), cvCeil(size.width / cell), uchar{0});
  const cv::Size2d step(size.width / coverage.cols, size.height / coverage.rows);
  for (const auto& [photo, placement] : photos) {
    const PixelFinder pixel_of(placement);
    const cv::Rect2d box = footprint(placement);
    const cv::Rect2f frame({-0.5F, -0.5F}, cv::Size2f(photo->result.size));
    for (int y = std::max(0, cvFloor(box.y / step.height));
         y < std::min(coverage.rows, cvCeil(box.br().y / step.height)); ++y) {
      for (int x = std::max(0, cvFloor(box.x / step.width));
           x < std::min(coverage.cols, cvCeil(box.br().x / step.width)); ++x) {
        const auto pixel = pixel_of({(x + 0.5) * step.width, (y + 0.5) * step.height});
        if (!pixel || !frame.contains(*pixel)) continue;
        const bool usable =
            photo->status != Status::kTooCoarse && usable_at(photo->result.quality, *pixel, photo->result.size);
        coverage(y, x) = std::max<uchar>(coverage(y, x), usable ? 255 : 128);
      }
    }
  }
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(coverage, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::Mat1b inside(coverage.size(), 0);
  cv::drawContours(inside, outlines, -1, 128, cv::FILLED);
  return cv::max(coverage, inside);
}

void find_coverage(const Survey& survey, Face& face) {
  if (face.size.empty()) return;
  std::vector<std::pair<const SurveyPhoto*, Scale>> photos;
  photos.reserve(face.photos.size());
  for (const size_t member : face.photos) photos.emplace_back(&survey.photos[member], *survey.photos[member].placement);
  face.coverage = coverage_of(photos, face.size);
  const double cell_area = face.size.area() / static_cast<double>(face.coverage.total());
  face.covered_area = cell_area * cv::countNonZero(face.coverage == 255);
  face.gap_area = cell_area * cv::countNonZero(face.coverage == 128);
}

}  // namespace hairline
