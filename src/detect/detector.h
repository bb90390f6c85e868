#pragma once

#include "core/crack.h"
#include "detect/crack_map.h"

namespace hairline {

/// Finds the cracks in a photo, longest first. Safe from several threads at once.
std::vector<Crack> detect_cracks(const Model& model, const cv::Mat3b& photo, int tile_px = kDefaultTilePx);

}  // namespace hairline
