#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "measure/stations.h"

namespace hairline {

/// Measures the crack that a person has marked with a few clicks. Between the clicks the line follows the darkest
/// course nearby. Where that shows no opening, the line stays as clicked and has no width. Empty where the clicks span
/// under 10 pixels of the photo.
std::optional<MeasuredCrack> measure_clicked(const cv::Mat3b& photo, const Polyline& clicks);

}  // namespace hairline
