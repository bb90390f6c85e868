#pragma once

#include <opencv2/core/mat.hpp>

#include "core/crack.h"

namespace hairline {

/// How a photo was developed, as far as widths care. A contrast curve and sharpening both deepen a crack's dip.
struct Development {
  /// From 0 for a JPEG as cameras finish it, to 1 for a plain gamma of 2.2 with no sharpening.
  float flatness = 0;
  /// How far off `flatness` may be, to take in every development that the pixels allow.
  float doubt = 1;
};

/// Judges by the mean profiles of the photo's thin cracks: sharpening cuts a dip's tails short and raises a rim beside
/// them, and the tone curve bends its flanks. A photo that shows too little is taken as a camera's JPEG, in full doubt.
Development judge_development(const cv::Mat3b& photo, const std::vector<Crack>& cracks);

}  // namespace hairline
