#pragma once

#include "camera/scale.h"
#include "measure/stations.h"

namespace hairline {

/// A crack's size in one unit: pixels or millimetres.
struct Dimensions {
  double length = 0;
  std::optional<double> width;  ///< The median along the crack. Empty where too little of it could be measured.
  double width_max = 0;         ///< The widest sustained stretch; or, where `width` is empty, an upper bound.
  double uncertainty = 0;       ///< Half the 95 % interval of `width_max`.
  cv::Point2f widest_at;        ///< In pixels.
  double orientation_deg = 0;   ///< From 0 to 180, anticlockwise from the photo's horizontal.
  std::vector<std::vector<std::optional<float>>> widths;  ///< At each station of each branch.
};

Dimensions dimensions_in_pixels(const MeasuredCrack& crack);

/// Empty where part of the crack lies outside what the scale covers.
std::optional<Dimensions> dimensions_in_mm(const MeasuredCrack& crack, const Scale& scale);

}  // namespace hairline
