#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"

namespace hairline {

/// Tiles this large waste about a tenth of the work on margins, and still give a single photo to several cores.
inline constexpr int kDefaultTilePx = 3072;

/// Each pixel's probability of being crack, from 0 to 255, at the photo's own resolution.
cv::Mat1b predict_map(const Model& model, const cv::Mat3b& photo, int tile_px = kDefaultTilePx);

}  // namespace hairline
