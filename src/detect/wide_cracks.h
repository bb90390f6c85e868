#pragma once

#include "detect/crack_map.h"
#include "imaging/pyramid.h"

namespace hairline {

/// Wide things hide what tells a crack from a stain or a gap, so only sure ones are added or added to.
inline constexpr float kMinWideConfidence = 0.8F;

/// A crack much over 30 pixels wide fills the network's view, and shows as two edges or not at all. In a smaller copy
/// of the photo it is an ordinary crack, for little more work. Such cracks are added to the photo's `map`.
void add_wide_cracks(const Model& model, const Pyramid& pyramid, cv::Mat1b& map, int tile_px = kDefaultTilePx);

}  // namespace hairline
