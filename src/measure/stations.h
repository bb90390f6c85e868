#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/crack.h"
#include "measure/development.h"

namespace hairline {

/// A point of a centreline, with what the photo shows across the crack there.
struct Station {
  cv::Point2f point;
  float radius = 0;  ///< Of the mask.
  std::optional<float> width_px;
};

/// A crack in one photo, in pixels. Stations near a junction, a tip or the photo's border have no width.
struct MeasuredCrack {
  std::vector<std::vector<Station>> branches;
  float confidence = 1;
  Development development;  ///< Of its photo.
};

Polyline centreline(const std::vector<Station>& branch);

/// The direction that a width is taken across.
cv::Point2f direction_at(const Polyline& line, size_t index, float radius);

/// Measures along all the traced cracks of a photo, which together show how it was developed. With `thin_mask`, the
/// mask may be a mere line drawn inside a wide crack.
std::vector<MeasuredCrack> measure_cracks(const cv::Mat3b& photo, const std::vector<Crack>& cracks,
                                          bool thin_mask = false);

/// The same for a crack that has only itself to judge the photo by.
inline MeasuredCrack measure_crack(const cv::Mat3b& photo, const Crack& crack, bool thin_mask = false) {
  return measure_cracks(photo, {crack}, thin_mask)[0];
}

}  // namespace hairline
