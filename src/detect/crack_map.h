#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"

namespace hairline {

/// The height of a tile, which may be three times as wide. A usual photo then falls into two strips of whole rows,
/// which need no copying, waste a twentieth of the work on margins, and still give a single photo to two cores.
inline constexpr int kDefaultTilePx = 2048;

/// Each pixel's probability of being crack, from 0 to 255, at the photo's own resolution.
cv::Mat1b predict_map(const Model& model, const cv::Mat3b& photo, int tile_px = kDefaultTilePx);

}  // namespace hairline
