#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/crack.h"

namespace hairline {

/// Traces the pixels of `image` that are at least `level` as smooth centrelines, one crack for each connected network.
/// Two ends that point at each other across at most `max_gap_px` are joined.
std::vector<Crack> trace(const cv::Mat1b& image, int level, float max_gap_px = 0);

}  // namespace hairline
