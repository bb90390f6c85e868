#pragma once

#include <opencv2/core/mat.hpp>

#include "core/random.h"

namespace hairline {

/// The scene as some camera would give it: with its exposure, colour, blur, noise, sharpening and compression.
cv::Mat3b photograph(cv::Mat3f scene, Random& random);

}  // namespace hairline
