#pragma once

#include "survey/survey.h"

namespace hairline {

/// The box around what a placed photo shows of its face.
cv::Rect2d footprint(const Scale& placement);

/// The pixel of a placed photo that shows a point of its face, which may lie a little outside the photo.
class PixelFinder {
 public:
  explicit PixelFinder(const Scale& placement);
  std::optional<cv::Point2f> operator()(cv::Point2d on_face) const;

 private:
  Camera camera_;
  cv::Matx33d ray_from_face_;
  double widest_ray_;  ///< Beyond the frame, a lens model folds points back into it.
};

/// Over a flat face of this `size`: 0 outside the outline of these photos, 128 where none shows it usably, else 255.
/// Once photos have been rated, those that are too coarse show nothing usably.
cv::Mat1b coverage_of(const std::vector<std::pair<const SurveyPhoto*, Scale>>& photos, cv::Size2d size);

/// Fills in a flat face's coverage and areas. A gap lies within its photos' outline, but no photo shows it usably.
void find_coverage(const Survey& survey, Face& face);

}  // namespace hairline
