#pragma once

#include "detect/detector.h"

namespace hairline {

/// Finds the cracks in a copy whose longer side is at most `size_px`, or in the photo itself for 0. They are given in
/// the photo's own pixels.
Detections detect_shrunk(const Model& model, const cv::Mat3b& photo, int size_px);

}  // namespace hairline
